#include "parse/sections.h"

#include "parse/draft.h"

struct reader {
    struct draft draft;
    bool mercurial;
    struct doc *section;
    struct doc *open_value; /* which the next line may continue */
    struct buf open_text;
    size_t open_indent;
};

static void open_section(struct reader *reader, struct str name, struct str line)
{
    struct draft *draft = &reader->draft;
    reader->section =
        draft_add(draft, draft->root, name, draft_position(draft, line), DOC_MAP, S(""));
}

static void open_value(struct reader *reader, struct str line, size_t indent)
{
    struct draft *draft = &reader->draft;
    size_t separator = str_span_until(line, reader->mercurial ? "=" : "=:");
    struct str key = draft_trim(str_head(line, separator));
    struct str value = draft_trim(str_skip(line, separator + 1));
    if (!reader->section)
        open_section(reader, S(""), line);
    reader->open_value =
        draft_add(draft, reader->section, reader->mercurial ? key : str_lower(draft->arena, key),
                  draft_position(draft, line), DOC_STRING, value);
    reader->open_text = (struct buf){.arena = draft->arena};
    reader->open_indent = indent;
}

static void continue_value(struct reader *reader, struct str line)
{
    if (!reader->open_text.len)
        buf_add(&reader->open_text, reader->open_value->text);
    buf_add_byte(&reader->open_text, '\n');
    buf_add(&reader->open_text, line);
    reader->open_value->text = buf_str(&reader->open_text);
    reader->open_value->spans_lines = true;
}

static void read_statement(struct reader *reader, struct str line, size_t indent)
{
    struct draft *draft = &reader->draft;
    size_t bracket = str_find_byte(line, ']');
    struct str path = line;
    reader->open_value = NULL;
    if (line.ptr[0] == '[' && bracket != STR_NONE)
        open_section(reader, str_slice(line, 1, bracket), line);
    else if (reader->mercurial && str_take(&path, S("%include")))
        draft_add(draft, draft->root, S("%include"), draft_position(draft, line), DOC_STRING,
                  draft_trim(path));
    else if (!reader->mercurial || !str_starts(line, S("%unset")))
        open_value(reader, line, indent);
}

static void read_line(struct reader *reader, struct str raw)
{
    struct str line = draft_trim(raw);
    if (!line.len) {
        if (reader->mercurial)
            reader->open_value = NULL;
        return;
    }
    size_t indent = (size_t)(line.ptr - raw.ptr);
    bool is_comment = char_in(line.ptr[0], "#;");
    bool continues = reader->open_value && indent > reader->open_indent;
    if (continues && (!is_comment || reader->mercurial))
        continue_value(reader, line);
    else if (!is_comment)
        read_statement(reader, line, indent);
}

static struct parsed read_sections(struct arena *arena, struct str text, bool mercurial)
{
    struct reader reader = {.draft = draft_start(arena, text, DOC_MAP), .mercurial = mercurial};
    for (struct str line; str_next_any_line(&line, &reader.draft.rest);)
        read_line(&reader, line);
    return draft_finish(&reader.draft);
}

struct parsed configparser_parse(struct arena *arena, struct str text)
{
    return read_sections(arena, text, false);
}

struct parsed hgrc_parse(struct arena *arena, struct str text)
{
    return read_sections(arena, text, true);
}
