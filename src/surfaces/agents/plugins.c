/* Plugins that a project ships, whose commands name their files from the plugin's own folder. */
#include "surfaces/agents/agents.h"

#include "parse/jsonc.h"
#include "surfaces/common/handler.h"

/* Hooks and servers stand at different depths, with and without an outer key. */
static void launch_every_map(const struct match *match, struct handoff *handoff)
{
    handler_launch(match, handoff);
    VEC_EACH (member, match->value->members) {
        struct match inner = *match;
        inner.value = member->value;
        launch_every_map(&inner, handoff);
    }
}

static void launch_settings(struct match match, struct handoff *handoff, struct entry file)
{
    struct tree *tree = match.scan->tree;
    if (file.node->kind == NODE_FOLDER || !scan_first_visit(match.scan, file.node, "marketplace"))
        return;
    match_launch_file(&match, handoff, file, LANGUAGE_OTHER);
    match.file = file;
    match.project = tree_parent(tree, file.node);
    if (signatures_listed(match.scan->signatures, "plugin-sub-folders", match.project.node->folded))
        match.project = tree_parent(tree, match.project.node);
    const struct parsed *parsed = scan_parse_config(match.scan, file, jsonc_parse);
    VEC_EACH (root, parsed->roots) {
        match.value = *root;
        launch_every_map(&match, handoff);
    }
}

static void launch_plugins(const struct match *match, struct handoff *handoff, struct entry folder)
{
    struct scan *scan = match->scan;
    if (!scan_first_visit(scan, folder.node, "marketplace"))
        return;
    struct strs patterns = stanza_words(scan->arena, match->surface, "concerns");
    VEC_EACH (pattern, patterns) {
        struct entries files = tree_glob(scan->tree, folder, *pattern);
        VEC_EACH (file, files)
            launch_settings(*match, handoff, *file);
    }
}

/* The path is the marketplace's folder, or its catalogue, which can name any folder of the project.
 */
void agents_marketplace(const struct match *match)
{
    struct handoff handoff = match_handoff(match, S("agent-marketplace"));
    if (!handoff.value.len)
        return;
    struct handoff reached = handoff;
    struct entries places = match_find(match, handoff.value);
    VEC_EACH (place, places)
        launch_plugins(match, &reached, place->node->kind == NODE_FOLDER ? *place : match->project);
    handoff.launches = reached.launches;
    match_add_handoff(match->scan, handoff);
}
