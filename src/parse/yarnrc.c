#include "parse/yarnrc.h"

#include "parse/draft.h"
#include "parse/jsonc.h"

/* Yarn decodes a quoted word as JSON. */
static struct str take_quoted(struct arena *arena, struct str *line)
{
    size_t end = 1;
    while (end < line->len && line->ptr[end] != '"')
        end += line->ptr[end] == '\\' ? 2 : 1;
    struct parsed word = jsonc_parse(arena, str_take_head(line, end + 1));
    return word.roots.count ? doc_text(word.roots.items[0]) : S("");
}

static struct str take_word(struct arena *arena, struct str *line, const char *ends)
{
    *line = str_trim(*line);
    if (str_starts(*line, S("\"")))
        return take_quoted(arena, line);
    return str_take_head(line, str_span_until(*line, ends));
}

static void read_line(struct draft *draft, struct str line)
{
    struct str rest = line;
    struct str key = take_word(draft->arena, &rest, " \t:#");
    if (!key.len)
        return;
    rest = str_trim(rest);
    str_take(&rest, S(":"));
    draft_add(draft, draft->root, key, draft_position(draft, line), DOC_STRING,
              take_word(draft->arena, &rest, " \t"));
}

struct parsed yarnrc_parse(struct arena *arena, struct str text)
{
    struct draft draft = draft_start(arena, text, DOC_MAP);
    for (struct str line; str_next_any_line(&line, &draft.rest);)
        read_line(&draft, line);
    return draft_finish(&draft);
}
