#include "parse/dotenv.h"

#include "parse/draft.h"

/* Leaves *line at the value. The name is empty if the line assigns nothing. */
static struct str take_name(struct str *line)
{
    struct str rest = draft_trim(*line);
    struct str exported = draft_trim(str_skip(rest, S("export").len));
    if (str_starts(rest, S("export")) && S("export").len + exported.len < rest.len)
        rest = exported;
    size_t separator = str_span_until(rest, "=:#");
    if (!char_in(str_at(rest, separator), "=:"))
        return S("");
    struct str name = draft_trim(str_head(rest, separator));
    if (name.len > 2 && name.ptr[0] == '\'' && str_ends(name, S("'")))
        name = str_slice(name, 1, name.len - 1);
    *line = draft_trim(str_skip(rest, separator + 1));
    return str_span_until(name, " \t") == name.len ? name : S("");
}

static void add_escape(struct buf *out, char letter, char quote)
{
    size_t known = quote == '"' ? str_find_byte(S("nrt"), letter) : STR_NONE;
    if (known != STR_NONE) {
        buf_add_byte(out, "\n\r\t"[known]);
        return;
    }
    if (letter != quote && letter != '\\')
        buf_add_byte(out, '\\');
    buf_add_byte(out, letter);
}

/* The text runs from the opening quote to the end of the file. The search ends at the next value
 * with the same quote, if not before, so all of them together take linear time. */
static bool unquote(struct buf *out, struct str text)
{
    char quote = text.ptr[0];
    for (size_t i = 1; i < text.len; i++) {
        if (text.ptr[i] == quote) {
            struct str after = str_skip(text, i + 1);
            return !draft_trim(str_head(after, str_span_until(after, "#\r\n"))).len;
        }
        if (text.ptr[i] == '\\')
            add_escape(out, str_at(text, ++i), quote);
        else if (text.ptr[i] != '\r' || str_at(text, i + 1) != '\n')
            buf_add_byte(out, text.ptr[i]);
    }
    return false;
}

static void add_variable(struct draft *draft, struct str name, struct str value)
{
    struct position position = draft_position(draft, name);
    struct str text = draft->locator.text;
    struct buf quoted = {.arena = draft->arena};
    if (char_in(str_at(value, 0), "\"'`") &&
        unquote(&quoted, str_skip(text, (size_t)(value.ptr - text.ptr)))) {
        draft_add(draft, draft->root, name, position, DOC_STRING, buf_str(&quoted));
        return;
    }
    struct str cut = draft_trim(str_head(value, str_span_until(value, "#")));
    struct str whole = draft_before_comment(value);
    draft_add(draft, draft->root, name, position, DOC_STRING, cut);
    if (whole.len > cut.len)
        draft_add(draft, draft->root, name, position, DOC_STRING, whole);
}

struct parsed dotenv_parse(struct arena *arena, struct str text)
{
    struct draft draft = draft_start(arena, text, DOC_MAP);
    for (struct str line; str_next_any_line(&line, &draft.rest);) {
        struct str name = take_name(&line);
        if (name.len)
            add_variable(&draft, name, line);
    }
    return draft_finish(&draft);
}
