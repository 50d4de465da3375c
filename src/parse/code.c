#include "parse/code.h"

#include "base/limits.h"
#include "base/utf8.h"

#include <limits.h>

/* Few scripts are denser, and those let the list of tokens grow. */
enum {
    BYTES_PER_TOKEN = 5
};

/* A bracket or template that is still open. */
struct opening {
    uint32_t token;
    struct str closer;
    bool is_template, raw;
    bool ends_value; /* a `/` after its closer divides */
};

struct lexer {
    struct arena *arena;
    struct code code;
    bool python;
    size_t at, line_start;
    bool starts_line, after_value;
    size_t no_regex_before; /* a search for the end of one has failed up to here */
    struct opening open[LIMIT_CODE_NESTING];
    size_t depth;
};

static struct str rest_of(const struct lexer *lexer)
{
    return str_skip(lexer->code.text, lexer->at);
}

static void emit(struct lexer *lexer, enum code_kind kind, size_t len, bool raw)
{
    bool is_spelled = len && kind != CODE_STRING && kind != CODE_LITERAL && kind != CODE_LINE;
    struct code_token token = {
        .offset = (uint32_t)lexer->at,
        .len = (uint32_t)len,
        .partner = (uint32_t)lexer->code.tokens.count,
        .kind = (uint8_t)kind,
        .initial = (char)(is_spelled ? lexer->code.text.ptr[lexer->at] : '\0'),
        .starts_line = lexer->starts_line,
        .raw = raw,
    };
    VEC_PUSH(lexer->arena, &lexer->code.tokens, token);
    lexer->at += len;
    lexer->starts_line = false;
    lexer->after_value = kind == CODE_NAME || kind == CODE_LITERAL || kind == CODE_STRING;
}

static void begin(struct lexer *lexer, struct opening opening, size_t len)
{
    if (lexer->depth == LIMIT_CODE_NESTING) {
        lexer->code.too_deep = true;
        return;
    }
    opening.token = (uint32_t)lexer->code.tokens.count;
    lexer->open[lexer->depth++] = opening;
    emit(lexer, opening.is_template ? CODE_TEMPLATE : CODE_OPEN, len, false);
}

static void finish(struct lexer *lexer, size_t len)
{
    struct opening opening = lexer->open[--lexer->depth];
    lexer->code.tokens.items[opening.token].partner = (uint32_t)lexer->code.tokens.count;
    emit(lexer, CODE_CLOSE, len, false);
    lexer->after_value = opening.ends_value;
}

/* JavaScript also ends a line, and so a comment, at U+2028 and U+2029. */
static bool at_line_end(const struct lexer *lexer, struct str s)
{
    char c = str_at(s, 0);
    if (c == '\xe2' && !lexer->python)
        return str_starts(s, S("\xe2\x80\xa8")) || str_starts(s, S("\xe2\x80\xa9"));
    return !s.len || c == '\n' || c == '\r';
}

bool code_is_blank(uint32_t c)
{
    if (c < 0x80)
        return c == ' ' || c == '\t' || c == '\v' || c == '\f';
    return c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x202f || c == 0x205f ||
           c == 0x3000;
}

static size_t foreign_blank_length(struct str s)
{
    struct str rest = s;
    uint32_t c = 0;
    utf8_next(&c, &rest);
    bool blank = code_is_blank(c) || c == 0x2028 || c == 0x2029 || c == 0xfeff;
    return blank ? s.len - rest.len : 0;
}

static size_t line_length(const struct lexer *lexer, struct str s)
{
    size_t len = 0;
    /* The first test passes over plain text, since no line ends with a printable byte. */
    while (len < s.len && ((signed char)s.ptr[len] >= ' ' || !at_line_end(lexer, str_skip(s, len))))
        len++;
    return len;
}

/* The length of the comment that starts a text, or 0. */
static size_t comment_length(const struct lexer *lexer, struct str s)
{
    if (lexer->python)
        return str_at(s, 0) == '#' ? line_length(lexer, s) : 0;
    if (str_starts(s, S("//")) || (!lexer->code.tokens.count && str_starts(s, S("#!"))))
        return line_length(lexer, s);
    if (!str_starts(s, S("/*")))
        return 0;
    size_t end = str_find(str_skip(s, 2), S("*/"));
    return end == STR_NONE ? s.len : end + 4;
}

/* Skips a run of spaces, or one other blank, comment or joined line; false if there is none. */
static bool skip_layout(struct lexer *lexer)
{
    struct str s = rest_of(lexer);
    char c = str_at(s, 0);
    size_t len = 0;
    if (c == ' ') {
        while (str_at(s, len) == ' ')
            len++;
    } else if (c == '#' || c == '/') {
        len = comment_length(lexer, s);
    } else if (c == '\\' && char_in(str_at(s, 1), "\r\n")) {
        len = str_starts(s, S("\\\r\n")) ? 3 : 2;
    } else {
        len = (unsigned char)c < 0x80 ? char_is_space(c) : foreign_blank_length(s);
        if (len && at_line_end(lexer, s)) {
            lexer->starts_line = true;
            lexer->line_start = lexer->at + len;
        }
    }
    lexer->at += len;
    return len > 0;
}

/* How far a string's text goes: to its closer, to a placeholder, or to a line end that it may not
 * cross. */
static size_t string_length(const struct lexer *lexer, struct str s, struct opening string)
{
    static const bool may_matter[UCHAR_MAX + 1] = {
        ['\\'] = true, ['\''] = true, ['"'] = true,  ['`'] = true,
        ['{'] = true,  ['$'] = true,  ['\n'] = true, ['\r'] = true,
    };
    bool one_line = string.closer.len == 1 && string.closer.ptr[0] != '`';
    struct str placeholder = lexer->python ? S("{") : S("${");
    for (size_t len = 0; len < s.len; len++) {
        char c = s.ptr[len];
        if (!may_matter[(unsigned char)c])
            continue;
        struct str rest = str_skip(s, len);
        if (c == '\\' && !(lexer->python && str_at(rest, 1) == '{'))
            len += str_starts(rest, S("\\\r\n")) ? 2 : 1;
        else if (string.is_template && lexer->python && str_starts(rest, S("{{")))
            len++;
        else if (str_starts(rest, string.closer) || (one_line && (c == '\n' || c == '\r')) ||
                 (string.is_template && str_starts(rest, placeholder)))
            return len;
    }
    return s.len;
}

static void read_string(struct lexer *lexer, struct str prefix)
{
    struct str s = str_skip(rest_of(lexer), prefix.len);
    bool triple = lexer->python && (str_starts(s, S("'''")) || str_starts(s, S("\"\"\"")));
    struct opening string = {.closer = str_head(s, triple ? 3 : 1), .ends_value = true};
    string.is_template = str_at(s, 0) == '`';
    for (size_t i = 0; i < prefix.len; i++) {
        string.raw |= char_in(prefix.ptr[i], "rR");
        string.is_template |= char_in(prefix.ptr[i], "fFtT");
    }
    if (string.is_template) {
        begin(lexer, string, prefix.len + string.closer.len);
        return;
    }
    lexer->at += prefix.len + string.closer.len;
    emit(lexer, CODE_STRING, string_length(lexer, rest_of(lexer), string), string.raw);
    if (str_starts(rest_of(lexer), string.closer))
        lexer->at += string.closer.len;
}

static void read_template_piece(struct lexer *lexer, struct opening template)
{
    size_t len = string_length(lexer, rest_of(lexer), template);
    if (len)
        emit(lexer, CODE_STRING, len, template.raw);
    struct str s = rest_of(lexer);
    if (char_in(str_at(s, 0), "${"))
        begin(lexer, (struct opening){.closer = S("}")}, lexer->python ? 1 : 2);
    else
        finish(lexer, str_starts(s, template.closer) ? template.closer.len : 0);
}

/* After the `:` of an f-string's placeholder, quotes and `#` are plain text. */
static bool skip_format(struct lexer *lexer)
{
    if (!lexer->python || lexer->depth < 2 || !lexer->open[lexer->depth - 2].is_template)
        return false;
    struct str s = rest_of(lexer);
    bool resumes =
        code_is(&lexer->code, lexer->code.tokens.count - 1, "}") && !char_in(str_at(s, 0), "{}");
    if (str_at(s, 0) != ':' && !(resumes && char_in(str_at(s, 0), "#'\"")))
        return false;
    size_t len = 1;
    while (len < s.len && !char_in(s.ptr[len], "{}\n"))
        len++;
    lexer->at += len;
    return true;
}

static bool previous_among(const struct lexer *lexer, const char *words)
{
    size_t count = lexer->code.tokens.count;
    return code_among(&lexer->code, count - 1, words) &&
           !code_among(&lexer->code, count - 2, ". ?.");
}

static bool follows_value(const struct lexer *lexer)
{
    return lexer->after_value &&
           !previous_among(lexer, "return typeof case in void delete throw else do yield await");
}

static bool continues_word(struct str s)
{
    char c = str_at(s, 0);
    if ((unsigned char)c >= 0x80)
        return !foreign_blank_length(s);
    return c == '$' || (c == '\\' && str_at(s, 1) == 'u');
}

static bool is_string_prefix(struct str word, char next)
{
    return (next == '\'' || next == '"') && word.len <= 2 && char_in(word.ptr[0], "rRbBuUfFtT") &&
           char_in(word.ptr[word.len - 1], "rRbBuUfFtT");
}

static void read_word(struct lexer *lexer)
{
    struct str s = rest_of(lexer);
    size_t len = 1;
    bool raw = char_is_word(str_at(s, 0));
    for (; len < s.len; len++) {
        if (char_is_word(s.ptr[len]))
            continue;
        if (!continues_word(str_skip(s, len)))
            break;
        raw = false;
    }
    if (lexer->python && is_string_prefix(str_head(s, len), str_at(s, len)))
        read_string(lexer, str_head(s, len));
    else
        emit(lexer, char_is_digit(str_at(s, 0)) ? CODE_LITERAL : CODE_NAME, len, raw);
}

static bool read_regex(struct lexer *lexer)
{
    /* `</` closes an element of JSX. */
    if (lexer->python || follows_value(lexer) || lexer->at < lexer->no_regex_before ||
        previous_among(lexer, "<"))
        return false;
    struct str s = rest_of(lexer);
    bool in_class = false;
    size_t len = 1;
    for (; !at_line_end(lexer, str_skip(s, len)); len++) {
        char c = s.ptr[len];
        if (c == '/' && !in_class) {
            while (char_is_letter(str_at(s, len + 1)))
                len++;
            emit(lexer, CODE_LITERAL, len + 1, false);
            return true;
        }
        in_class = c == '[' || (in_class && c != ']');
        len += c == '\\';
    }
    lexer->no_regex_before = lexer->at + len;
    return false;
}

static void read_opener(struct lexer *lexer, char c)
{
    struct opening bracket = {.closer = S("]"), .ends_value = true};
    if (c == '(') {
        bracket.closer = S(")");
        bracket.ends_value = lexer->python || !previous_among(lexer, "if while for with");
    } else if (c == '{') {
        bracket.closer = S("}");
        bracket.ends_value = previous_among(lexer, "= ( [ , ? + - ! || && return");
    }
    begin(lexer, bracket, 1);
}

static size_t operator_length(struct str s)
{
    static const char compounds[][4] = {
        "===", "!==", "...", "||=", "&&=", "?\?=", "=>", "==", "!=", "<=", ">=",
        "&&",  "||",  "??",  "?.",  "++",  "--",   "+=", "-=", ":=", "**", "->",
    };
    char second = str_at(s, 1);
    if (char_is_word(second) || char_is_space(second))
        return 1;
    for (size_t i = 0; i < COUNT_OF(compounds); i++)
        if (compounds[i][1] == second && str_starts(s, str_from(compounds[i])))
            return str_from(compounds[i]).len;
    return 1;
}

static void read_operator(struct lexer *lexer)
{
    struct str symbol = str_head(rest_of(lexer), operator_length(rest_of(lexer)));
    bool postfix = (str_is(symbol, "++") || str_is(symbol, "--") || str_is(symbol, "!")) &&
                   !lexer->starts_line && follows_value(lexer);
    emit(lexer, CODE_OPERATOR, symbol.len, false);
    lexer->after_value = postfix;
}

static void mark_logical_line(struct lexer *lexer)
{
    size_t indentation = lexer->at - lexer->line_start;
    lexer->at = lexer->line_start;
    emit(lexer, CODE_LINE, indentation, false);
}

static void read_token(struct lexer *lexer)
{
    if (lexer->python && lexer->starts_line && !lexer->depth)
        mark_logical_line(lexer);
    char c = str_at(lexer->code.text, lexer->at);
    if (char_is_word(c) || c == '$' || c == '#' || c == '\\' || (unsigned char)c >= 0x80)
        read_word(lexer);
    else if (c == '\'' || c == '"' || (c == '`' && !lexer->python))
        read_string(lexer, S(""));
    else if (c == '(' || c == '[' || c == '{')
        read_opener(lexer, c);
    else if (lexer->depth && c == lexer->open[lexer->depth - 1].closer.ptr[0])
        finish(lexer, 1);
    else if (c != '/' || !read_regex(lexer))
        read_operator(lexer);
}

struct code code_tokenize(struct arena *arena, struct str text, enum code_syntax syntax)
{
    size_t start = text.len - utf8_skip_bom(text).len;
    struct lexer lexer = {
        .arena = arena,
        .code = {.text = text, .syntax = syntax},
        .python = syntax == SYNTAX_PYTHON,
        .at = start,
        .line_start = start,
        .starts_line = true,
    };
    size_t expected = text.len / BYTES_PER_TOKEN + 1;
    lexer.code.tokens.capacity = expected < LIMIT_CODE_TOKENS ? expected : LIMIT_CODE_TOKENS;
    lexer.code.tokens.items =
        arena_alloc(arena, lexer.code.tokens.capacity, sizeof(struct code_token));
    while (lexer.at < text.len && !lexer.code.too_deep && !lexer.code.too_long) {
        if (lexer.depth && lexer.open[lexer.depth - 1].is_template)
            read_template_piece(&lexer, lexer.open[lexer.depth - 1]);
        else if (!skip_format(&lexer) && !skip_layout(&lexer))
            read_token(&lexer);
        lexer.code.too_long = lexer.code.tokens.count > LIMIT_CODE_TOKENS;
    }
    while (lexer.depth)
        finish(&lexer, 0);
    return lexer.code;
}
