#include "cli/url_target.h"

#include "base/buf.h"
#include "base/escape.h"
#include "cli/console.h"

bool url_target_is(struct str text)
{
    struct str before;
    struct str after;
    if (!char_is_word(str_at(text, 0)) || !str_cut(&before, &after, text, ':') ||
        str_contains(before, S("/")) || str_starts(after, S(":")))
        return false;
    return str_starts(after, S("//")) || str_contains(before, S("@"));
}

/* The name that git would choose, if that is a plain one. */
static struct str folder_for(struct str url)
{
    while (str_ends(url, S("/")))
        url.len--;
    if (str_ends(url, S(".git")))
        url.len -= S(".git").len;
    size_t start = url.len;
    while (start && (char_is_word(url.ptr[start - 1]) || char_in(url.ptr[start - 1], ".-")))
        start--;
    return char_is_word(str_at(url, start)) ? str_skip(url, start) : S("repository");
}

bool url_target_advise(struct arena *arena, struct str target)
{
    if (!url_target_is(target))
        return false;
    struct str folder = folder_for(target);
    struct str url = escape_shell_word(arena, target);
    console_error(arena, S("a scan fetches nothing. To scan every branch at that URL, run:"));
    console_suggest(arena, str_format(arena, "git clone --no-checkout %.*s %.*s", STR_ARG(url),
                                      STR_ARG(folder)));
    console_suggest(arena, str_concat(arena, S("repoguard scan "), folder));
    return true;
}
