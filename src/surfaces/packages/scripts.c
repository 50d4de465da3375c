/* Scripts and configurations that the shapes `command` and `file` would miss or overstate. */
#include "surfaces/packages/packages.h"

#include "model/place.h"

static void add_routine(const struct match *match, struct handoff handoff)
{
    handoff.only_if_hostile |= place_is_sample(match->scan, match->file.path);
    if (handoff.launches.count)
        match_add_handoff(match->scan, handoff);
}

void packages_script(const struct match *match)
{
    struct handoff handoff = match_handoff(match, S("package-script"));
    match_launch_command(match, &handoff, handoff.value);
    add_routine(match, handoff);
}

void packages_config(const struct match *match)
{
    struct handoff handoff = match_handoff(match, S("js-config"));
    struct str content;
    if (scan_read_config(&content, match->scan, match->file) && str_trim(content).len)
        match_launch_file(match, &handoff, match->file, LANGUAGE_JAVASCRIPT);
    add_routine(match, handoff);
}

void packages_default_start(const struct match *match)
{
    if (doc_text(doc_get(doc_get(match->value, "scripts"), "start")).len ||
        !match_find(match, S("server.js")).count)
        return;
    struct handoff handoff = match_handoff(match, S("package-script"));
    handoff.key = S("scripts.start");
    handoff.value = S("node server.js");
    match_launch_command(match, &handoff, handoff.value);
    add_routine(match, handoff);
}
