#include "surfaces/projects/process_calls.h"

struct reader {
    const struct match *match;
    struct handoff *handoff;
    struct str rest;
    struct locator locator;
    uint32_t first_line;

    /* Of the statement so far. */
    struct strs literals;
    size_t call_offset;
    size_t open_brackets;
    bool calls, takes_line, continues;
};

static bool is_listed(const struct reader *reader, const char *list, struct str word)
{
    return signatures_listed(reader->match->scan->signatures, list, word);
}

static void skip_to(struct reader *reader, struct str end)
{
    reader->rest = str_skip(reader->rest, str_find(reader->rest, end));
}

static void skip_block_comment(struct reader *reader)
{
    skip_to(reader, S("*/"));
    str_take(&reader->rest, S("*/"));
}

/* A string in single quotes or double quotes ends with its line at the latest, so that a quote in
 * one of Groovy's /patterns/ hides no more than that. */
static void read_literal(struct reader *reader)
{
    struct buf text = {.arena = reader->match->scan->arena};
    struct str *rest = &reader->rest;
    bool is_long = str_starts(*rest, S("'''")) || str_starts(*rest, S("\"\"\""));
    struct str quote = str_head(*rest, is_long ? 3 : 1);
    str_take(rest, quote);
    while (rest->len && (is_long || rest->ptr[0] != '\n') && !str_take(rest, quote)) {
        if (rest->ptr[0] == '\\' && char_in(str_at(*rest, 1), "\\'\"$"))
            str_take(rest, S("\\"));
        buf_add_byte(&text, rest->ptr[0]);
        *rest = str_skip(*rest, 1);
    }
    VEC_PUSH(text.arena, &reader->literals, buf_str(&text));
    reader->continues = false;
}

static void read_word(struct reader *reader)
{
    struct str word = str_take_name(&reader->rest, "");
    reader->continues = false;
    if (reader->calls || !is_listed(reader, "process-calls", word))
        return;
    reader->calls = true;
    reader->takes_line = is_listed(reader, "process-calls-with-a-line", word);
    reader->call_offset = reader->locator.text.len - reader->rest.len;
}

static void end_statement(struct reader *reader)
{
    struct arena *arena = reader->match->scan->arena;
    if (reader->calls && reader->literals.count && match_affords_value(reader->match)) {
        struct doc place = {.position = locator_at(&reader->locator, reader->call_offset)};
        place.position.line += reader->first_line - 1;
        struct match call = *reader->match;
        call.value = &place;
        match_launch_command(&call, reader->handoff,
                             reader->takes_line || reader->literals.count == 1
                                 ? strs_join(arena, reader->literals, S(" "))
                                 : launch_command_line(arena, reader->literals));
    }
    reader->literals.count = 0;
    reader->open_brackets = 0;
    reader->calls = false;
}

/* Gradle also takes a program and its arguments in two statements. */
static bool arguments_follow(struct reader *reader)
{
    if (!reader->calls)
        return false;
    while (char_is_space(str_at(reader->rest, 0)))
        reader->rest = str_skip(reader->rest, 1);
    struct str ahead = reader->rest;
    return is_listed(reader, "process-arguments", str_take_name(&ahead, ""));
}

static void read_mark(struct reader *reader)
{
    char mark = reader->rest.ptr[0];
    reader->rest = str_skip(reader->rest, 1);
    reader->open_brackets += char_in(mark, "([");
    reader->open_brackets -= reader->open_brackets && char_in(mark, ")]");
    bool ends = mark == ';' || (mark == '\n' && !reader->continues && !reader->open_brackets);
    if (ends ? !arguments_follow(reader) : char_in(mark, "{}") && !reader->open_brackets)
        end_statement(reader);
    if (!char_is_space(mark))
        reader->continues = mark == ',';
}

void process_calls_launch(const struct match *match, struct handoff *handoff, struct str code,
                          uint32_t first_line)
{
    struct reader reader = {.match = match,
                            .handoff = handoff,
                            .rest = code,
                            .locator = {.text = code},
                            .first_line = first_line};
    while (reader.rest.len) {
        char first = reader.rest.ptr[0];
        if (char_is_word(first))
            read_word(&reader);
        else if (first == ' ' || first == '\t')
            reader.rest = str_skip(reader.rest, 1);
        else if (first == '"' || first == '\'')
            read_literal(&reader);
        else if (str_take(&reader.rest, S("//")))
            skip_to(&reader, S("\n"));
        else if (str_take(&reader.rest, S("/*")))
            skip_block_comment(&reader);
        else
            read_mark(&reader);
    }
    end_statement(&reader);
}
