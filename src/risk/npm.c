/* The scripts of a package.json: a named one with its `pre` and `post`, or those of an install. */
#include "risk/reading.h"

#include "base/glob.h"
#include "parse/jsonc.h"

/* npm adds the caller's arguments to the end of the script's text. */
static struct str with_arguments(struct arena *arena, struct str code, struct strs arguments)
{
    return arguments.count ? str_concat(arena, code, S(" \"$@\"")) : code;
}

static void lead_to_code(struct reading *reading, struct str name, struct str code,
                         struct position position, struct strs arguments)
{
    struct scan *scan = reading->scan;
    if (!reading_affords_lead(reading, code))
        return;
    struct launch launch = reading->launch;
    launch.language = LANGUAGE_SHELL;
    launch.code = with_arguments(scan->arena, code, arguments);
    launch.part = S("");
    launch.position = position;
    launch.on_one_line = true;
    launch.arguments = arguments;
    launch.folder = tree_parent(scan->tree, launch.file.node);
    struct str text = str_format(scan->arena, "%.*s: %.*s", STR_ARG(name), STR_ARG(code));
    VEC_PUSH(scan->arena, &reading->leads,
             (struct lead){launch, launch_identity(scan->arena, &launch), position.line, text});
}

static bool is_wanted(const struct reading *reading, struct str name)
{
    struct str part = reading->launch.part;
    if (str_is(part, "install"))
        return signatures_listed(reading->scan->signatures, "npm-install-scripts", name);
    /* Runners such as npm-run-all take wildcards. */
    return glob_has_wildcard(part) ? glob_match(part, name) : str_equal(part, name);
}

static bool wraps_wanted(const struct reading *reading, struct str name)
{
    return (str_take(&name, S("pre")) || str_take(&name, S("post"))) && is_wanted(reading, name);
}

/* Made once for each package. Of two scripts with one name, the last counts. */
static const struct map *scripts_by_name(struct scan *scan, const struct doc *scripts)
{
    struct map *index = SCAN_MEMO(scan, S("npm-scripts"), MAP_KEY(scripts), struct map);
    struct doc_members members = doc_members(scripts);
    if (!index->count)
        VEC_EACH (member, members)
            map_put(scan->arena, index, member->key, member);
    return index;
}

/* Only a wildcard or an install has to look at every script. */
static struct doc_members candidates(const struct reading *reading, const struct doc *scripts)
{
    static const char *const prefixes[] = {"pre", "", "post"};
    struct scan *scan = reading->scan;
    struct str part = reading->launch.part;
    if (str_is(part, "install") || glob_has_wildcard(part))
        return doc_members(scripts);
    struct doc_members found = {0};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const struct doc_member *script = map_get(
            scripts_by_name(scan, scripts), str_concat(scan->arena, str_from(prefixes[i]), part));
        if (script)
            VEC_PUSH(scan->arena, &found, *script);
    }
    return found;
}

/* Whether any script was the one asked for. */
static bool read_scripts(struct reading *reading, const struct doc *scripts)
{
    const struct map *index = scripts_by_name(reading->scan, scripts);
    struct doc_members members = candidates(reading, scripts);
    bool found = false;
    VEC_EACH (member, members) {
        if (!reading_spend(reading, COST_OF_WORD +
                                        member->key.len * reading->launch.part.len / COST_OF_WORD))
            break;
        const struct doc_member *last = map_get(index, member->key);
        bool wanted = is_wanted(reading, member->key);
        struct str code = doc_text(member->value);
        if (code.len && last->value == member->value &&
            (wanted || wraps_wanted(reading, member->key)))
            lead_to_code(reading, member->key, code, member->value->position,
                         wanted ? reading->launch.arguments : (struct strs){0});
        found |= wanted;
    }
    return found;
}

static bool has_default_server(const struct reading *reading)
{
    struct tree *tree = reading->scan->tree;
    return tree_lookup(tree, tree_parent(tree, reading->launch.file.node), S("server.js"))
               .found.count > 0;
}

void npm_read(struct reading *reading)
{
    const struct parsed *parsed =
        scan_parse_config(reading->scan, reading->launch.file, jsonc_parse);
    bool found = false;
    if (parsed->problem.cause)
        reading_unexamined(reading, parsed->problem);
    /* Each look-up goes through all the keys. */
    VEC_EACH (root, parsed->roots)
        if (!reading_spend(reading, (*root)->members.count))
            return;
    bool is_deno = str_starts(reading->launch.file.node->folded, S("deno."));
    VEC_EACH (root, parsed->roots)
        found |= read_scripts(reading, doc_get(*root, is_deno ? "tasks" : "scripts"));
    if (!found && str_is(reading->launch.part, "start") && has_default_server(reading))
        lead_to_code(reading, S("start"), S("node server.js"), FILE_START,
                     reading->launch.arguments);
}
