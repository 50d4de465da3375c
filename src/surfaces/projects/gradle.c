/* A build has a script for each of its parts, often hundreds. One finding for the whole build says
 * that it is code; a part has one of its own only if it starts a program. */
#include "surfaces/projects/process_calls.h"
#include "surfaces/projects/shapes.h"

/* An empty one gives no finding, and so stands for nothing. */
static bool holds_script(struct scan *scan, struct entry folder, struct str name)
{
    struct entries files = tree_lookup(scan->tree, folder, name).found;
    struct str code;
    return files.count && !scan_read(&code, scan, files.items[0].node).cause && str_trim(code).len;
}

static bool lies_in_a_build(const struct match *match, struct str marker)
{
    struct tree *tree = match->scan->tree;
    for (struct entry folder = match->project;;) {
        if (holds_script(match->scan, folder, marker))
            return true;
        struct entry above = tree_parent(tree, folder.node);
        if (above.node == folder.node)
            return false;
        folder = above;
    }
}

static bool stands_for_its_build(const struct match *match)
{
    struct strs markers = stanza_words(match->scan->arena, match->surface, "part-of");
    VEC_EACH (marker, markers)
        if (lies_in_a_build(match, *marker))
            return false;
    return true;
}

void gradle_script(const struct match *match)
{
    struct handoff handoff = match_handoff(match, S("gradle-script"));
    struct str code;
    if (!scan_read_config(&code, match->scan, match->file) || !str_trim(code).len ||
        !scan_first_visit(match->scan, match->file.node, "gradle-script"))
        return;
    process_calls_launch(match, &handoff, code, 1);
    if (handoff.launches.count) {
        handoff.position = handoff.launches.items[0].position;
        handoff.value = handoff.launches.items[0].code;
    } else if (!stands_for_its_build(match)) {
        return;
    }
    match_launch_file(match, &handoff, match->file, LANGUAGE_OTHER);
    match_add_handoff(match->scan, handoff);
}
