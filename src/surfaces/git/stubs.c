#include "surfaces/git/stubs.h"

#include "surfaces/git/place.h"

/* To a shell, other white space is part of a word, and a `#` behind it starts no comment. */
static struct str without_indent(struct str line)
{
    return str_skip(line, str_span(line, " \t"));
}

/* Below the first line, which chooses the interpreter, comments and blank lines are free. */
static bool all_lines_match(struct git_survey *survey, const struct stanza *stub, const char *key,
                            struct str text)
{
    struct str line;
    for (bool first = true; str_next_line(&line, &text); first = false) {
        if (!git_survey_step_over(survey, line))
            return false;
        line = without_indent(line);
        if (!first && (line.len == 0 || line.ptr[0] == '#'))
            continue;
        bool known = first ? signatures_match(survey->scan->signatures, "git-stub-shell", line)
                           : signatures_match_key(survey->scan->signatures, stub, key, line);
        if (!known)
            return false;
    }
    return true;
}

static bool helper_is_stock(struct git_survey *survey, const struct stanza *stub,
                            struct entry folder)
{
    struct str name = stanza_get(stub, "helper");
    if (name.len == 0)
        return true;
    struct entries helpers = git_files(survey, folder, name);
    VEC_EACH (helper, helpers) {
        struct str text;
        if (scan_read(&text, survey->scan, helper->node).cause ||
            !all_lines_match(survey, stub, "helper-line", text))
            return false;
    }
    return helpers.count > 0;
}

/* In the stanza's path, `*` stands for the event. */
static struct entries dispatched_by(struct git_survey *survey, const struct git_hook *hook)
{
    struct str before;
    struct str after;
    if (!str_cut(&before, &after, stanza_get(hook->stub, "dispatch"), '*'))
        return (struct entries){0};
    struct str path = str_format(survey->scan->arena, "%.*s%.*s%.*s", STR_ARG(before),
                                 STR_ARG(hook->event), STR_ARG(after));
    return git_files(survey, hook->folder, path);
}

void git_recognise_stub(struct git_hook *hook, struct git_survey *survey)
{
    struct scan *scan = survey->scan;
    struct str text;
    if (scan_read(&text, scan, hook->file.node).cause)
        return;
    struct stanzas stubs = signatures_of_kind(scan->signatures, "git-stub");
    VEC_EACH (stub, stubs) {
        if (all_lines_match(survey, *stub, "line", text) &&
            signatures_match_key(scan->signatures, *stub, "match", text) &&
            helper_is_stock(survey, *stub, hook->folder)) {
            hook->stub = *stub;
            hook->dispatched = dispatched_by(survey, hook);
            return;
        }
    }
}
