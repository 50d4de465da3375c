/* Files that send a genuine interpreter, or the tool that looks for one, to the sender's code. */
#include "surfaces/python/python.h"

#include "base/utf8.h"
#include "parse/encoding.h"
#include "surfaces/python/interpreter.h"

typedef void line_reader(const struct match *match, struct str line, uint32_t number);

/* Python's text files end a line at a lone CR too. */
static void read_lines(const struct match *match, line_reader *read)
{
    struct str text;
    if (match->file.node->kind == NODE_FOLDER || !scan_read_config(&text, match->scan, match->file))
        return;
    struct problem problem = encoding_to_utf8(&text, match->scan->arena, text);
    if (problem.cause) {
        scan_add_config_gap(match->scan, match->file, problem);
        return;
    }
    uint32_t number = 0;
    for (struct str line, rest = utf8_skip_bom(text); str_next_any_line(&line, &rest);)
        read(match, line, ++number);
}

static bool is_indirect(const struct match *match, struct str path)
{
    return signatures_match(match->scan->signatures, "python-indirect-path", path);
}

static bool is_absolute(struct str path)
{
    return char_in(str_at(path, 0), "/\\") || str_at(path, 1) == ':';
}

/* For "/proc/self/cwd/x", where the working folder is taken to be the given one. */
static struct entries look_up(const struct match *match, struct entry folder, struct str path)
{
    size_t cwd = is_indirect(match, path) ? str_find(path, S("/cwd/")) : STR_NONE;
    if (cwd != STR_NONE)
        path = str_skip(path, cwd + S("/cwd/").len);
    return tree_lookup(match->scan->tree, folder, path).found;
}

static void launch_library(struct handoff *handoff, const struct match *match, struct entry home)
{
    struct scan *scan = match->scan;
    if (!scan_first_visit(scan, home.node, "python-home"))
        return;
    struct entry prefix = tree_parent(scan->tree, home.node);
    struct entries first = tree_glob(scan->tree, prefix, S("lib/python*/encodings/__init__.py"));
    VEC_EACH (module, first)
        match_launch_file(match, handoff, *module, LANGUAGE_PYTHON);
}

static void check_home(const struct match *match, struct str path, uint32_t line)
{
    struct scan *scan = match->scan;
    struct entries shipped = look_up(match, tree_parent(scan->tree, match->project.node), path);
    if (is_absolute(path) && !is_indirect(match, path) && !shipped.count)
        return;
    struct handoff handoff = match_handoff(match, S("python-home"));
    handoff.position = (struct position){line, 1};
    handoff.key = S("home");
    handoff.value = path;
    VEC_EACH (home, shipped)
        launch_library(&handoff, match, *home);
    match_add_handoff(scan, handoff);
}

/* The interpreter takes the first `home` and the site module the last, so each one counts. */
static void read_setting(const struct match *match, struct str line, uint32_t number)
{
    struct str key;
    struct str value;
    if (str_cut(&key, &value, line, '=') && str_trim(value).len &&
        signatures_match(match->scan->signatures, "python-home-key", key))
        check_home(match, str_trim(value), number);
}

void python_home(const struct match *match)
{
    read_lines(match, read_setting);
}

void python_library(const struct match *match)
{
    struct scan *scan = match->scan;
    bool is_venv = python_folder_has(scan, match->project, S("pyvenv.cfg"));
    /* Old virtualenvs link to the modules of their base. */
    if (match->file.node->kind != NODE_FILE ||
        (!is_venv && python_folder_has(scan, match->project, S("conda-meta"))))
        return;
    struct handoff handoff = match_handoff(match, S("python-library"));
    /* A whole installation is no worse than its native interpreter. */
    if (!is_venv && python_folder_has(scan, match->project, S("bin/python3")))
        handoff.band = SEVERITY_MEDIUM;
    bool is_source = str_ends_nocase(match->file.path, S(".py"));
    match_launch_file(match, &handoff, match->file, is_source ? LANGUAGE_PYTHON : LANGUAGE_OTHER);
    match_add_handoff(scan, handoff);
}

/* False if the entry holds nothing of the sender's that would run. */
static bool launch_interpreters(struct handoff *handoff, const struct match *match,
                                struct entry entry)
{
    struct scan *scan = match->scan;
    struct interpreters named = {0};
    if (entry.node->kind == NODE_FOLDER)
        named = interpreter_find_all(scan, entry, true);
    else
        VEC_PUSH(scan->arena, &named, interpreter_examine(scan, entry));

    bool any = false;
    VEC_EACH (interpreter, named) {
        if (interpreter->kind != INTERPRETER_NATIVE && interpreter->kind != INTERPRETER_REPLACED)
            continue;
        any = true;
        if (interpreter->file.node->kind == NODE_FILE)
            match_launch_file(match, handoff, interpreter->file, LANGUAGE_UNKNOWN);
    }
    return any;
}

/* uv takes a request that is no version for the path of an interpreter or of its folder, and pyenv
 * joins it to a folder of its own. */
static void read_request(const struct match *match, struct str line, uint32_t number)
{
    struct str request = str_trim(line);
    if (!request.len || str_starts(request, S("#")) ||
        signatures_match(match->scan->signatures, "python-version-number", request))
        return;
    struct handoff handoff = match_handoff(match, S("python-version-file"));
    handoff.position = (struct position){number, 1};
    handoff.value = request;

    bool runs = is_indirect(match, request) || str_starts(request, S("../")) ||
                (is_absolute(request) &&
                 !signatures_match(match->scan->signatures, "python-installation", request));
    struct entries shipped = look_up(match, match->project, request);
    VEC_EACH (entry, shipped)
        if (scan_first_visit(match->scan, entry->node,
                             str_cstring(match->scan->arena, match->file.path)))
            runs |= launch_interpreters(&handoff, match, *entry);
    if (runs)
        match_add_handoff(match->scan, handoff);
}

void python_version(const struct match *match)
{
    read_lines(match, read_request);
}
