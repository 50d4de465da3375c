/* Starting a dry run, keeping it within its limits, and reporting what it finds. */
#include "risk/shell/run.h"

#include "base/limits.h"
#include "parse/batch.h"

#include <inttypes.h>

/* Walking a script once costs at most this much for each of its bytes, and counts for nothing. */
enum {
    FREE_WORK_PER_BYTE = 16
};

void run_stop(struct run *run, struct problem problem)
{
    if (!run->stopped)
        reading_unexamined(run->reading, problem);
    run->stopped = true;
}

bool run_spend(struct run *run, size_t work)
{
    if (work > run->work_left)
        run_stop(run,
                 (struct problem){CAUSE_LIMIT, S("too much work to follow (LIMIT_SHELL_WORK)")});
    else
        run->work_left -= work;
    return run_pay(run, work);
}

bool run_pay(struct run *run, size_t cost)
{
    run->stopped = run->stopped || !reading_spend(run->reading, cost);
    return !run->stopped;
}

bool run_enter(struct run *run)
{
    if (run->depth == LIMIT_NESTING)
        run_stop(run,
                 (struct problem){CAUSE_LIMIT, S("calls are nested too deeply (LIMIT_NESTING)")});
    run->depth += !run->stopped;
    return !run->stopped;
}

void run_leave(struct run *run)
{
    run->depth--;
}

bool run_first_time(struct run *run, const char *topic, struct str key)
{
    return map_add(run->lasting, &run->done, str_concat(run->frame.scratch, str_from(topic), key));
}

void run_remember(struct run *run, struct map *map, struct str key, struct str value)
{
    if (!run_spend(run, key.len + value.len))
        return;
    struct str *kept = ARENA_NEW(run->lasting, struct str);
    *kept = str_copy(run->lasting, value);
    map_put(run->lasting, map, str_copy(run->lasting, key), kept);
}

struct str run_unknown(struct run *run, unsigned origins)
{
    struct str name = str_format(run->frame.scratch, "%zu", run->frame.offset);
    return value_placeholder(run->frame.scratch, origins & ~(unsigned)FROM_FILE, name);
}

struct str run_stand_in(struct run *run, unsigned origins, struct str meaning)
{
    struct str name = str_format(run->frame.scratch, "m%" PRIx64, map_hash(meaning));
    struct str placeholder = value_placeholder(run->frame.scratch, origins, name);
    run_remember(run, &run->meanings, placeholder, meaning);
    return placeholder;
}

struct str run_reveal(struct run *run, struct str value)
{
    if (!(value_origins(value) & FROM_DECODER))
        return value;
    struct buf plain = {.arena = run->frame.scratch};
    for (struct str known, placeholder; value_next_placeholder(&known, &placeholder, &value);) {
        const struct str *meaning = map_get(&run->meanings, placeholder);
        bool decoded = meaning && value_origins(placeholder) & FROM_DECODER;
        buf_add(&plain, known);
        run_print(run, &plain, decoded ? str_trim(*meaning) : placeholder);
    }
    buf_add(&plain, value);
    return buf_str(&plain);
}

void run_print(struct run *run, struct buf *out, struct str text)
{
    if (out && run_spend(run, text.len))
        buf_add(out, text);
}

/* Finding a line costs the distance from the last one found, and calls jump back and forth. */
static bool can_locate(struct run *run)
{
    size_t from = run->reading->locator.offset, to = run->frame.offset;
    return run_spend(run, (from > to ? from - to : to - from) / FREE_WORK_PER_BYTE);
}

void run_signal(struct run *run, struct str id)
{
    if (!run->frame.borrowed)
        reading_signal(run->reading, id, run->frame.offset);
}

void run_dead_end(struct run *run)
{
    if (!run->frame.borrowed)
        reading_dead_end(run->reading, run->frame.offset, str_trim(run->frame.source));
}

static bool is_new_lead(struct run *run, struct launch wanted)
{
    struct buf key = {.arena = run->frame.scratch};
    buf_format(&key, "%d %p ", (int)wanted.language, (const void *)wanted.file.node);
    struct str parts[] = {run->folder, wanted.part, wanted.code,
                          strs_join(key.arena, wanted.arguments, S("\n"))};
    buf_add(&key, strs_join(key.arena, (struct strs){parts, COUNT_OF(parts), 0}, S("\r")));
    return run_spend(run, key.len) && run_first_time(run, "lead ", buf_str(&key));
}

void run_lead(struct run *run, struct launch wanted)
{
    /* A script that runs itself with one more argument each time would lead on for ever. */
    const struct launch *own = &run->reading->launch;
    if (wanted.file.node == own->file.node && !wanted.part.len && own->arguments.count)
        wanted.arguments = own->arguments;
    if (run->frame.borrowed || !is_new_lead(run, wanted) || !can_locate(run) ||
        !run_pay(run, COST_OF_LEAD + wanted.arguments.count * COST_OF_WORD))
        return;
    struct arena *arena = run->reading->scan->arena;
    struct launch launch = reading_launch(run->reading, run->frame.offset);
    launch.language = wanted.language;
    launch.part = str_copy(arena, wanted.part);
    launch.code = str_copy(arena, wanted.code);
    if (wanted.file.node)
        launch.file = wanted.file;
    VEC_EACH (argument, wanted.arguments)
        VEC_PUSH(arena, &launch.arguments, str_copy(arena, *argument));
    struct entries folders = files_find(run, run->folder);
    if (folders.count && folders.items[0].node->kind == NODE_FOLDER)
        launch.folder = folders.items[0];
    struct str text = str_head(str_trim(run->frame.source), 4 * LIMIT_SHOWN_CHARACTERS);
    reading_lead(run->reading, launch, run->frame.offset, str_copy(arena, text));
}

static struct entry root_of(struct tree *tree, struct entry entry)
{
    for (;;) {
        struct entry parent = tree_parent(tree, entry.node);
        if (parent.node == entry.node)
            return parent;
        entry = parent;
    }
}

/* A script in a package.json finds the programs of its dependencies first. */
static void set_search_path(struct run *run)
{
    if (str_is(run->reading->launch.file.node->folded, "package.json"))
        variables_set(run, S("PATH"),
                      str_concat(run->lasting, run->folder, S("/node_modules/.bin")));
}

void shell_read(struct reading *reading)
{
    struct arena lasting = {0};
    struct run run = {
        .reading = reading,
        .signatures = reading->scan->signatures,
        .tree = reading->scan->tree,
        .lasting = &lasting,
        .root = root_of(reading->scan->tree, reading->launch.file),
        .frame = {.scratch = &lasting, .arguments = reading->launch.arguments},
        .work_left = LIMIT_SHELL_WORK + FREE_WORK_PER_BYTE * reading->text.len,
    };
    const struct node *folder = reading->launch.folder.node;
    run.folder = run.previous_folder = files_path_of(&run, folder ? folder : run.root.node);
    run.script = files_path_of(&run, reading->launch.file.node);
    set_search_path(&run);
    enum language language = reading->launch.language;
    struct str text = reading->text;
    if (language == LANGUAGE_BATCH && run_pay(&run, text.len * COST_OF_PARSED_BYTE)) {
        reading->text = batch_as_shell(reading->scan->arena, reading->text);
        reading->locator = (struct locator){.text = reading->text};
    }
    if (language != LANGUAGE_POWERSHELL)
        walk_script(&run);
    if (language == LANGUAGE_POWERSHELL ||
        (reading->launch.code.len &&
         signatures_match(run.signatures, "powershell-code", reading->text)))
        powershell_walk(&run, NULL, reading->text);
    reading->text = text;
    arena_release(&lasting);
}
