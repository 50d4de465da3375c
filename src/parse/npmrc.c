#include "parse/npmrc.h"

#include "parse/draft.h"
#include "parse/jsonc.h"

/* What is quoted is tried as JSON. JavaScript makes a string of a list by joining its elements. */
static struct str decode_quoted(struct arena *arena, struct str text)
{
    if (text.ptr[0] == '\'')
        text = str_slice(text, 1, text.len - 1);
    struct parsed json = json_parse_strict(arena, text);
    if (json.problem.cause || !json.roots.count)
        return text;
    struct strs texts = {0};
    doc_add_texts(&texts, arena, json.roots.items[0]);
    return texts.count ? strs_join(arena, texts, S(",")) : text;
}

static struct str decode(struct arena *arena, struct str text)
{
    text = draft_trim(text);
    if (text.len > 1 && char_in(text.ptr[0], "\"'") && str_ends(text, str_head(text, 1)))
        return decode_quoted(arena, text);
    struct buf out = {.arena = arena};
    for (size_t i = 0; i < text.len && !char_in(text.ptr[i], ";#"); i++) {
        if (text.ptr[i] == '\\' && char_in(str_at(text, i + 1), "\\;#"))
            i++;
        buf_add_byte(&out, text.ptr[i]);
    }
    return draft_trim(buf_str(&out));
}

static void add_setting(struct draft *draft, struct doc *section, struct str line)
{
    struct str key;
    struct str value;
    value = str_cut(&key, &value, line, '=') ? decode(draft->arena, value) : S("true");
    key = decode(draft->arena, key);
    if (str_ends(key, S("[]")))
        key = str_head(key, key.len - 2);
    draft_add(draft, section, key, draft_position(draft, line),
              str_is(value, "true") || str_is(value, "false") ? DOC_BOOL : DOC_STRING, value);
}

struct parsed npmrc_parse(struct arena *arena, struct str text)
{
    struct draft draft = draft_start(arena, text, DOC_MAP);
    struct doc *section = draft.root;
    for (struct str raw; str_next_any_line(&raw, &draft.rest);) {
        struct str line = draft_trim(raw);
        if (!line.len || char_in(line.ptr[0], ";#"))
            continue;
        /* Behind a blank or a byte order mark, a header is only a key. */
        bool indented =
            raw.ptr[0] != '[' || (raw.ptr == draft.locator.text.ptr && raw.ptr != text.ptr);
        if (!indented && str_find_byte(line, ']') == line.len - 1)
            section = draft_add(&draft, draft.root, decode(arena, str_slice(line, 1, line.len - 1)),
                                draft_position(&draft, line), DOC_MAP, S(""));
        else
            add_setting(&draft, section, line);
    }
    return draft_finish(&draft);
}
