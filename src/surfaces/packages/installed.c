/* Installed JavaScript packages, which editors and npm load and which cannot be verified. */
#include "model/place.h"
#include "surfaces/packages/packages.h"

void packages_installed(const struct match *match)
{
    const struct node *folder = match->file.node;
    if (!folder->first_child || place_among_dependencies(match->scan, folder))
        return;
    struct handoff handoff = match_handoff(match, S("node-modules"));
    /* In a folder it is usually what the user installed. */
    handoff.band = tree_in_archive(folder) ? SEVERITY_HIGH : SEVERITY_MEDIUM;
    match_add_handoff(match->scan, handoff);
}
