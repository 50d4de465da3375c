#include "act/git/become.h"
#include "base/buf.h"
#include "base/escape.h"
#include "base/fatal.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"

enum {
    ROWS_SHOWN = 4,
    /* The sender chooses keys and paths, and could fill a screen with one. */
    NAME_BYTES_SHOWN = 100
};

static int not_run(struct arena *arena, struct str message)
{
    console_error(arena, message);
    return STATUS_NOT_RUN;
}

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

static struct str disabled_line(struct arena *arena, struct git_rows rows)
{
    struct buf line = {.arena = arena};
    for (size_t i = 0; i < rows.count && i < ROWS_SHOWN; i++) {
        buf_add(&line, i ? S(", ") : S("switched off "));
        add_row(&line, &rows.items[i]);
    }
    if (rows.count > ROWS_SHOWN)
        buf_format(&line, " and %zu more ('repoguard git-args --format json' lists them)",
                   rows.count - ROWS_SHOWN);
    return buf_str(&line);
}

static int refuse(struct arena *arena, const struct git_invocation *invocation)
{
    struct git_rows rows = invocation->not_neutralized;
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
    struct str top = escape_shell_word(arena, invocation->top);
    return not_run(arena, str_format(arena,
                                     "git was not run. For a copy that git can be used in: "
                                     "repoguard unpack %.*s DEST",
                                     STR_ARG(top)));
}

/* Git's own words for an emptied alias name neither the cause nor the way on. It is run even so,
 * because a program called git-NAME comes before any alias. */
static void explain_emptied_alias(struct arena *arena, const struct git_invocation *invocation,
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

static int run_git(struct arena *arena, const struct arguments *arguments)
{
    fatal_set_status(STATUS_NOT_RUN);
    struct git_words words;
    struct str error;
    if (!git_own_options_apply(&words, &error, arena, arguments->operands))
        return not_run(arena, error);

    struct git_invocation invocation;
    struct signatures *signatures = signatures_load(arena);
    bool is_planned = git_invocation_for(&invocation, &error, arena, signatures, ".");
    signatures_close(signatures);
    if (!is_planned)
        return not_run(arena, error);
    if (invocation.not_neutralized.count)
        return refuse(arena, &invocation);
    if (invocation.disabled.count)
        console_error(arena, disabled_line(arena, invocation.disabled));
    if (words.command.count)
        explain_emptied_alias(arena, &invocation, words.command.items[0]);
    return not_run(arena, git_become(arena, &invocation, &words));
}

const struct command git_command = {
    .name = "git",
    .summary = "Run git without the programs that the repository chose",
    .description =
        "Runs git with the repository's hooks, filters and other programs switched off, and says "
        "on standard error which those were. Your own editor, signing program, credential helper "
        "and ssh command still work. Every ARG goes to git; its -C DIR, --git-dir and --work-tree "
        "choose the repository as usual.\n"
        "Exits as git does, or with 125 if git was not run, as when the repository holds something "
        "that cannot be switched off.",
    .examples = "repoguard git status\n"
                "repoguard git -C received log -p",
    .operand = "ARG",
    .operand_repeats = true,
    .passes_on = true,
    .passes_options = true,
    .completion = COMPLETE_PATH,
    .options = (const struct option *const[]){&option_help, NULL},
    .run = run_git,
};
