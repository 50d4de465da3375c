#include "parse/batch.h"

#include "base/utf8.h"

/* Letter case means nothing in a name, and the shell knows the usual ones in capitals. */
static void add_name(struct buf *out, struct str name)
{
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        buf_add_byte(out, (char)(char_is_letter(c) ? char_lower(c) - 'a' + 'A' : c));
    }
}

/* Takes what follows a `%`. */
static void add_variable(struct buf *out, struct str *rest)
{
    size_t end = 0;
    bool modified = str_take(rest, S("~"));
    while (modified ? char_is_letter(str_at(*rest, end)) : char_is_word(str_at(*rest, end)))
        end++;
    struct str name = str_head(*rest, end);
    if (modified && str_at(*rest, end) == '0') {
        buf_add(out, str_ends_nocase(name, S("p")) ? S("$(dirname $0)/") : S("$0"));
    } else if (modified || !end || char_is_digit(name.ptr[0])) {
        end = modified ? end : 0;
        if (char_is_digit(str_at(*rest, end)) || str_at(*rest, end) == '*')
            buf_format(out, "$%c", str_at(*rest, end));
    } else {
        buf_add(out, S("${"));
        add_name(out, name);
        buf_add_byte(out, '}');
    }
    *rest = str_skip(*rest, end + 1);
}

/* Takes the words that come before a command: `@`, brackets, `else`, and a condition. */
static void skip_heading(struct str *line, struct arena *arena)
{
    for (size_t skipped = 0;;) {
        *line = str_skip(*line, str_span(*line, "@() \t"));
        struct str word, rest = *line;
        if (!str_next_word(&word, &rest))
            return;
        if (str_is_nocase(word, "if"))
            skipped = 1;
        else if (str_is_nocase(word, "for"))
            skipped = STR_NONE;
        else if (skipped == STR_NONE)
            skipped = str_is_nocase(word, "do") ? 0 : skipped;
        else if (skipped)
            skipped = str_has_word(S("not /i exist defined errorlevel == equ neq lss leq gtr geq"),
                                   str_lower(arena, word)) ||
                      str_starts(str_trim(rest), S("=="));
        else if (!str_is_nocase(word, "else"))
            return;
        *line = rest;
    }
}

/* Takes the `set name=` or `set "name=` of an assignment, and opens a quote for its value. */
static bool add_assignment(struct buf *out, struct str *line)
{
    if (!str_starts_nocase(*line, S("set ")))
        return false;
    struct str rest = str_skip(*line, S("set ").len);
    str_take(&rest, S("\""));
    struct str name = str_take_name(&rest, "");
    if (!name.len || !str_take(&rest, S("=")))
        return false;
    add_name(out, name);
    buf_add(out, S("=\""));
    *line = rest;
    return true;
}

/* Takes one command, up to the `&` or `|` after it. */
static void add_command(struct buf *out, struct str *line)
{
    bool is_bare_value = str_starts_nocase(*line, S("set ")) && str_at(*line, 4) != '"';
    bool quoted = add_assignment(out, line);
    is_bare_value &= quoted;
    while (line->len && ((quoted && !is_bare_value) || !char_in(line->ptr[0], "&|"))) {
        char c = line->ptr[0];
        *line = str_skip(*line, 1);
        quoted ^= c == '"';
        if (c == '%') {
            add_variable(out, line);
        } else if (c == '>' && !quoted && str_take(line, S("&"))) {
            buf_add(out, S(">&"));
        } else if (c == ')' && !quoted && !str_trim(*line).len) {
            break;
        } else if (c != '^' || quoted) {
            bool escaped = char_in(c, quoted ? "\\$`" : "\\$`';#(){}");
            buf_format(out, escaped ? "\\%c" : "%c", c);
        } else if (!char_is_word(str_at(*line, 0))) {
            buf_add_byte(out, '\\');
            buf_add(out, str_head(*line, 1));
            *line = str_skip(*line, 1);
        }
    }
    buf_add(out, quoted ? S("\"") : S(""));
}

struct str batch_as_shell(struct arena *arena, struct str text)
{
    struct buf out = {.arena = arena};
    text = utf8_skip_bom(text);
    for (struct str line; str_next_line(&line, &text); buf_add_byte(&out, '\n'))
        for (skip_heading(&line, arena);
             line.len && line.ptr[0] != ':' && !str_starts_nocase(line, S("rem "));
             skip_heading(&line, arena)) {
            add_command(&out, &line);
            buf_add(&out, str_take_head(&line, str_span(line, "&|")));
        }
    return buf_str(&out);
}
