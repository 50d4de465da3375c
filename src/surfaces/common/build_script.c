#include "surfaces/common/build_script.h"

static bool has_manifest(const struct match *match)
{
    struct strs names = stanza_words(match->scan->arena, match->surface, "manifests");
    VEC_EACH (name, names)
        if (match_find(match, *name).count)
            return true;
    return false;
}

void shape_build_script(const struct match *match)
{
    struct str code;
    if (!scan_read_config(&code, match->scan, match->file) || !str_trim(code).len)
        return;
    struct handoff handoff = match_handoff(match, S("build-script"));
    handoff.only_if_hostile =
        !has_manifest(match) &&
        !signatures_match_key(match->scan->signatures, match->surface, "stands-alone", code);
    enum language language = language_named(stanza_get(match->surface, "language"));
    match_launch_file(match, &handoff, match->file, language);
    match_add_handoff(match->scan, handoff);
}
