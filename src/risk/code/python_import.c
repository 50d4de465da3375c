/* Which files a Python import means. The search path depends on how the script was started, so
 * every folder that may be on it counts. */
#include "risk/code/script.h"

struct import_root {
    struct entry folder;
    bool is_working; /* it is on the path only because of where the script was started */
};

/* What one part of a dotted name means in a folder. */
struct package {
    struct entries files; /* NAME.py, then NAME/__init__.py */
    struct entry folder;  /* zeroed if there is no NAME/ */
};

static struct entries find(struct reading *reading, struct entry folder, struct str name)
{
    if (!reading_spend(reading, COST_OF_COMMAND + name.len))
        return (struct entries){0};
    return tree_lookup(reading->scan->tree, folder, name).found;
}

static void add_files(struct entries *files, struct reading *reading, struct entry folder,
                      struct str name)
{
    struct entries found = find(reading, folder, name);
    VEC_EACH (entry, found)
        if (entry->node->kind != NODE_FOLDER)
            VEC_PUSH(reading->scan->arena, files, *entry);
}

static struct package look_up_package(struct reading *reading, struct entry folder, struct str name)
{
    struct package package = {0};
    add_files(&package.files, reading, folder, str_concat(reading->scan->arena, name, S(".py")));
    struct entries found = find(reading, folder, name);
    if (found.count && found.items[0].node->kind == NODE_FOLDER) {
        package.folder = found.items[0];
        add_files(&package.files, reading, package.folder, S("__init__.py"));
    }
    return package;
}

/* The scripts of a project ask for the same names in the same folders. */
static struct package package_in(struct reading *reading, struct code_memory *memory,
                                 struct entry folder, struct str name)
{
    struct arena *arena = reading->scan->arena;
    if (!reading_spend(reading, COST_OF_STEP + (folder.path.len + name.len) / sizeof(size_t)))
        return (struct package){0};
    struct buf *key = &memory->key;
    key->len = 0;
    buf_add(key, MAP_KEY(folder.node));
    buf_add(key, MAP_KEY(folder.path.len));
    buf_add(key, folder.path);
    buf_add(key, name);
    const struct package *known = map_get(&memory->packages, buf_str(key));
    if (known)
        return *known;

    struct package package = look_up_package(reading, folder, name);
    /* One that the limit has cut short is not kept. */
    if (reading_spend(reading, COST_OF_LEAD + key->len))
        *MAP_ENSURE(arena, &memory->packages, str_copy(arena, buf_str(key)), struct package) =
            package;
    return package;
}

/* Moves on by one part of a dotted name, and gives its files: importing `a.b` runs `a` first. */
static bool next_files(struct entries *files, struct reading *reading, struct code_memory *memory,
                       struct entry *folder, struct str *dotted)
{
    struct str name;
    if (!folder->node || !dotted->len || !str_next_field(&name, dotted, '.'))
        return false;
    struct package package = package_in(reading, memory, *folder, name);
    *files = package.files;
    *folder = package.folder;
    return true;
}

static struct entry own_folder(const struct reading *reading, const struct node *file)
{
    return tree_parent(reading->scan->tree, file);
}

static void add_folders(struct entries *folders, struct arena *arena, struct entries found)
{
    VEC_EACH (entry, found)
        if (entry->node->kind == NODE_FOLDER)
            VEC_PUSH(arena, folders, *entry);
}

/* The folder of a script or `.pth` file, and the one above its packages. */
static struct entries own_roots(struct reading *reading, const struct node *file)
{
    struct tree *tree = reading->scan->tree;
    struct entry folder = own_folder(reading, file);
    struct entries roots = {0};
    add_folders(&roots, reading->scan->arena, find(reading, folder, S(".")));
    while (find(reading, folder, S("__init__.py")).count &&
           tree_parent(tree, folder.node).node != folder.node)
        folder = tree_parent(tree, folder.node);
    add_folders(&roots, reading->scan->arena, find(reading, folder, S(".")));
    return roots;
}

static struct entries working_roots(struct reading *reading)
{
    struct entries roots = {0};
    add_folders(&roots, reading->scan->arena, find(reading, reading->launch.folder, S(".")));
    add_folders(&roots, reading->scan->arena, find(reading, reading->launch.folder, S("src")));
    return roots;
}

static void add_roots(struct script *script, struct entries folders, bool is_working)
{
    VEC_EACH (folder, folders)
        if (folder->node->kind == NODE_FOLDER &&
            script_first_time(script, "root", MAP_KEY(folder->node)))
            VEC_PUSH(script->arena, &script->import_roots,
                     (struct import_root){*folder, is_working});
}

void python_add_import_root(struct script *script, struct value path)
{
    if (value_has_text(path))
        add_roots(script, script_look_up_from_start(script, path.text), false);
}

static void add_usual_roots(struct script *script)
{
    /* python_finds_in_folder counts on the script's own roots being the first. */
    script->uses_folder |= script->module.depth && !script->import_roots.count;
    add_roots(script, own_roots(script->reading, script->module.file), false);
    add_roots(script, working_roots(script->reading), true);
}

static void lead_to(struct script *script, struct entries files, struct str module, size_t offset)
{
    if (files.count && script_spend(script, module.len))
        script_lead_to_files(script, files, LANGUAGE_PYTHON, offset,
                             str_concat(script->arena, S("import "), module));
}

/* True if a file is found, if only that of a package on the way. */
static bool import_from(struct script *script, struct entry folder, struct str dotted,
                        struct str module, size_t offset)
{
    const struct node *earlier = script->imported;
    bool found = false;
    for (struct entries files;
         next_files(&files, script->reading, script->memory, &folder, &dotted);) {
        lead_to(script, files, module, offset);
        found |= files.count > 0;
        if (dotted.len)
            script->imported = earlier;
    }
    return found;
}

static void import_relative(struct script *script, struct str module, size_t offset)
{
    struct entry folder = own_folder(script->reading, script->module.file);
    struct str dotted = str_skip(module, 1);
    while (str_take(&dotted, S(".")))
        folder = tree_parent(script->reading->scan->tree, folder.node);
    lead_to(script, package_in(script->reading, script->memory, folder, S("__init__")).files,
            module, offset);
    if (dotted.len)
        script->imported = NULL;
    import_from(script, folder, dotted, module, offset);
}

void python_import(struct script *script, struct str module, size_t offset)
{
    if (!module.len)
        return;
    if (str_starts(module, S("."))) {
        import_relative(script, module, offset);
        return;
    }
    if (script_first_time(script, "usual roots", MAP_KEY(script->module.file)))
        add_usual_roots(script);
    VEC_PUSH(script->arena, &script->absent_modules, module);
    VEC_EACH (root, script->import_roots)
        if (import_from(script, root->folder, module, module, offset) && root->is_working)
            script->uses_folder = true;
}

static bool has_any(struct reading *reading, struct code_memory *memory, struct entry root,
                    struct strs modules)
{
    VEC_EACH (module, modules) {
        struct entry folder = root;
        struct str dotted = *module;
        for (struct entries files; next_files(&files, reading, memory, &folder, &dotted);)
            if (files.count)
                return true;
    }
    return false;
}

static bool holds_node(struct entries entries, const struct node *node)
{
    VEC_EACH (entry, entries)
        if (entry->node == node)
            return true;
    return false;
}

bool python_finds_in_folder(struct reading *reading, struct code_memory *memory,
                            struct strs modules)
{
    struct entries own = own_roots(reading, reading->launch.file.node);
    struct entries working = working_roots(reading);
    VEC_EACH (root, working)
        if (!holds_node(own, root->node) && has_any(reading, memory, *root, modules))
            return true;
    return false;
}
