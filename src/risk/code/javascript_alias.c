/* Names that a project maps to its own files: `paths` and `baseUrl` of a tsconfig.json, and
 * `imports` of a package.json. */
#include "parse/jsonc.h"
#include "risk/code/script.h"

struct search {
    struct script *script;
    struct str module;
    struct aliases found;
    struct map visited;
};

/* A broken file is the compiler's or Node's to refuse, so it is no gap. */
static const struct doc *read_settings(struct script *script, const struct node *file)
{
    struct scan *scan = script->reading->scan;
    struct parsed *parsed = map_get(&script->memory->settings, MAP_KEY(file));
    struct str text;
    if (!parsed) {
        parsed = MAP_ENSURE(scan->arena, &script->memory->settings,
                            str_copy(scan->arena, MAP_KEY(file)), struct parsed);
        if (file->kind == NODE_FILE && !scan_read(&text, scan, file).cause)
            *parsed = jsonc_parse(scan->arena, text);
    }
    return parsed->roots.count ? parsed->roots.items[0] : NULL;
}

/* Every condition and every fallback counts. */
static void add_targets(struct search *search, struct entry folder, const struct doc *target,
                        struct str star)
{
    struct arena *arena = search->script->arena;
    struct str path = doc_text(target), before, after;
    if (!script_spend(search->script, 1 + path.len + star.len))
        return;
    if (str_cut(&before, &after, path, '*'))
        path = str_concat(arena, str_concat(arena, before, star), after);
    if (path.len)
        VEC_PUSH(arena, &search->found, (struct alias){folder, path});
    struct doc_members choices = doc_members(target);
    VEC_EACH (choice, choices)
        add_targets(search, folder, choice->value, star);
}

static void apply_table(struct search *search, struct entry folder, const struct doc *table)
{
    struct doc_members rows = doc_members(table);
    script_spend(search->script, rows.count);
    VEC_EACH (row, rows) {
        struct str before, after, rest = search->module;
        bool has_star = str_cut(&before, &after, row->key, '*');
        if (str_take(&rest, before) && (has_star ? str_ends(rest, after) : !rest.len))
            add_targets(search, folder, row->value, str_head(rest, rest.len - after.len));
    }
}

static void apply_options(struct search *search, struct entry folder, const struct doc *options)
{
    struct str base = doc_text(doc_get(options, "baseUrl"));
    struct entries bases =
        base.len ? script_look_up(search->script, folder, base) : (struct entries){0};
    if (bases.count && bases.items[0].node->kind == NODE_FOLDER) {
        folder = bases.items[0];
        VEC_PUSH(search->script->arena, &search->found, (struct alias){folder, search->module});
    }
    apply_table(search, folder, doc_get(options, "paths"));
}

/* The files that it extends or refers to join the list. */
static void apply_tsconfig(struct search *search, struct entries *files, const struct node *file)
{
    struct script *script = search->script;
    const struct doc *root = read_settings(script, file);
    struct entry folder = tree_parent(script->reading->scan->tree, file);
    apply_options(search, folder, doc_get(root, "compilerOptions"));

    struct strs others = {0};
    doc_add_texts(&others, script->arena, doc_get(root, "extends"));
    struct doc_members references = doc_members(doc_get(root, "references"));
    VEC_EACH (reference, references)
        doc_add_texts(&others, script->arena, doc_get(reference->value, "path"));
    VEC_EACH (other, others) {
        if (!str_ends(*other, S(".json")))
            *other = str_concat(script->arena, *other, S(".json"));
        struct entries found = script_look_up(script, folder, *other);
        VEC_EACH (entry, found)
            VEC_PUSH(script->arena, files, *entry);
    }
}

/* The files of this name in the nearest folder above the script that has one. */
static struct entries find_nearest(struct script *script, struct str name)
{
    struct scan *scan = script->reading->scan;
    struct entry folder = tree_parent(scan->tree, script->module.file);
    struct str key = str_concat(script->arena, MAP_KEY(folder.node), name);
    struct entries *found = map_get(&script->memory->settings, key);
    if (found)
        return *found;
    found = MAP_ENSURE(scan->arena, &script->memory->settings, str_copy(scan->arena, key),
                       struct entries);
    for (const struct node *below = NULL; !found->count && folder.node != below;) {
        *found = tree_lookup(scan->tree, folder, name).found;
        below = folder.node;
        folder = tree_parent(scan->tree, below);
    }
    return *found;
}

static void apply_tsconfigs(struct search *search, struct str name)
{
    struct script *script = search->script;
    struct entries nearest = find_nearest(script, name), files = {0};
    VEC_EACH (file, nearest)
        VEC_PUSH(script->arena, &files, *file);
    for (size_t i = 0; i < files.count; i++)
        if (map_add(script->arena, &search->visited, MAP_KEY(files.items[i].node)))
            apply_tsconfig(search, &files, files.items[i].node);
}

struct aliases javascript_aliases(struct script *script, struct str module)
{
    struct search search = {.script = script, .module = module};
    if (str_starts(module, S("node:")))
        return search.found;
    apply_tsconfigs(&search, S("tsconfig.json"));
    apply_tsconfigs(&search, S("jsconfig.json"));
    if (str_starts(module, S("#"))) {
        struct entries manifests = find_nearest(script, S("package.json"));
        VEC_EACH (manifest, manifests)
            apply_table(&search, tree_parent(script->reading->scan->tree, manifest->node),
                        doc_get(read_settings(script, manifest->node), "imports"));
    }
    return search.found;
}
