#include "parse/yaml_scalar.h"

#include "base/buf.h"
#include "parse/base64.h"

static bool take_digits(struct str *rest)
{
    return str_take_head(rest, str_span(*rest, "0123456789")).len > 0;
}

static bool take_one_of(struct str *rest, const char *set)
{
    bool found = char_in(str_at(*rest, 0), set);
    *rest = str_skip(*rest, found);
    return found;
}

static bool is_decimal_number(struct str text)
{
    take_one_of(&text, "+-");
    bool whole = take_digits(&text);
    bool fraction = take_one_of(&text, ".") && take_digits(&text);
    if (take_one_of(&text, "eE")) {
        take_one_of(&text, "+-");
        if (!take_digits(&text))
            return false;
    }
    return (whole || fraction) && !text.len;
}

static enum doc_kind kind_of_spelling(struct str text)
{
    if (!text.len || str_is(text, "~"))
        return DOC_NULL;
    if (!char_is_letter(text.ptr[0]))
        return is_decimal_number(text) ? DOC_NUMBER : DOC_STRING;
    if (text.len > S("false").len)
        return DOC_STRING;
    if (str_has_word(S("null Null NULL"), text))
        return DOC_NULL;
    return str_has_word(S("true True TRUE false False FALSE"), text) ? DOC_BOOL : DOC_STRING;
}

/* Go's and Ruby's parsers give !!binary to their callers as an ordinary string. Ruby's passes over
 * bytes outside the alphabet. */
static struct str decoded_binary(struct arena *arena, struct str text)
{
    struct buf digits = {.arena = arena};
    for (size_t i = 0; i < text.len; i++)
        if ((char_is_word(text.ptr[i]) && text.ptr[i] != '_') || char_in(text.ptr[i], "+/="))
            buf_add_byte(&digits, text.ptr[i]);
    struct str plain;
    return base64_read(&plain, arena, buf_str(&digits)) ? plain : text;
}

void yaml_scalar_resolve(struct doc *scalar, struct arena *arena, bool is_plain)
{
    struct str type = scalar->tag;
    str_take(&type, S("tag:yaml.org,2002:"));
    if (str_is(type, "binary") || str_is(type, "!binary")) {
        scalar->text = decoded_binary(arena, scalar->text);
        scalar->spans_lines = false;
    } else if (type.len ? str_has_word(S("null bool int float"), type) : is_plain) {
        scalar->kind = kind_of_spelling(scalar->text);
    }
    if (scalar->kind == DOC_BOOL)
        scalar->text = str_lower(arena, scalar->text);
    if (scalar->kind == DOC_NULL)
        scalar->text = S("");
}
