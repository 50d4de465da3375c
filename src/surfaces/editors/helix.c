#include "surfaces/editors/editors.h"

#include "surfaces/common/program.h"

void helix_key(const struct match *match)
{
    if (!doc_is(match->value, DOC_STRING))
        return;
    struct handoff handoff = match_handoff(match, S("tool-command"));
    program_launch_captures(match, &handoff, "helix-shell-command", handoff.value);
    if (handoff.launches.count)
        match_add_handoff(match->scan, handoff);
}
