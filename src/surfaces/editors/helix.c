#include "surfaces/editors/editors.h"

#include "signatures/search.h"

void helix_key(const struct match *match)
{
    if (!doc_is(match->value, DOC_STRING))
        return;
    struct handoff handoff = match_handoff(match, S("tool-command"));
    struct search commands =
        search_pattern(match->scan->signatures, "helix-shell-command", handoff.value);
    for (struct str command; search_next(&command, &commands);)
        match_launch_command(match, &handoff, command);
    if (handoff.launches.count)
        match_add_handoff(match->scan, handoff);
}
