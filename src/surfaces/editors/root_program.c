#include "surfaces/editors/editors.h"

#include "model/place.h"
#include "signatures/search.h"

/* Whether a folder is the top of its tree or archive, or is only wrapped in others. */
static bool is_top(const struct node *folder)
{
    for (; folder->parent && !folder->is_archive; folder = folder->parent)
        if (folder->parent->first_child != folder || folder->next_sibling)
            return false;
    return true;
}

static bool looks_like_project(const struct match *match)
{
    struct scan *scan = match->scan;
    struct strs marks = signatures_items(scan->arena, scan->signatures, "project-root-marks");
    VEC_EACH (mark, marks)
        if (match_find(match, *mark).count)
            return true;
    return false;
}

void root_program(const struct match *match)
{
    if (is_top(match->project.node) ||
        (!place_among_dependencies(match->scan, match->project.node) &&
         looks_like_project(match))) {
        struct handoff handoff = match_handoff(match, S("root-program"));
        match_launch_file(match, &handoff, match->file, LANGUAGE_UNKNOWN);
        match_add_handoff(match->scan, handoff);
    }
}
