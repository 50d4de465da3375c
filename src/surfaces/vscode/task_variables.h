/* The `${...}` variables that VS Code replaces in a task before any shell sees it. */
#ifndef REPOGUARD_SURFACES_VSCODE_TASK_VARIABLES_H
#define REPOGUARD_SURFACES_VSCODE_TASK_VARIABLES_H

#include "surfaces/vscode/task_file.h"

/* Starts zeroed but for the file. */
struct task_expansion {
    struct task_file *file;
    /* Which answer each input gets: 0 is its default, and N its Nth option. */
    size_t choice;

    /* What the texts expanded so far have shown. */
    size_t last_choice;
    VEC(const struct doc *) commands; /* shell code that inputs run to get their value */
    struct strs tasks;                /* the names of tasks that they start */
};

/* Leaves ${workspaceFolder}, and whatever has no known value, to the reader of shell code. */
struct str task_expand(struct task_expansion *expansion, struct str text);

#endif
