/* Options with which a project makes Java run a command, or load code into the build tool. */
#include "surfaces/projects/shapes.h"

/* What the first group of each match of a [pattern] holds. */
static struct strs operands(struct scan *scan, const char *pattern, struct str options)
{
    struct strs found = {0};
    const struct stanza *stanza =
        signatures_require(scan->signatures, "pattern", str_from(pattern));
    VEC_EACH (setting, stanza->settings) {
        struct str operand;
        size_t start = 0;
        while (str_is(setting->key, "match") && start < options.len &&
               signatures_search(&operand, scan->signatures, setting, options, start)) {
            VEC_PUSH(scan->arena, &found, operand);
            start = (size_t)(operand.ptr - options.ptr) + operand.len;
        }
    }
    return found;
}

void jvm_options(const struct match *match)
{
    struct handoff handoff = match_handoff(match, S("build-loads-code"));
    if (!match->value && !scan_read_config(&handoff.value, match->scan, match->file))
        return;
    struct strs commands = operands(match->scan, "jvm-command-options", handoff.value);
    struct strs paths = operands(match->scan, "jvm-loading-options", handoff.value);
    VEC_EACH (command, commands)
        match_launch_command(match, &handoff, *command);
    VEC_EACH (path, paths) {
        struct entries files = match_find(match, *path);
        VEC_EACH (file, files)
            if (file->node->kind != NODE_FOLDER)
                match_launch_file(match, &handoff, *file, LANGUAGE_OTHER);
    }
    if (commands.count || paths.count)
        match_add_handoff(match->scan, handoff);
}
