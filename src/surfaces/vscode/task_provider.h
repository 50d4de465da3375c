/* Tasks that an extension turns into a command, such as {"type": "npm", "script": "build"}. */
#ifndef REPOGUARD_SURFACES_VSCODE_TASK_PROVIDER_H
#define REPOGUARD_SURFACES_VSCODE_TASK_PROVIDER_H

#include "model/scan.h"

struct provided_task {
    struct strs words; /* what it runs; empty if no [task-provider] stanza fits */
    struct str folder;
    struct str name;        /* by which others can depend on it, such as "npm: build - web" */
    struct str subject_key; /* such as "script" */
};

struct provided_task task_provided(struct scan *scan, const struct doc *task);

/* The task that an extension offers under a name without any entry in the file, or NULL. */
const struct doc *task_provided_as(struct scan *scan, struct str name, struct position position);

#endif
