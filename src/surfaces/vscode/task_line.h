/* The command line that VS Code builds for a task. */
#ifndef REPOGUARD_SURFACES_VSCODE_TASK_LINE_H
#define REPOGUARD_SURFACES_VSCODE_TASK_LINE_H

#include "surfaces/vscode/task_setup.h"
#include "surfaces/vscode/task_variables.h"

/* A string, a list of strings or {"value": ...}, with its variables replaced. */
struct str task_text(struct task_expansion *expansion, const struct doc *value);

/* The shell code that follows the command: each argument after a blank. */
struct str task_arguments(struct task_expansion *expansion, const struct task_setup *setup,
                          struct str task_name);

/* Shell code that hands a line to the shell that a task chooses, which can be any program. */
struct str task_line_in_shell(struct task_expansion *expansion, const struct task_setup *setup,
                              struct str line);

/* The line with the backslashes of its Windows paths turned, so that the paths can be followed. */
struct str task_line_from_windows(struct arena *arena, struct str line);

#endif
