/* How a task is set up on one system, once its own keys, its block for that system and the file's
 * defaults are laid over one another. */
#ifndef REPOGUARD_SURFACES_VSCODE_TASK_SETUP_H
#define REPOGUARD_SURFACES_VSCODE_TASK_SETUP_H

#include "parse/doc.h"

enum task_system {
    SYSTEM_ANY,
    SYSTEM_LINUX,
    SYSTEM_MACOS,
    SYSTEM_WINDOWS,
    SYSTEM_COUNT
};

/* The `env` maps of the layers, the winning one last. */
struct task_variables {
    VEC_OF(const struct doc *);
};

/* Each value is NULL unless some layer sets it. */
struct task_setup {
    const struct doc *command, *args, *cwd, *shell, *shell_args;
    const struct doc *type, *legacy_shell;
    const struct doc *selector, *suppress_name;
    const struct doc *concealment; /* a value that keeps the terminal out of sight */
    struct task_variables env;

    /* Where the file's command is used, these come before the task's own arguments. */
    const struct doc *default_args;
    bool passes_name;
};

/* The key of a system's block; empty for SYSTEM_ANY. */
const char *task_system_key(enum task_system system);

/* From a task, or from the top of a file. */
struct task_setup task_setup_read(struct arena *arena, const struct doc *owner,
                                  enum task_system system);

void task_setup_inherit(struct task_setup *setup, struct arena *arena,
                        const struct task_setup *defaults);

#endif
