/* Paths that a script builds. Those that start from its own place are written from `${PWD}`, so
 * that they mean the same in a shell command. */
#include "base/path.h"
#include "risk/code/script.h"

/* What one look-up in the tree counts toward LIMIT_CODE_WORK. */
enum {
    LOOKUP_WORK = 256
};

struct value script_own_path(struct script *script, bool folder)
{
    const struct launch *launch = &script->reading->launch;
    script->uses_folder = true;
    struct tree *tree = script->reading->scan->tree;
    struct str from = tree_path(tree, launch->folder.node);
    struct str to = tree_path(tree, script->module.file);
    struct buf path = {.arena = script->arena};
    buf_add(&path, S("${PWD}"));

    size_t shared = 0;
    for (size_t i = 0; i <= from.len && i < to.len; i++) {
        char c = to.ptr[i];
        if (char_in(c, "/!") && (i == from.len || from.ptr[i] == c))
            shared = i + 1;
        if (i == from.len || from.ptr[i] != c)
            break;
    }
    struct str part, rest = str_skip(from, shared);
    while (rest.len && str_next_field(&part, &rest, '/'))
        buf_add(&path, S("/.."));
    buf_add_byte(&path, '/');
    buf_add(&path, str_skip(to, shared));

    struct str file = buf_str(&path);
    return (struct value){.text = folder ? path_folder(file) : file};
}

struct value script_parent_path(struct script *script, struct value path)
{
    if (!value_has_text(path) || !script_spend(script, path.text.len))
        return (struct value){0};
    struct str name = path_name(path.text), folder = path_folder(path.text);
    if (str_is(name, "..") || str_is(name, ".") || !folder.len)
        folder = str_concat(script->arena, path.text, S("/.."));
    return (struct value){.text = folder};
}

struct entries script_look_up(struct script *script, struct entry folder, struct str path)
{
    const struct launch *launch = &script->reading->launch;
    if (!script_spend(script, LOOKUP_WORK + path.len))
        return (struct entries){0};
    struct str start, rest;
    str_cut(&start, &rest, path, '/');
    if (str_is(start, "${PWD}")) {
        folder = launch->folder;
    } else if (str_starts(start, S("${")) &&
               script_matches(script, "code-project-variables", start)) {
        folder = launch->project.node ? launch->project : launch->folder;
    } else {
        rest = path;
    }
    script->uses_folder |= rest.ptr != path.ptr;
    while (rest.ptr != path.ptr && str_take(&rest, S("/")))
        continue;
    if (str_contains(rest, S("${")))
        return (struct entries){0};
    struct scan *scan = script->reading->scan;
    return tree_lookup(scan->tree, folder, rest.len ? rest : S(".")).found;
}

struct entries script_look_up_from_start(struct script *script, struct str path)
{
    script->uses_folder = true;
    return script_look_up(script, script->reading->launch.folder, path);
}

bool script_lead_to_files(struct script *script, struct entries entries, enum language language,
                          size_t offset, struct str text)
{
    struct reading *reading = script->reading;
    bool found = false;
    VEC_EACH (entry, entries) {
        if (entry->node->kind == NODE_FOLDER)
            continue;
        found = true;
        script->imported = entry->node;
        if (entry->node == reading->launch.file.node && !reading->launch.code.len)
            continue;
        script_lead(script, language, *entry, offset, text);
    }
    return found;
}
