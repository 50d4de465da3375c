/* VS Code's tasks, which Cursor and the other forks read too. */
#ifndef REPOGUARD_SURFACES_VSCODE_TASKS_H
#define REPOGUARD_SURFACES_VSCODE_TASKS_H

#include "surfaces/match.h"

/* The value is a whole tasks.json. */
shape vscode_tasks;
/* The value has the same under its key `tasks`, as a workspace file or settings do. */
shape vscode_embedded_tasks;

#endif
