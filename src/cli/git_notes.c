#include "cli/git_notes.h"

#include "base/buf.h"
#include "cli/console.h"

enum {
    ROWS_SHOWN = 4,
    /* The sender chooses keys and paths, and could fill a screen with one. */
    NAME_BYTES_SHOWN = 100
};

static void add_name(struct buf *line, struct str name)
{
    buf_add(line, str_head(name, NAME_BYTES_SHOWN));
    if (name.len > NAME_BYTES_SHOWN)
        buf_add(line, S("..."));
}

/* Such as "core.pager in .git/config:7". */
static void add_row(struct buf *line, const struct git_row *row)
{
    add_name(line, row->key);
    if (row->key.len && row->path.len)
        buf_add(line, S(" in "));
    add_name(line, row->path);
    if (row->path.len && row->line)
        buf_format(line, ":%u", (unsigned)row->line);
}

void git_notes_disabled(struct arena *arena, struct git_rows rows)
{
    struct buf line = {.arena = arena};
    for (size_t i = 0; i < rows.count && i < ROWS_SHOWN; i++) {
        buf_add(&line, i ? S(", ") : S("switched off "));
        add_row(&line, &rows.items[i]);
    }
    if (rows.count > ROWS_SHOWN)
        buf_format(&line, " and %zu more ('repoguard git-args --format json' lists them)",
                   rows.count - ROWS_SHOWN);
    if (rows.count)
        console_error(arena, buf_str(&line));
}

void git_notes_remaining(struct arena *arena, struct git_rows rows)
{
    for (size_t i = 0; i < rows.count && i < ROWS_SHOWN; i++) {
        struct buf line = {.arena = arena};
        buf_add(&line, S("cannot switch off "));
        add_row(&line, &rows.items[i]);
        buf_add(&line, rows.items[i].key.len || rows.items[i].path.len ? S(": ") : S("all: "));
        buf_add(&line, rows.items[i].reason);
        console_error(arena, buf_str(&line));
    }
    if (rows.count > ROWS_SHOWN)
        console_error(arena, str_format(arena, "and %zu more", rows.count - ROWS_SHOWN));
}

void git_notes_emptied_alias(struct arena *arena, const struct git_invocation *invocation,
                             struct str name)
{
    struct str emptied = str_format(arena, "alias.%.*s=", STR_ARG(name));
    VEC_EACH (arg, invocation->args) {
        if (!str_equal_nocase(*arg, emptied))
            continue;
        console_error(
            arena,
            str_format(arena,
                       "the repository's alias '%.*s' is not run; spell out the command you want",
                       STR_ARG(name)));
        return;
    }
}
