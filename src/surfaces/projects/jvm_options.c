/* Options with which a project makes Java run a command, or load code into the build tool. */
#include "signatures/search.h"
#include "surfaces/common/files.h"
#include "surfaces/projects/shapes.h"

void jvm_options(const struct match *match)
{
    struct signatures *signatures = match->scan->signatures;
    struct handoff handoff = match_handoff(match, S("build-loads-code"));
    if (!match->value && !scan_read_config(&handoff.value, match->scan, match->file))
        return;
    bool found = false;
    struct search commands = search_pattern(signatures, "jvm-command-options", handoff.value);
    for (struct str command; search_next(&command, &commands); found = true)
        match_launch_command(match, &handoff, command);
    struct search paths = search_pattern(signatures, "jvm-loading-options", handoff.value);
    for (struct str path; search_next(&path, &paths); found = true)
        files_launch(match, &handoff, match_find(match, path), LANGUAGE_OTHER);
    if (found)
        match_add_handoff(match->scan, handoff);
}
