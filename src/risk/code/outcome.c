/* Reading a script from start to end, and keeping what came of it for the next launch of its file.
 */
#include "base/limits.h"
#include "model/place.h"
#include "risk/code/script.h"

/* What reading a file gave. Most give the same from every working directory that has none of the
 * absent modules. */
struct outcome {
    struct signals signals;
    struct gaps gaps;
    VEC(struct waiting_lead) leads;
    struct strs absent_modules;
    bool uses_folder;
};

static int compare_leads(const void *first, const void *second)
{
    const struct waiting_lead *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Of an installed package, only what runs when it is imported leads on to other files. */
static bool is_dormant(const struct waiting_lead *lead)
{
    return lead->file.node && lead->within && lead->within->runs &&
           !flow_holds(lead->within->runs, MARK_RUNS);
}

/* Each name that is imported from a file leads to it. */
static bool repeats_file(struct script *script, const struct waiting_lead *lead)
{
    uintptr_t key[] = {(uintptr_t)lead->file.node, lead->language};
    return lead->file.node && !map_add(script->arena, &script->seen, MAP_KEY(key));
}

/* Functions are read out of order, but lines are cheap to count only from start to end. */
static void keep_leads(struct outcome *outcome, struct script *script)
{
    struct arena *arena = script->reading->scan->arena;
    VEC_SORT(&script->leads, compare_leads);
    VEC_EACH (lead, script->leads) {
        if (is_dormant(lead) || repeats_file(script, lead))
            continue;
        lead->text = str_copy(arena, lead->text);
        lead->within = NULL;
        VEC_PUSH(arena, &outcome->leads, *lead);
    }
}

static void keep_absent_modules(struct outcome *outcome, const struct script *script)
{
    struct arena *arena = script->reading->scan->arena;
    VEC_EACH (module, script->absent_modules)
        VEC_PUSH(arena, &outcome->absent_modules, str_copy(arena, *module));
}

static void report_leads(struct reading *reading, const struct outcome *outcome)
{
    VEC_EACH (lead, outcome->leads) {
        if (!reading_spend(reading, COST_OF_WORD))
            return;
        struct launch launch = reading_launch(reading, lead->offset);
        launch.language = lead->language;
        if (lead->file.node)
            launch.file = lead->file;
        else
            launch.code = lead->text;
        reading_lead(reading, launch, lead->offset, lead->text);
    }
}

static void report_limits(struct script *script)
{
    struct arena *arena = script->reading->scan->arena;
    struct str detail = {0};
    if (script->tokens > LIMIT_CODE_TOKENS)
        detail = S("more code than LIMIT_CODE_TOKENS allows");
    else if (script->too_deep || script->code.too_deep)
        detail = str_format(arena, "code is nested more than %zu deep (LIMIT_CODE_NESTING)",
                            LIMIT_CODE_NESTING);
    else if (script->work > LIMIT_CODE_WORK)
        detail = S("its strings and calls are too many to follow (LIMIT_CODE_WORK)");
    if (detail.len)
        reading_unexamined(script->reading, (struct problem){CAUSE_LIMIT, detail});
}

/* Reads the script once, from a copy of its starting state. False if that was not enough. */
static bool read_once(struct outcome *outcome, struct script script)
{
    struct arena arena = {0};
    struct scope globals = {0}, top = {.parent = &globals};
    script.arena = script.flow.arena = script.key.arena = &arena;
    script.scope = &top;
    script.globals = &globals;
    script.children = flow_new(&script.flow, 0);
    script_read_tokens(&script);
    script_join_calls(&script);
    script_judge_sinks(&script);
    report_limits(&script);

    bool enough = script.reads_modules || !script.needs_modules || script.is_installed;
    if (enough)
        keep_leads(outcome, &script);
    outcome->uses_folder |= script.uses_folder;
    keep_absent_modules(outcome, &script);
    arena_release(&arena);
    return enough;
}

static void read_afresh(struct outcome *outcome, struct reading *reading,
                        const struct dialect *dialect, struct code_memory *memory)
{
    struct arena tokens = {0};
    struct str text = reading_spend(reading, reading->text.len) ? reading->text : S("");
    struct script script = {
        .reading = reading,
        .signatures = reading->scan->signatures,
        .dialect = dialect,
        .code = code_tokenize(&tokens, text, dialect->syntax),
        .memory = memory,
        .module = {.file = reading->launch.file.node},
        .is_installed = !reading->launch.code.len &&
                        place_among_dependencies(reading->scan, reading->launch.file.node),
    };
    while (!read_once(outcome, script))
        script.reads_modules = true;
    arena_release(&tokens);
    outcome->signals = reading->signals;
    outcome->gaps = reading->gaps;
}

static void recall(struct reading *reading, const struct outcome *outcome)
{
    reading->signals = (struct signals){0};
    VEC_EACH (signal, outcome->signals)
        VEC_PUSH(reading->scan->arena, &reading->signals, *signal);
    VEC_EACH (gap, outcome->gaps)
        reading_unexamined(reading, gap->problem);
}

static struct str key_of(struct reading *reading, bool with_folder)
{
    const struct launch *launch = &reading->launch;
    const struct node *nodes[] = {launch->file.node, with_folder ? launch->folder.node : NULL,
                                  with_folder ? launch->project.node : NULL};
    return str_concat(reading->scan->arena, MAP_KEY(nodes), launch->file.path);
}

static const struct outcome *known_outcome(struct reading *reading, const struct dialect *dialect,
                                           struct code_memory *memory)
{
    const struct outcome *outcome = map_get(&memory->outcomes, key_of(reading, false));
    if (outcome && !(outcome->absent_modules.count &&
                     dialect->finds_in_folder(reading, memory, outcome->absent_modules)))
        return outcome;
    return map_get(&memory->outcomes, key_of(reading, true));
}

void script_read(struct reading *reading, const struct dialect *dialect)
{
    struct scan *scan = reading->scan;
    struct code_memory *memory =
        SCAN_MEMO(scan, S("code"), str_from(dialect->name), struct code_memory);
    memory->key.arena = scan->arena;
    bool is_file = !reading->launch.code.len;
    const struct outcome *known = is_file ? known_outcome(reading, dialect, memory) : NULL;
    if (known) {
        recall(reading, known);
        report_leads(reading, known);
        return;
    }
    struct outcome *outcome = ARENA_NEW(scan->arena, struct outcome);
    read_afresh(outcome, reading, dialect, memory);
    if (is_file)
        map_put(scan->arena, &memory->outcomes, key_of(reading, outcome->uses_folder), outcome);
    report_leads(reading, outcome);
}
