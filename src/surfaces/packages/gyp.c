/* GYP files: Python expressions in whose strings `<!(command)` runs when the build is configured.
 * One handoff holds all that a binding.gyp runs, since its mere presence starts the build. */
#include "surfaces/packages/packages.h"

#include "base/path.h"
#include "parse/code.h"

struct gyp {
    const struct match *match;
    struct handoff handoff;
    struct entries files; /* grows as they name others */

    /* The file being read. */
    struct entry file;
    struct code code;
    struct locator locator;
};

/* gyp starts a command in the folder of the file that it builds, which an included one is not. */
static void launch(struct gyp *gyp, size_t token, enum language language, struct str code)
{
    struct scan *scan = gyp->match->scan;
    bool is_included = str_is_nocase(path_extension(gyp->file.path), "gypi");
    struct launch launch = {
        .language = language,
        .file = gyp->file,
        .position = locator_at(&gyp->locator, code_at(&gyp->code, token).offset),
        .on_one_line = true,
        .code = code,
        .folder = is_included ? gyp->match->project : tree_parent(scan->tree, gyp->file.node),
        .project = gyp->match->project};
    if (!str_trim(code).len)
        return;
    VEC_PUSH(scan->arena, &gyp->handoff.launches, launch);
    if (!gyp->handoff.value.len && gyp->file.node == gyp->match->file.node) {
        gyp->handoff.value = code;
        gyp->handoff.position = launch.position;
    }
}

/* Python joins strings that follow each other. Moves *token past them. */
static struct str take_string(struct arena *arena, const struct code *code, size_t *token)
{
    struct buf text = {.arena = arena};
    for (; code_at(code, *token).kind == CODE_STRING; ++*token)
        buf_add(&text, code_value(arena, code, *token));
    return buf_str(&text);
}

/* The strings from a token up to the first bracket, as one command line. */
static struct str command_of_list(struct arena *arena, const struct code *code, size_t token)
{
    struct strs words = {0};
    while (code_at(code, token).kind == CODE_STRING) {
        struct str word = take_string(arena, code, &token);
        VEC_PUSH(arena, &words, word);
        token += code_is(code, token, ",");
    }
    return launch_command_line(arena, words);
}

/* What stands before the `)` that closes a `(` just taken from *text. */
static struct str take_enclosed(struct str *text)
{
    size_t length = 0;
    for (size_t depth = 1; length < text->len; length++) {
        depth += text->ptr[length] == '(';
        depth -= text->ptr[length] == ')';
        if (!depth)
            break;
    }
    return str_take_head(text, length);
}

/* An expansion within another runs first, as a shell's command substitution does. */
static struct str as_shell(struct arena *arena, struct str command)
{
    struct buf shell = {.arena = arena};
    while (command.len) {
        if (str_take(&command, S("<!(")) || str_take(&command, S("<!@("))) {
            buf_add(&shell, S("$("));
        } else {
            buf_add_byte(&shell, command.ptr[0]);
            command = str_skip(command, 1);
        }
    }
    return buf_str(&shell);
}

static struct code tokenize(struct gyp *gyp, struct str text)
{
    struct scan *scan = gyp->match->scan;
    struct code code = code_tokenize(scan->arena, text, SYNTAX_PYTHON);
    struct str excess = code.too_deep ? S("nested deeper than LIMIT_CODE_NESTING allows")
                                      : S("more code than LIMIT_CODE_TOKENS allows");
    if (code.too_deep || code.too_long)
        scan_add_config_gap(scan, gyp->file, (struct problem){CAUSE_LIMIT, excess});
    return code;
}

static void launch_expansion(struct gyp *gyp, size_t token, struct str command)
{
    struct arena *arena = gyp->match->scan->arena;
    if (str_starts(str_trim(command), S("["))) {
        struct code list = tokenize(gyp, str_trim(command));
        size_t open = code_at(&list, 0).kind == CODE_LINE;
        launch(gyp, token, LANGUAGE_SHELL, command_of_list(arena, &list, open + 1));
    } else {
        launch(gyp, token, LANGUAGE_SHELL, as_shell(arena, command));
    }
}

/* `<`, `>` and `^` are the same expansion in three phases of the build. */
static void read_expansions(struct gyp *gyp, size_t token, struct str text)
{
    while (text.len) {
        bool opens = char_in(text.ptr[0], "<>^");
        text = str_skip(text, 1);
        if (!opens || !str_take(&text, S("!")))
            continue;
        str_take(&text, S("@"));
        if (str_take(&text, S("(")))
            launch_expansion(gyp, token, take_enclosed(&text));
        else if (str_take(&text, S("pymod_do_main(")))
            launch(gyp, token, LANGUAGE_SHELL,
                   str_concat(gyp->match->scan->arena, S("python -m "), take_enclosed(&text)));
    }
}

/* An include, or a dependency such as "deps/zlib.gyp:zlib". */
static void queue_named_file(struct gyp *gyp, struct str text, bool is_include)
{
    struct scan *scan = gyp->match->scan;
    struct str path, target;
    str_cut(&path, &target, text, ':');
    if (!is_include && !str_ends_nocase(path, S(".gyp")))
        return;
    struct entries found =
        tree_lookup(scan->tree, tree_parent(scan->tree, gyp->file.node), path).found;
    VEC_EACH (file, found)
        if (file->node->kind != NODE_FOLDER && scan_first_visit(scan, file->node, "gyp"))
            VEC_PUSH(scan->arena, &gyp->files, *file);
}

static void read_strings(struct gyp *gyp)
{
    struct arena *arena = gyp->match->scan->arena;
    const struct code *code = &gyp->code;
    size_t includes_end = 0;
    for (size_t token = 0; token < code->tokens.count; token++) {
        size_t first = token;
        struct str text = take_string(arena, code, &token);
        if (!text.len)
            continue;
        read_expansions(gyp, first, text);
        queue_named_file(gyp, text, first < includes_end);
        if (!code_is(code, token, ":") || !code_is(code, token + 1, "["))
            continue;
        if (str_is(text, "action"))
            launch(gyp, first, LANGUAGE_SHELL, command_of_list(arena, code, token + 2));
        else if (str_is(text, "includes"))
            includes_end = code_after(code, token + 1);
    }
}

/* gyp evaluates the file, so it is also followed as Python. */
static void read_file(struct gyp *gyp, struct entry file)
{
    struct scan *scan = gyp->match->scan;
    struct str text;
    if (!scan_read_config(&text, scan, file))
        return;
    gyp->file = file;
    gyp->code = tokenize(gyp, text);
    gyp->locator = (struct locator){.text = text};
    read_strings(gyp);
    match_launch_file(gyp->match, &gyp->handoff, file, LANGUAGE_PYTHON);
}

void packages_gyp(const struct match *match)
{
    struct gyp gyp = {.match = match, .handoff = match_handoff(match, S("native-build"))};
    VEC_PUSH(match->scan->arena, &gyp.files, match->file);
    for (size_t i = 0; i < gyp.files.count; i++)
        read_file(&gyp, gyp.files.items[i]);
    if (gyp.handoff.launches.count)
        match_add_handoff(match->scan, gyp.handoff);
}
