/* What one task runs by itself, on any system and for any answer to its inputs. */
#ifndef REPOGUARD_SURFACES_VSCODE_TASK_RUN_H
#define REPOGUARD_SURFACES_VSCODE_TASK_RUN_H

#include "surfaces/vscode/task_file.h"
#include "surfaces/vscode/task_setup.h"

struct task_run {
    struct str line; /* the first command line, to be shown; empty if it has none */
    struct launches launches;
    struct strs tasks; /* the names of those that its inputs start */
    struct str digest; /* of all that decides what it does */
    const struct doc *concealment;
};

/* `defaults` holds the file's setup for each system. */
struct task_run task_run_read(struct task_file *file, const struct task_setup *defaults,
                              const struct doc *task);

#endif
