/* JavaScript, TypeScript and Python as tokens: enough to tell code from comments, strings and
 * regular expressions. Any bytes give a result, in linear time. */
#ifndef REPOGUARD_PARSE_CODE_H
#define REPOGUARD_PARSE_CODE_H

#include "base/str.h"

enum code_syntax {
    SYNTAX_JAVASCRIPT,
    SYNTAX_PYTHON,
};

enum code_kind {
    CODE_END, /* stands past the last token */
    CODE_NAME,
    CODE_LITERAL, /* a number or a regular expression */
    CODE_STRING,  /* its text leaves out the quotes */
    CODE_OPERATOR,
    CODE_OPEN,
    CODE_CLOSE,
    /* Opens a template or f-string. Strings and bracketed expressions follow, up to its partner. */
    CODE_TEMPLATE,
    CODE_LINE, /* starts a logical line of Python; its text is the indentation */
};

struct code_token {
    uint32_t offset, len;
    uint32_t partner; /* the index of the token that closes this one, or its own */
    uint8_t kind;     /* an enum code_kind */
    char initial;     /* the first byte of a name, operator or bracket; else NUL */
    bool starts_line;
    bool raw; /* it means what it says: a raw string, or a name of plain letters and digits */
};

struct code {
    struct str text;
    enum code_syntax syntax;
    VEC(struct code_token) tokens;
    /* The tokens stop where LIMIT_CODE_NESTING or LIMIT_CODE_TOKENS was passed. */
    bool too_deep, too_long;
};

/* Brackets always pair: one left open is closed at the end, and a stray closer is an operator. */
struct code code_tokenize(struct arena *arena, struct str text, enum code_syntax syntax);

/* Whether JavaScript skips a character that takes room within a line. The shells and Python skip
 * no others. */
bool code_is_blank(uint32_t c);

/* What follows is asked many times of every token. Inline, most answers cost one comparison. */

static inline struct code_token code_at(const struct code *code, size_t index)
{
    if (index < code->tokens.count)
        return code->tokens.items[index];
    return (struct code_token){.offset = (uint32_t)code->text.len, .partner = (uint32_t)index};
}

static inline struct str code_text(const struct code *code, size_t index)
{
    struct code_token token = code_at(code, index);
    return str_head(str_skip(code->text, token.offset), token.len);
}

/* The index after a token, and after all that it encloses. */
static inline size_t code_after(const struct code *code, size_t index)
{
    return (size_t)code_at(code, index).partner + 1;
}

/* Whether a token is this name, operator or bracket. A string never is. */
static inline bool code_is(const struct code *code, size_t index, const char *text)
{
    struct code_token token = code_at(code, index);
    return token.initial == *text && token.len == strlen(text) &&
           memcmp(code->text.ptr + token.offset, text, strlen(text)) == 0;
}

/* For code_among. Of a literal list, the compiler leaves one comparison for each word. */
__attribute__((always_inline)) static inline bool code_may_start_word(char c, const char *words)
{
    if (!__builtin_constant_p(strlen(words)))
        return true;
    bool starts = false;
#pragma GCC unroll 64
    for (size_t i = 0; i < strlen(words); i++)
        starts |= (!i || words[i - 1] == ' ') && words[i] == c;
    return starts;
}

bool code_search_words(const struct code *code, size_t index, const char *words);

/* As code_is, for any word of a list such as "let const". */
__attribute__((always_inline)) static inline bool code_among(const struct code *code, size_t index,
                                                             const char *words)
{
    char initial = code_at(code, index).initial;
    return initial && code_may_start_word(initial, words) && code_search_words(code, index, words);
}

/* What a string or a name means, with its escapes decoded. */
struct str code_value(struct arena *arena, const struct code *code, size_t index);

#endif
