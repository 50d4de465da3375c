/* Lisp has many spellings for one list, so this reads tokens rather than structure: a risky name
 * counts wherever it stands, and its value is the rest of its list. */
#include "surfaces/editors/editors.h"

#include "signatures/search.h"

enum lisp_kind {
    LISP_END,
    LISP_OPEN,
    LISP_CLOSE,
    LISP_STRING,
    LISP_SYMBOL,
};

struct lisp_token {
    enum lisp_kind kind;
    size_t start;
    struct str text; /* of a string or symbol, without escapes */
};

struct lisp {
    struct arena *arena;
    struct str text;
    size_t at;
};

/* Also passes quotes, and the `#1=` that labels an object. */
static void skip_filler(struct lisp *lisp)
{
    while (lisp->at < lisp->text.len) {
        char c = lisp->text.ptr[lisp->at];
        if (c == ';') {
            lisp->at += str_span_until(str_skip(lisp->text, lisp->at), "\r\n");
        } else if (c == '#') {
            lisp->at++;
            while (char_is_digit(str_at(lisp->text, lisp->at)))
                lisp->at++;
            lisp->at += char_in(str_at(lisp->text, lisp->at), "=_");
        } else if ((unsigned char)c <= ' ' || (unsigned char)c > '~' || char_in(c, "'`,")) {
            lisp->at++;
        } else {
            return;
        }
    }
}

static struct str read_until(struct lisp *lisp, const char *stops)
{
    struct buf text = {.arena = lisp->arena};
    while (lisp->at < lisp->text.len && !char_in(lisp->text.ptr[lisp->at], stops)) {
        lisp->at += lisp->text.ptr[lisp->at] == '\\';
        buf_add_byte(&text, str_at(lisp->text, lisp->at++));
    }
    return buf_str(&text);
}

static struct lisp_token next_token(struct lisp *lisp)
{
    skip_filler(lisp);
    struct lisp_token token = {.start = lisp->at};
    char c = str_at(lisp->text, lisp->at);
    if (char_in(c, "([])")) {
        token.kind = char_in(c, "([") ? LISP_OPEN : LISP_CLOSE;
        lisp->at++;
    } else if (c == '"') {
        lisp->at++;
        token.kind = LISP_STRING;
        token.text = read_until(lisp, "\"");
        lisp->at++;
    } else if (c) {
        /* In a character such as ?" or ?; the second byte opens nothing. */
        if (c == '?' && str_at(lisp->text, lisp->at + 1) != '\\')
            lisp->at += 2;
        token.kind = LISP_SYMBOL;
        token.text = read_until(lisp, "()[]\";'`,# \t\r\n\f\xc2");
    }
    return token;
}

struct lisp_value {
    struct str source;
    struct strs strings;
    bool is_set; /* to something other than nil or t */
};

static struct lisp_value read_rest_of_list(struct lisp *lisp)
{
    struct lisp_value value = {0};
    size_t start = STR_NONE;
    for (size_t depth = 1;;) {
        struct lisp_token token = next_token(lisp);
        depth += token.kind == LISP_OPEN;
        depth -= token.kind == LISP_CLOSE;
        if (!depth || token.kind == LISP_END) {
            value.source =
                value.is_set ? str_trim(str_slice(lisp->text, start, token.start)) : S("");
            return value;
        }
        if (token.kind == LISP_STRING)
            VEC_PUSH(lisp->arena, &value.strings, token.text);
        if (!value.is_set &&
            (token.kind != LISP_SYMBOL || !str_has_word(S(". nil t"), token.text))) {
            value.is_set = true;
            start = token.start;
        }
    }
}

static void add_variable(const struct match *file, struct position position, struct str name,
                         struct lisp_value value)
{
    struct doc source = {
        .kind = DOC_STRING, .position = position, .spans_lines = true, .text = value.source};
    struct match variable = *file;
    variable.value = &source;
    const struct match *match = &variable;
    struct scan *scan = match->scan;
    struct handoff handoff = match_handoff(match, S("emacs-local-code"));
    handoff.key = name;
    if (value.strings.count && signatures_match(scan->signatures, "emacs-command-variable", name))
        match_launch_command(match, &handoff,
                             value.strings.count == 1
                                 ? value.strings.items[0]
                                 : launch_command_line(scan->arena, value.strings));
    match_launch_code(match, &handoff, value.source, LANGUAGE_OTHER);
    match_add_handoff(scan, handoff);
}

void emacs_variables(const struct match *match)
{
    struct lisp lisp = {.arena = match->scan->arena};
    if (!scan_read_config(&lisp.text, match->scan, match->file))
        return;
    struct locator locator = {.text = lisp.text};
    for (struct lisp_token token; (token = next_token(&lisp)).kind != LISP_END;) {
        if (token.kind != LISP_SYMBOL ||
            !signatures_match(match->scan->signatures, "emacs-risky-variable", token.text))
            continue;
        struct lisp_value value = read_rest_of_list(&lisp);
        if (value.is_set)
            add_variable(match, locator_at(&locator, token.start), token.text, value);
    }
}

/* Reads `NAME: VALUE` pairs, which a separator divides, from a part of the located text. */
static void add_pairs(const struct match *match, struct locator *locator, struct str part,
                      char separator)
{
    for (struct str pair, name; str_next_field(&pair, &part, separator);) {
        struct lisp lisp = {.arena = match->scan->arena};
        if (!str_cut(&name, &lisp.text, pair, ':'))
            continue;
        /* The name is the last word, since each line starts with its file's comment marker. */
        name = str_trim(name);
        size_t start = name.len;
        while (start && !char_in(name.ptr[start - 1], " \t;#"))
            start--;
        name = str_skip(name, start);
        struct lisp_value value = read_rest_of_list(&lisp);
        if (value.is_set && signatures_match(match->scan->signatures, "emacs-risky-variable", name))
            add_variable(match, locator_of(locator, pair), name, value);
    }
}

void emacs_file_variables(const struct match *match)
{
    struct locator locator = {0};
    if (!scan_read_config(&locator.text, match->scan, match->file))
        return;
    struct search places =
        search_pattern(match->scan->signatures, "emacs-file-variables", locator.text);
    for (struct str part; search_next(&part, &places);)
        add_pairs(match, &locator, part, str_contains(part, S("\n")) ? '\n' : ';');
}
