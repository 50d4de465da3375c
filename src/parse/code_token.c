/* Looking at the tokens of parse/code.h. */
#include "base/utf8.h"
#include "parse/code.h"
#include "parse/python_name.h"

#include <string.h>

/* Whether a list of words goes on with this one, and no more. */
static bool starts_with_word(const char *words, struct str word)
{
    size_t len = 0;
    while (len < word.len && words[len] && words[len] == word.ptr[len])
        len++;
    return len == word.len && (words[len] == ' ' || !words[len]);
}

bool code_search_words(const struct code *code, size_t index, const char *words)
{
    char initial = code_at(code, index).initial;
    for (const char *word = strchr(words, initial); word; word = strchr(word + 1, initial))
        if ((word == words || word[-1] == ' ') && starts_with_word(word, code_text(code, index)))
            return true;
    return false;
}

static uint32_t take_digits(struct str *rest, int base, size_t most)
{
    uint32_t number = 0;
    for (; most; most--) {
        int digit = char_hex_value(str_at(*rest, 0));
        if (digit < 0 || digit >= base)
            break;
        number = number * (uint32_t)base + (uint32_t)digit;
        *rest = str_skip(*rest, 1);
    }
    return number;
}

/* *rest starts after the backslash. */
static void take_escape(struct buf *out, struct str *rest, enum code_syntax syntax)
{
    static const char letters[] = "nrtbfv", controls[] = "\n\r\t\b\f\v";
    char c = str_at(*rest, 0);
    if (c >= '0' && c <= '7') {
        utf8_add(out, take_digits(rest, 8, 3));
    } else if (str_take(rest, S("u{"))) {
        utf8_add(out, take_digits(rest, 16, SIZE_MAX));
        str_take(rest, S("}"));
    } else if (c == 'x' || c == 'u' || (c == 'U' && syntax == SYNTAX_PYTHON)) {
        *rest = str_skip(*rest, 1);
        utf8_add(out, take_digits(rest, 16, c == 'x' ? 2 : c == 'u' ? 4 : 8));
    } else if (char_in(c, letters)) {
        buf_add_byte(out, controls[strchr(letters, c) - letters]);
        *rest = str_skip(*rest, 1);
    } else if (!str_take(rest, S("\r\n")) && !str_take(rest, S("\n"))) {
        if (syntax == SYNTAX_PYTHON && !char_in(c, "\\'\""))
            buf_add_byte(out, '\\');
        buf_add(out, str_head(*rest, 1));
        *rest = str_skip(*rest, 1);
    }
}

struct str code_value(struct arena *arena, const struct code *code, size_t index)
{
    struct str rest = code_text(code, index);
    if (code_at(code, index).raw)
        return rest;
    if (code->syntax == SYNTAX_PYTHON && code_at(code, index).kind == CODE_NAME)
        return python_name_normalise(arena, rest);
    if (str_find_byte(rest, '\\') == STR_NONE)
        return rest;

    struct buf out = {.arena = arena};
    struct str plain;
    while (str_cut(&plain, &rest, rest, '\\')) {
        buf_add(&out, plain);
        take_escape(&out, &rest, code->syntax);
    }
    buf_add(&out, plain);
    return buf_str(&out);
}
