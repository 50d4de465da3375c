#include "surfaces/common/executable.h"

#include "base/path.h"
#include "model/place.h"
#include "signatures/search.h"

/* Enough of a file to tell a script or a native program from data. */
enum {
    MAGIC_BYTES = 8
};

/* "C:\Tools\Node.EXE" gives "node". */
static struct str name_of(const struct match *match, struct str path)
{
    struct str name = path_name(path);
    size_t backslash = str_find_last_byte(name, '\\');
    if (backslash != STR_NONE)
        name = str_skip(name, backslash + 1);
    if (signatures_listed(match->scan->signatures, "windows-programs", path_extension(name)))
        name.len -= path_extension(name).len + 1;
    return str_lower(match->scan->arena, name);
}

/* A variable whose value is unknown may well be the project's folder. */
static struct entries find_path(const struct match *match, struct str path)
{
    struct entries found = match_find(match, path);
    size_t close = str_find_byte(path, '}');
    if (!found.count && str_starts(path, S("${")) && close != STR_NONE &&
        !signatures_match(match->scan->signatures, "user-folder", path))
        return match_find(match, str_concat(match->scan->arena, S("."), str_skip(path, close + 1)));
    return found;
}

struct entries executable_candidates(const struct match *match, struct str path)
{
    struct scan *scan = match->scan;
    if (!path.len || !match_affords_value(match))
        return (struct entries){0};
    struct entries found = find_path(match, path);
    struct strs endings = signatures_items(scan->arena, scan->signatures, "program-endings");
    VEC_EACH (ending, endings) {
        struct entries more = find_path(match, str_concat(scan->arena, path, *ending));
        VEC_EACH (entry, more)
            VEC_PUSH(scan->arena, &found, *entry);
    }
    return found;
}

/* A file that cannot be read counts, so that following it gives the gap. */
static bool is_executable(struct scan *scan, struct entry file)
{
    struct str extension = path_extension(file.path);
    struct str head;
    struct node_details details;
    if (file.node->kind != NODE_FILE)
        return false;
    if (tree_read_head(&head, scan->tree, scan->arena, file.node, MAGIC_BYTES).cause ||
        tree_details(&details, scan->tree, file.node).cause)
        return true;
    return signatures_match(scan->signatures, "executable-start", head) ||
           signatures_listed(scan->signatures, "executable-extensions", extension) ||
           (details.executable && !extension.len);
}

struct entries executable_find(const struct match *match, struct str path)
{
    struct entries executables = {0};
    if (!match_affords_value(match))
        return executables;
    struct entries found = find_path(match, path);
    VEC_EACH (entry, found)
        if (is_executable(match->scan, *entry))
            VEC_PUSH(match->scan->arena, &executables, *entry);
    return executables;
}

static bool is_own_tool(const struct match *match, struct str name)
{
    return signatures_match_key(match->scan->signatures, match->surface, "interpreter", name);
}

static bool runs_anything(const struct match *match, struct str name)
{
    struct signatures *signatures = match->scan->signatures;
    VEC_EACH (interpreter, signatures_of_kind(signatures, "interpreter"))
        if (signatures_match_key(signatures, *interpreter, "program", name))
            return true;
    return signatures_match(signatures, "general-program", name);
}

bool executable_is_suspect(const struct match *match, struct str path, bool has_arguments)
{
    struct str name = name_of(match, path);
    if (signatures_match(match->scan->signatures, "suspect-program-path", path))
        return true;
    return runs_anything(match, name) && (has_arguments || !is_own_tool(match, name));
}

bool executable_is_installed(const struct match *match, struct entry file)
{
    struct scan *scan = match->scan;
    struct entry folder = tree_parent(scan->tree, file.node);
    if (tree_in_archive(file.node))
        return false;
    if (file.node->kind == NODE_FOLDER)
        return tree_lookup(scan->tree, file, S("pyvenv.cfg")).found.count;
    return is_own_tool(match, name_of(match, file.path)) &&
           (place_among_dependencies(scan, file.node) ||
            tree_lookup(scan->tree, folder, S("../pyvenv.cfg")).found.count);
}
