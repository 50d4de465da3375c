#include "parse/powershell.h"

void powershell_skip(struct str *rest, bool lines)
{
    for (;;) {
        char c = str_at(*rest, 0);
        if (str_take(rest, S("<#"))) {
            str_take_head(rest, str_find(*rest, S("#>")));
            str_take_head(rest, 2);
        } else if (c == '#') {
            str_take_head(rest, str_span_until(*rest, "\r\n"));
        } else if (char_is_space(c) && (lines || !char_in(c, "\r\n"))) {
            str_take_head(rest, 1);
        } else if (!str_take(rest, S("`\n")) && !str_take(rest, S("`\r\n"))) {
            return;
        }
    }
}

struct str powershell_take_variable(struct str *rest)
{
    struct str name, start = *rest;
    if (str_take(rest, S("{"))) {
        str_cut(&name, rest, *rest, '}');
        return name;
    }
    str_take_name(rest, "");
    if (str_at(*rest, 0) == ':' && char_is_word(str_at(*rest, 1))) {
        str_take_head(rest, 1);
        str_take_name(rest, "");
    }
    return str_head(start, start.len - rest->len);
}

struct str powershell_take_type(struct str *rest)
{
    size_t length = 1;
    for (size_t depth = 1; depth && length < rest->len && rest->ptr[length] != '\n'; length++)
        depth = depth + (rest->ptr[length] == '[') - (rest->ptr[length] == ']');
    return str_slice(str_take_head(rest, length), 1, length - 1);
}

struct str powershell_take_quote(struct str *rest)
{
    if (str_take(rest, S("@'")))
        return S("\n'@");
    if (str_take(rest, S("@\"")))
        return S("\n\"@");
    return str_take_head(rest, char_in(str_at(*rest, 0), "'\""));
}
