/* The tasks of one file, and which of them starts which. */
#ifndef REPOGUARD_SURFACES_VSCODE_TASK_GRAPH_H
#define REPOGUARD_SURFACES_VSCODE_TASK_GRAPH_H

#include "surfaces/vscode/task_run.h"

struct task {
    const struct doc *doc;
    struct str key; /* such as "linux.tasks[2]" */
    struct task_run run;
    VEC(struct namesakes *) needs;
    bool needs_known;
    const struct task *reached_from; /* the last automatic task that led here */
};

struct tasks {
    VEC_OF(struct task *);
};

struct task_graph {
    struct task_file file;
    struct arena *arena;
    struct task_setup defaults[SYSTEM_COUNT];
    struct tasks listed;
    struct map names;
};

/* `config` holds `tasks`, or is NULL. The key of each task starts with the prefix. */
struct task_graph *task_graph_open(const struct match *match, const struct doc *config,
                                   struct str prefix);

/* Reads a task that the file does not list. */
struct task *task_graph_add(struct task_graph *graph, const struct doc *doc);

/* Adds what a task runs, and all that it starts, to a handoff. */
void task_graph_launch(struct handoff *handoff, struct task_graph *graph, struct task *start);

/* The same for the tasks of a name. */
void task_graph_follow(struct handoff *handoff, struct task_graph *graph, const struct doc *name);

#endif
