#include "base/glob.h"
#include "base/limits.h"
#include "parse/dockerfile.h"

static struct str expand_until(const struct dockerfile_expander *expander, struct str *rest,
                               const char *stops, size_t depth);

bool dockerfile_spend(const struct dockerfile_expander *expander, size_t bytes)
{
    *expander->budget -= bytes < *expander->budget ? bytes : *expander->budget;
    return *expander->budget > 0;
}

/* ${NAME#pattern} and ${NAME%pattern}; a doubled sign removes the longest match. */
static struct str without_end(const struct dockerfile_expander *expander, struct str value,
                              struct str signs, struct str pattern)
{
    bool at_start = signs.ptr[0] == '#';
    for (size_t i = 0; i <= value.len && dockerfile_spend(expander, value.len * (pattern.len + 1));
         i++) {
        size_t length = signs.len > 1 ? value.len - i : i;
        size_t cut = at_start ? length : value.len - length;
        if (glob_match(pattern, at_start ? str_head(value, cut) : str_skip(value, cut)))
            return at_start ? str_skip(value, cut) : str_head(value, cut);
    }
    return value;
}

/* ${NAME/old/new}, for an `old` without wildcards; a doubled sign replaces each. */
static struct str replaced(const struct dockerfile_expander *expander, struct str value,
                           struct str signs, struct str old, struct str new)
{
    struct buf out = {.arena = expander->arena};
    for (size_t at; old.len && (at = str_find(value, old)) != STR_NONE;) {
        buf_add(&out, str_head(value, at));
        buf_add(&out, new);
        value = str_skip(value, at + old.len);
        if (signs.len == 1 || !dockerfile_spend(expander, new.len))
            break;
    }
    buf_add(&out, value);
    return buf_str(&out);
}

/* What follows `${`. */
static struct str take_braced(const struct dockerfile_expander *expander, struct str *rest,
                              size_t depth)
{
    const struct str *set = expander->variable(expander->payload, str_take_name(rest, ""));
    struct str value = set ? *set : S("");
    bool present = str_take(rest, S(":")) ? value.len > 0 : set != NULL;
    char sign = str_at(*rest, 0);
    struct str signs =
        str_take_head(rest, char_in(sign, "#%/") && str_at(*rest, 1) == sign ? 2 : 1);
    if (sign == '}')
        return value;
    struct str operand = expand_until(expander, rest, sign == '/' ? "/}" : "}", depth + 1);
    struct str new = str_take(rest, S("/")) ? expand_until(expander, rest, "}", depth + 1) : S("");
    str_take(rest, S("}"));
    if (sign == '-')
        return present ? value : operand;
    if (sign == '+')
        return present ? operand : S("");
    if (sign == '/')
        return replaced(expander, value, signs, operand, new);
    return char_in(sign, "#%") ? without_end(expander, value, signs, operand) : value;
}

/* What follows `$`. */
static struct str take_variable(const struct dockerfile_expander *expander, struct str *rest,
                                size_t depth)
{
    if (str_take(rest, S("{")))
        return take_braced(expander, rest, depth);
    struct str name = str_take_name(rest, "");
    if (!name.len)
        return S("$");
    const struct str *value = expander->variable(expander->payload, name);
    return value ? *value : S("");
}

static struct str expand_until(const struct dockerfile_expander *expander, struct str *rest,
                               const char *stops, size_t depth)
{
    struct buf out = {.arena = expander->arena};
    char quote = '\0';
    if (depth > LIMIT_NESTING)
        *expander->budget = 0;
    while (rest->len && *expander->budget && (quote || !char_in(rest->ptr[0], stops))) {
        char c = rest->ptr[0];
        struct str piece = str_take_head(rest, 1);
        if (quote ? c == quote : char_in(c, "\"'")) {
            quote = (char)(quote ? '\0' : c);
            continue;
        }
        if (quote != '\'' && c == expander->escape) {
            piece = str_take_head(rest, 1);
        } else if (quote != '\'' && c == '$') {
            piece = take_variable(expander, rest, depth);
        }
        if (dockerfile_spend(expander, piece.len))
            buf_add(&out, piece);
    }
    return buf_str(&out);
}

struct str dockerfile_expand(const struct dockerfile_expander *expander, struct str text)
{
    return expand_until(expander, &text, "", 0);
}
