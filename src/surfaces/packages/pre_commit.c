/* A pre-commit hook's command, which is its `entry` followed by its `args`. */
#include "surfaces/packages/packages.h"

void packages_pre_commit_hook(const struct match *match)
{
    struct scan *scan = match->scan;
    const struct doc *entry = doc_get(match->value, "entry");
    struct str language = doc_text(doc_get(match->value, "language"));
    if (!doc_text(entry).len ||
        signatures_listed(scan->signatures, "pre-commit-text-entries", language))
        return;

    struct strs words = {0};
    doc_add_texts(&words, scan->arena, doc_get(match->value, "args"));
    /* A script's entry is a path from the root, even without a folder in it. */
    struct str program = str_concat(scan->arena, str_ends(language, S("script")) ? S("./") : S(""),
                                    str_trim(entry->text));

    struct match at_entry = *match;
    at_entry.value = entry;
    at_entry.key = str_concat(scan->arena, match->key, S(".entry"));
    struct handoff handoff = match_handoff(&at_entry, S("hook-job"));
    handoff.value = launch_with_arguments(scan->arena, program, words);
    handoff.handler = match_canonical(match, match->value);
    match_launch_command(&at_entry, &handoff, handoff.value);
    match_add_handoff(scan, handoff);
}
