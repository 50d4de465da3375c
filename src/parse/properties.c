#include "parse/properties.h"

#include "base/utf8.h"
#include "parse/draft.h"

static struct str skip_blanks(struct str s)
{
    return str_skip(s, str_span(s, " \t\f"));
}

static bool is_continued(struct str line)
{
    size_t backslashes = 0;
    while (backslashes < line.len && line.ptr[line.len - 1 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2 == 1;
}

static struct str join_continued(struct draft *draft, struct str line)
{
    struct buf joined = {.arena = draft->arena};
    while (is_continued(line)) {
        buf_add(&joined, str_head(line, line.len - 1));
        line = str_next_any_line(&line, &draft->rest) ? skip_blanks(line) : S("");
    }
    buf_add(&joined, line);
    return buf_str(&joined);
}

/* Decodes *rest up to the first byte of `stops` that is not escaped. */
static struct str take_decoded(struct arena *arena, struct str *rest, const char *stops)
{
    struct buf out = {.arena = arena};
    while (rest->len && !char_in(rest->ptr[0], stops)) {
        bool escaped = str_take(rest, S("\\"));
        char byte = str_at(*rest, 0);
        *rest = str_skip(*rest, 1);
        uint32_t character;
        if (escaped && byte == 'u' && draft_take_hex(&character, rest, 4))
            utf8_add(&out, character);
        else if (escaped && char_in(byte, "tnrf"))
            buf_add_byte(&out, "\t\n\r\f"[str_find_byte(S("tnrf"), byte)]);
        else
            buf_add_byte(&out, byte);
    }
    return buf_str(&out);
}

static void add_property(struct draft *draft, struct str line)
{
    struct position position = draft_position(draft, line);
    struct str rest = join_continued(draft, line);
    struct str key = take_decoded(draft->arena, &rest, "=: \t\f");
    rest = skip_blanks(rest);
    if (char_in(str_at(rest, 0), "=:"))
        rest = skip_blanks(str_skip(rest, 1));
    draft_add(draft, draft->root, key, position, DOC_STRING, take_decoded(draft->arena, &rest, ""));
}

struct parsed properties_parse(struct arena *arena, struct str text)
{
    struct draft draft = draft_start(arena, text, DOC_MAP);
    for (struct str line; str_next_any_line(&line, &draft.rest);) {
        line = skip_blanks(line);
        if (line.len && !char_in(line.ptr[0], "#!"))
            add_property(&draft, line);
    }
    return draft_finish(&draft);
}
