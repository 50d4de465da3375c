#include "parse/markdown.h"

#include <limits.h>

enum {
    SHORTEST_FENCE = 3
};

static struct str from_to(const char *start, const char *end)
{
    return (struct str){start, (size_t)(end - start)};
}

/* The length of the span that starts the text, with its backticks. One that is never closed runs
 * to the end of its line, so that no backtick is searched from twice. */
static size_t span_length(struct str *code, struct str text)
{
    size_t opening = str_span(text, "`");
    size_t at = opening, lines = 0;
    while (at < text.len && (text.ptr[at] != '\n' || ++lines < 2)) {
        size_t closing = str_span(str_skip(text, at), "`");
        if (closing == opening) {
            *code = str_trim(str_slice(text, opening, at));
            return at + closing;
        }
        at += closing ? closing : 1;
    }
    struct str line, rest;
    str_cut(&line, &rest, str_skip(text, opening), '\n');
    *code = str_trim(line);
    return opening + line.len;
}

bool markdown_next_span(struct str *plain, struct str *code, struct str *rest)
{
    if (!rest->len)
        return false;
    *code = S("");
    *plain = str_take_head(rest, str_find_byte(*rest, '`'));
    if (rest->len)
        *rest = str_skip(*rest, span_length(code, *rest));
    return true;
}

bool markdown_next_link(struct str *target, struct str *rest)
{
    *rest = str_skip(*rest, str_find(*rest, S("](")));
    if (!str_take(rest, S("](")))
        return false;
    *target = str_take_head(rest, str_span_until(*rest, ")# \n"));
    return true;
}

/* A line without its indentation and its marks of quotation and of a list item. */
struct line {
    struct str text;
    bool quoted, listed;
};

static struct line take_line(struct str *rest)
{
    struct line line = {0};
    str_next_line(&line.text, rest);
    size_t margin = str_span(line.text, "> \t");
    line.quoted = str_find_byte(str_head(line.text, margin), '>') != STR_NONE;
    line.text = str_trim(str_skip(line.text, margin));
    size_t digits = 0;
    while (char_is_digit(str_at(line.text, digits)))
        digits++;
    line.listed = char_in(str_at(line.text, digits), digits ? ".)" : "-*+") &&
                  char_is_space(str_at(line.text, digits + 1));
    if (line.listed)
        line.text = str_trim(str_skip(line.text, digits + 1));
    return line;
}

/* 0 unless the line opens a block of code. */
static size_t fence_length(struct str line)
{
    size_t length = str_span(line, str_at(line, 0) == '~' ? "~" : "`");
    bool is_span = str_at(line, 0) == '`' && str_find_byte(str_skip(line, length), '`') != STR_NONE;
    return length < SHORTEST_FENCE || is_span ? 0 : length;
}

static bool is_heading(struct str line)
{
    size_t level = str_span(line, "#");
    return level && char_is_space(str_at(line, level));
}

static bool is_blank(struct str line)
{
    return str_span(line, "-=") == line.len;
}

static struct str take_code(struct str *rest, struct str fence)
{
    struct str all = *rest;
    while (rest->len) {
        const char *start = rest->ptr;
        struct line line = take_line(rest);
        if (!line.listed && str_starts(line.text, fence) &&
            fence_length(line.text) == line.text.len)
            return from_to(all.ptr, start);
    }
    return all;
}

static void start_paragraph(struct markdown *markdown, struct line first)
{
    bool continues = (first.listed && markdown->listed) || (first.quoted && markdown->quoted);
    if (!continues)
        markdown->lead_in = markdown->last_sentence;
    markdown->listed = first.listed;
    markdown->quoted = first.quoted;
    markdown->paragraph = first.text;
    for (struct str rest = markdown->rest; rest.len; markdown->rest = rest) {
        struct line line = take_line(&rest);
        if (line.listed || line.quoted != first.quoted || is_blank(line.text) ||
            is_heading(line.text) || fence_length(line.text) || str_at(line.text, 0) == '|')
            break;
        markdown->paragraph = from_to(first.text.ptr, line.text.ptr + line.text.len);
    }
}

static bool ends_sentence(struct str text, size_t at)
{
    char next = str_at(text, at + 1);
    /* People leave the stop out at the end of a line, but the next one starts with a capital. */
    if (text.ptr[at] == '\n')
        return char_lower(next) != next && !char_in(str_at(text, at - 1), ":,");
    bool is_abbreviation = str_at(text, at - 1) == '.' || str_at(text, at - 2) == '.';
    return char_in(text.ptr[at], ".!?") && char_is_space(next) && !is_abbreviation;
}

/* The next byte from an offset on that can end a sentence or start a span, or else the end. */
static size_t next_mark(struct str text, size_t at)
{
    static const bool is_mark[UCHAR_MAX + 1] = {
        ['\n'] = true, ['.'] = true, ['!'] = true, ['?'] = true,
        ['<'] = true,  ['-'] = true, ['`'] = true};
    while (at < text.len && !is_mark[(unsigned char)text.ptr[at]])
        at++;
    return at;
}

static size_t sentence_length(struct str text)
{
    struct str code;
    for (size_t at = 0; (at = next_mark(text, at)) < text.len;) {
        struct str here = str_skip(text, at);
        if (at && str_starts(here, S("<!--")))
            return at;
        if (str_starts(here, S("-->")))
            return at + S("-->").len;
        if (ends_sentence(text, at))
            return at + 1;
        at += text.ptr[at] == '`' ? span_length(&code, here) : 1;
    }
    return text.len;
}

static void take_sentence(struct markdown_piece *piece, struct markdown *markdown)
{
    size_t length = sentence_length(markdown->paragraph);
    struct str text = str_head(markdown->paragraph, length);
    markdown->paragraph = str_trim(str_skip(markdown->paragraph, length));
    markdown->commented |= str_take(&text, S("<!--"));
    bool closes = str_ends(text, S("-->"));
    *piece = (struct markdown_piece){
        .kind = MARKDOWN_SENTENCE,
        .text = str_trim(str_head(text, text.len - (closes ? S("-->").len : 0))),
        .heading = markdown->heading,
        .lead_in = markdown->lead_in,
        .quoted = markdown->quoted,
        .commented = markdown->commented};
    markdown->commented &= !closes;
    markdown->last_sentence = piece->text;
    if (!markdown->listed && !markdown->quoted)
        markdown->lead_in = S("");
}

/* False for a line of running text. */
static bool take_block(struct markdown_piece *piece, struct markdown *markdown, struct line line)
{
    *piece = (struct markdown_piece){.text = line.text,
                                     .heading = markdown->heading,
                                     .lead_in = markdown->last_sentence,
                                     .quoted = line.quoted,
                                     .commented = markdown->commented};
    size_t fence = fence_length(line.text);
    if (fence) {
        piece->kind = MARKDOWN_CODE;
        piece->info = str_trim(str_skip(line.text, fence));
        piece->text = take_code(&markdown->rest, str_head(line.text, fence));
    } else if (is_heading(line.text)) {
        piece->kind = MARKDOWN_HEADING;
        markdown->heading = line.text;
        markdown->last_sentence = S("");
        markdown->listed = markdown->quoted = false;
    } else if (str_at(line.text, 0) == '|') {
        piece->kind = MARKDOWN_TABLE_ROW;
    }
    return piece->kind != MARKDOWN_SENTENCE;
}

bool markdown_next(struct markdown_piece *piece, struct markdown *markdown)
{
    while (!markdown->paragraph.len) {
        if (!markdown->rest.len)
            return false;
        struct line line = take_line(&markdown->rest);
        if (is_blank(line.text))
            continue;
        if (take_block(piece, markdown, line))
            return true;
        start_paragraph(markdown, line);
    }
    take_sentence(piece, markdown);
    return true;
}
