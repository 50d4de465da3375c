/* A light reading of the languages that have no reader of their own: the string literals that are
 * given to a call which starts a program are read as shell code. */
#include "risk/reading.h"

#include "base/buf.h"
#include "base/path.h"

struct comments {
    struct strs openers; /* of those that end with their line */
    struct str block, block_end;
};

struct source {
    struct reading *reading;
    struct str outline; /* the text with comments blanked, and each string as `"___"` */
};

static const struct stanza *syntax_of(struct reading *reading)
{
    struct signatures *signatures = reading->scan->signatures;
    struct stanzas all = signatures_of_kind(signatures, "syntax");
    VEC_EACH (syntax, all)
        if (signatures_match_key(signatures, *syntax, "file", path_name(reading->launch.file.path)))
            return *syntax;
    return signatures_require(signatures, "syntax", S("script"));
}

static struct comments comments_of(struct arena *arena, const struct stanza *syntax)
{
    struct comments comments = {.openers = stanza_words(arena, syntax, "comment")};
    VEC_EACH (opener, comments.openers)
        if (str_is(*opener, "semicolon"))
            *opener = S(";");
    struct strs block = stanza_words(arena, syntax, "block");
    if (block.count >= 2) {
        comments.block = block.items[0];
        comments.block_end = block.items[1];
    }
    return comments;
}

/* The length of the comment that starts a text, or 0. */
static size_t comment_length(const struct comments *comments, struct str text)
{
    if (comments->block.len && str_starts(text, comments->block))
        return str_head(text, str_find(text, comments->block_end)).len;
    VEC_EACH (opener, comments->openers)
        if (str_starts(text, *opener))
            return str_head(text, str_find_byte(text, '\n')).len;
    return 0;
}

/* A string ends with its line at the latest, so that a stray quote hides little. */
static size_t string_length(struct str text)
{
    size_t end = 1;
    while (end < text.len && text.ptr[end] != text.ptr[0] && text.ptr[end] != '\n')
        end += text.ptr[end] == '\\' ? 2 : 1;
    return str_head(text, end + (str_at(text, end) != '\n')).len;
}

static struct str outline_of(struct arena *arena, const struct stanza *syntax, struct str text)
{
    struct comments comments = comments_of(arena, syntax);
    const char *quotes = str_cstring(arena, stanza_get(syntax, "quotes"));
    char *outline = arena_alloc(arena, text.len, 1);
    for (size_t at = 0, length; at < text.len; at += length) {
        struct str rest = str_skip(text, at);
        length = comment_length(&comments, rest);
        if (length) {
            memset(outline + at, ' ', length);
        } else if (char_in(text.ptr[at], quotes)) {
            length = string_length(rest);
            memset(outline + at, '_', length);
            outline[at] = outline[at + length - 1] = '"';
        } else {
            length = 1;
            outline[at] = text.ptr[at];
        }
    }
    return (struct str){outline, text.len};
}

static struct str unescaped(struct arena *arena, struct str text)
{
    struct buf out = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        i += text.ptr[i] == '\\' && char_in(str_at(text, i + 1), "\\\"'");
        buf_add_byte(&out, text.ptr[i]);
    }
    return buf_str(&out);
}

static void lead_to_code(struct reading *reading, struct str code, size_t offset)
{
    struct launch launch = reading_launch(reading, offset);
    launch.language = LANGUAGE_SHELL;
    launch.code = code;
    if (code.len)
        reading_lead(reading, launch, offset, code);
}

/* A statement goes on over a line break after a comma, or before a method. */
static bool ends_statement(struct str outline, size_t at)
{
    size_t next = at + 1;
    while (char_in(str_at(outline, next), " \t"))
        next++;
    return str_at(outline, next) != '.' && !char_in(str_at(outline, at - 1), ",.");
}

/* Reads the literals from a call to the end of its statement, and gives that end. */
static size_t read_call(struct source *source, size_t start)
{
    struct arena *arena = source->reading->scan->arena;
    struct str outline = source->outline;
    struct strs words = {0};
    size_t at = start;
    for (long depth = 0; at < outline.len && depth >= 0 && outline.ptr[at] != ';'; at++) {
        char c = outline.ptr[at];
        depth += char_in(c, "([") - char_in(c, ")]");
        if (c == '\n' && !depth && ends_statement(outline, at))
            break;
        if (c != '"')
            continue;
        size_t first = ++at;
        while (str_at(outline, at) == '_')
            at++;
        VEC_PUSH(arena, &words, unescaped(arena, str_slice(source->reading->text, first, at)));
    }
    if (words.count > 1 && !str_contains(words.items[0], S(" ")))
        lead_to_code(source->reading, launch_command_line(arena, words), start);
    else
        lead_to_code(source->reading, strs_join(arena, words, S(" ")), start);
    return at;
}

/* A `call` is sought in the outline. A `command` is sought in the text, and must start in code. */
static void search(struct source *source, const struct setting *pattern, bool is_call)
{
    struct reading *reading = source->reading;
    struct str found, outline = source->outline, text = is_call ? outline : reading->text;
    for (size_t at = 0; at < text.len && reading_spend(reading, COST_OF_COMMAND) &&
                        signatures_search(&found, reading->scan->signatures, pattern, text, at);) {
        size_t start = (size_t)(found.ptr - text.ptr);
        at = start + found.len + !found.len;
        if (is_call)
            at = read_call(source, at);
        else if (!char_in(str_at(outline, start - 1), "_ "))
            lead_to_code(reading, found, start);
    }
}

void other_read(struct reading *reading)
{
    if (!reading_spend(reading, reading->text.len * COST_OF_PARSED_BYTE))
        return;
    struct arena scratch = {0};
    const struct stanza *syntax = syntax_of(reading);
    struct source source = {reading, outline_of(&scratch, syntax, reading->text)};
    VEC_EACH (setting, syntax->settings)
        if (str_is(setting->key, "call") || str_is(setting->key, "command"))
            search(&source, setting, str_is(setting->key, "call"));
    arena_release(&scratch);
}
