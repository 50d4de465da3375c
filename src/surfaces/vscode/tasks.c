#include "surfaces/vscode/tasks.h"

#include "surfaces/vscode/task_graph.h"
#include "surfaces/vscode/task_provider.h"

static bool place_at(struct handoff *handoff, struct arena *arena, const struct doc *owner,
                     struct str key)
{
    const struct doc *value = key.len ? doc_get_str(owner, key) : NULL;
    if (value) {
        handoff->position = value->position;
        handoff->key = str_concat(arena, handoff->key, key);
    }
    return value;
}

/* Points the handoff at the key that says best what the task runs. */
static void place(struct handoff *handoff, struct task_graph *graph, const struct task *task)
{
    struct arena *arena = graph->arena;
    struct str subject = task_provided(graph->file.match.scan, task->doc).subject_key;
    handoff->key = task->key;
    if (place_at(handoff, arena, task->doc, subject) ||
        place_at(handoff, arena, task->doc, S("command")))
        return;
    for (enum task_system system = SYSTEM_LINUX; system < SYSTEM_COUNT; system++) {
        const char *block = task_system_key(system);
        handoff->key = str_format(arena, "%.*s%s.", STR_ARG(task->key), block);
        if (place_at(handoff, arena, doc_get(task->doc, block), S("command")))
            return;
    }
    handoff->key = task->key;
    if (place_at(handoff, arena, task->doc, S("dependsOn")))
        return;
    handoff->key = str_head(task->key, task->key.len - 1);
    handoff->position = task->doc->position;
}

static void add_automatic(struct task_graph *graph, struct task *start)
{
    struct handoff handoff = match_handoff(&graph->file.match, S("vscode-auto-task"));
    place(&handoff, graph, start);
    handoff.value = S("");
    task_graph_launch(&handoff, graph, start);
    match_add_handoff(graph->file.match.scan, handoff);
}

/* Without its dependencies, which are findings of their own. */
static void add_requested(struct task_graph *graph, const struct task *task)
{
    struct handoff handoff = match_handoff(&graph->file.match, S("vscode-task"));
    place(&handoff, graph, task);
    handoff.trigger = TRIGGER_REQUEST;
    handoff.value = task->run.line;
    handoff.handler = task->run.digest;
    handoff.launches = task->run.launches;
    match_add_handoff(graph->file.match.scan, handoff);
}

static bool is_automatic(const struct task_graph *graph, const struct task *task)
{
    for (enum task_system system = SYSTEM_ANY; system < SYSTEM_COUNT; system++) {
        const char *block = task_system_key(system);
        const struct doc *owner = *block ? doc_get(task->doc, block) : task->doc;
        struct str run_on = doc_text(doc_get(doc_get(owner, "runOptions"), "runOn"));
        if (signatures_listed(graph->file.match.scan->signatures, "task-automatic-starts", run_on))
            return true;
    }
    return false;
}

static void read_tasks(const struct match *match, const struct doc *config, struct str prefix)
{
    if (!doc_is(config, DOC_MAP))
        return;
    struct task_graph *graph = task_graph_open(match, config, prefix);
    VEC_EACH (task, graph->listed)
        if (is_automatic(graph, *task))
            add_automatic(graph, *task);
    if (!graph->listed.count) {
        /* The file's own command is then offered as the build task. */
        struct task *whole = task_graph_add(graph, graph->file.config);
        whole->key = prefix;
        VEC_PUSH(graph->arena, &graph->listed, whole);
    }
    VEC_EACH (task, graph->listed)
        if (!(*task)->reached_from && (*task)->run.launches.count)
            add_requested(graph, *task);
}

void vscode_tasks(const struct match *match)
{
    read_tasks(match, match->value, S(""));
}

void vscode_embedded_tasks(const struct match *match)
{
    struct arena *arena = match->scan->arena;
    const struct doc *config = doc_get(task_file_nest_keys(arena, match->value), "tasks");
    read_tasks(match, config,
               str_format(arena, "%.*s%stasks.", STR_ARG(match->key), match->key.len ? "." : ""));
}
