#include "risk/shell/value.h"

/* A placeholder is ${_rgXX_NAME}, where XX is its origins in hexadecimal. */
#define NAME_PREFIX "_rg"
#define OPENER "${" NAME_PREFIX

struct str value_placeholder(struct arena *arena, unsigned origins, struct str name)
{
    static const char digits[] = "0123456789abcdef";
    struct buf placeholder = {.arena = arena};
    buf_add(&placeholder, S(OPENER));
    buf_add_byte(&placeholder, digits[origins / 16 % 16]);
    buf_add_byte(&placeholder, digits[origins % 16]);
    buf_add_byte(&placeholder, '_');
    buf_add(&placeholder, name);
    buf_add_byte(&placeholder, '}');
    return buf_str(&placeholder);
}

bool value_is_placeholder_name(struct str name)
{
    return str_take(&name, S(NAME_PREFIX)) && char_hex_value(str_at(name, 0)) >= 0 &&
           char_hex_value(str_at(name, 1)) >= 0 && str_at(name, 2) == '_';
}

struct str value_leading_placeholder(struct str value)
{
    if (!str_starts(value, S("${")) || !value_is_placeholder_name(str_skip(value, 2)))
        return S("");
    size_t end = 2;
    while (char_is_word(str_at(value, end)))
        end++;
    return str_head(value, str_at(value, end) == '}' ? end + 1 : 0);
}

bool value_next_placeholder(struct str *known, struct str *placeholder, struct str *rest)
{
    for (size_t at = 0, found; (found = str_find(str_skip(*rest, at), S(OPENER))) != STR_NONE;
         at++) {
        at += found;
        *placeholder = value_leading_placeholder(str_skip(*rest, at));
        if (placeholder->len) {
            *known = str_head(*rest, at);
            *rest = str_skip(*rest, at + placeholder->len);
            return true;
        }
    }
    return false;
}

bool value_is_known(struct str value)
{
    struct str known, placeholder;
    return !value_next_placeholder(&known, &placeholder, &value);
}

unsigned value_origins(struct str value)
{
    unsigned origins = 0;
    for (struct str known, placeholder; value_next_placeholder(&known, &placeholder, &value);) {
        struct str digits = str_skip(placeholder, S(OPENER).len);
        origins |= (unsigned)(char_hex_value(digits.ptr[0]) * 16 + char_hex_value(digits.ptr[1]));
    }
    return origins;
}

void value_add_relative(struct buf *out, struct str value, struct str folder)
{
    str_take(&folder, S(VALUE_ROOT));
    for (size_t at; (at = str_find(value, S(VALUE_ROOT))) != STR_NONE;) {
        buf_add(out, str_head(value, at));
        buf_add_byte(out, '.');
        for (size_t i = 0; i < folder.len; i++)
            buf_add(out, folder.ptr[i] == '/' ? S("/..") : S(""));
        value = str_skip(value, at + S(VALUE_ROOT).len);
    }
    buf_add(out, value);
}

struct str value_respell(struct arena *arena, struct str value, bool for_people)
{
    struct buf out = {.arena = arena};
    for (struct str known, placeholder; value_next_placeholder(&known, &placeholder, &value);) {
        struct str name = str_slice(placeholder, S(OPENER "XX_").len, placeholder.len - 1);
        buf_add(&out, known);
        if (name.len && !char_is_digit(name.ptr[0]) &&
            !(value_origins(placeholder) & ~(unsigned)FROM_TOKEN))
            buf_format(&out, "$%.*s", STR_ARG(name));
        else
            buf_add(&out, for_people ? S("...") : placeholder);
    }
    buf_add(&out, value);
    return buf_str(&out);
}
