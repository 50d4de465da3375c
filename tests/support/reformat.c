#include "support/reformat.h"

#include "parse/git_config.h"
#include "parse/jsonc.h"
#include "parse/toml.h"
#include "support/testing.h"

#include <yaml.h>

struct writer {
    struct buf out;
    uint64_t *seed;
    const char *gap;    /* between the members of a list or a map */
    const char *assign; /* between a key and its value */
    bool escapes_letters;
    bool is_toml;
};

static bool toss(uint64_t *seed)
{
    return test_random(seed, 2);
}

/* The choices are separated by `|`. */
static const char *one_of(uint64_t *seed, const char *choices)
{
    struct strs list = {0};
    struct str choice, rest = str_from(choices);
    do {
        str_cut(&choice, &rest, rest, '|');
        VEC_PUSH(test_arena(), &list, choice);
    } while (rest.len);
    return str_cstring(test_arena(), list.items[test_random(seed, list.count)]);
}

static void add(struct writer *writer, const char *text)
{
    buf_add(&writer->out, str_from(text));
}

static const struct doc *sound_root(struct parsed parsed)
{
    bool sound = parsed.roots.count == 1 && !parsed.problem.cause && !parsed.damage.cause;
    return sound ? parsed.roots.items[0] : NULL;
}

static bool fits_single_quotes(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '\'' || (unsigned char)text.ptr[i] < ' ')
            return false;
    return true;
}

static void add_string(struct writer *writer, struct str text)
{
    if (writer->is_toml && fits_single_quotes(text) && toss(writer->seed)) {
        buf_format(&writer->out, "'%.*s'", STR_ARG(text));
        return;
    }
    add(writer, "\"");
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if ((unsigned char)c < ' ' || (writer->escapes_letters && char_in(c, "aeiou")))
            buf_format(&writer->out, "\\u%04x", (unsigned)c);
        else
            buf_format(&writer->out, "%s%c", char_in(c, "\"\\") ? "\\" : "", c);
    }
    add(writer, "\"");
}

/* JSON and TOML's inline values differ only in what the writer holds. */
static void add_value(struct writer *writer, const struct doc *value)
{
    if (value->kind == DOC_STRING) {
        add_string(writer, value->text);
        return;
    }
    if (value->kind != DOC_LIST && value->kind != DOC_MAP) {
        buf_add(&writer->out, value->kind == DOC_NULL ? S("null") : value->text);
        return;
    }
    add(writer, value->kind == DOC_MAP ? "{" : "[");
    VEC_EACH (member, value->members) {
        add(writer, member == value->members.items ? "" : ",");
        add(writer, writer->gap);
        if (value->kind == DOC_MAP) {
            add_string(writer, member->key);
            add(writer, writer->assign);
        }
        add_value(writer, member->value);
    }
    add(writer, writer->gap);
    add(writer, value->kind == DOC_MAP ? "}" : "]");
}

static struct writer start_writer(uint64_t *seed, const char *gaps, const char *assigns)
{
    struct writer writer = {.out = {.arena = test_arena()}, .seed = seed};
    writer.gap = one_of(seed, gaps);
    writer.assign = one_of(seed, assigns);
    writer.escapes_letters = toss(seed);
    return writer;
}

struct str reformat_json(uint64_t *seed, struct str text)
{
    const struct doc *root = sound_root(jsonc_parse(test_arena(), text));
    if (!root)
        return text;
    struct writer writer = start_writer(seed, "|\n\t| // note\n  |/* note */", ":|: | :\n");
    add(&writer, writer.gap);
    add_value(&writer, root);
    return buf_str(&writer.out);
}

static void add_toml_key(struct writer *writer, struct strs parts)
{
    VEC_EACH (part, parts) {
        add(writer, part == parts.items ? "" : one_of(writer->seed, ".| . "));
        add_string(writer, *part);
    }
}

/* Each map becomes dotted keys or an inline table. */
static void add_toml_pairs(struct writer *writer, struct strs above, struct doc_member pair)
{
    VEC_PUSH(test_arena(), &above, pair.key);
    if (pair.value->kind == DOC_MAP && pair.value->members.count && toss(writer->seed)) {
        VEC_EACH (member, pair.value->members)
            add_toml_pairs(writer, above, *member);
        return;
    }
    add_toml_key(writer, above);
    add(writer, writer->assign);
    add_value(writer, pair.value);
    add(writer, one_of(writer->seed, "\n|\n\n\t| # note\n"));
}

struct str reformat_toml(uint64_t *seed, struct str text)
{
    const struct doc *root = sound_root(toml_parse(test_arena(), text));
    if (!root)
        return text;
    struct writer writer = start_writer(seed, "| | # note\n  ", "=| = |\t=  ");
    writer.is_toml = true;
    bool has_headers = toss(seed);
    VEC_EACH (member, root->members)
        if (!has_headers || member->value->kind != DOC_MAP)
            add_toml_pairs(&writer, (struct strs){0}, *member);
    VEC_EACH (table, root->members) {
        if (!has_headers || table->value->kind != DOC_MAP)
            continue;
        add(&writer, "[ ");
        add_string(&writer, table->key);
        add(&writer, " ] # note\n");
        VEC_EACH (member, table->value->members)
            add_toml_pairs(&writer, (struct strs){0}, *member);
    }
    return buf_str(&writer.out);
}

static void add_in_any_case(struct writer *writer, struct str name)
{
    for (size_t i = 0; i < name.len; i++) {
        bool flips = char_is_letter(name.ptr[i]) && toss(writer->seed);
        buf_add_byte(&writer->out, (char)(name.ptr[i] ^ (flips ? 'a' - 'A' : 0)));
    }
}

static void add_git_quoted(struct writer *writer, struct str text, const char *between)
{
    add(writer, "\"");
    for (size_t i = 0; i < text.len; i++) {
        add(writer, char_in(text.ptr[i], "\"\\\n") ? "\\" : "");
        buf_add_byte(&writer->out, (char)(text.ptr[i] == '\n' ? 'n' : text.ptr[i]));
        add(writer, test_random(writer->seed, 8) ? "" : between);
    }
    add(writer, "\"");
}

struct str reformat_git_config(uint64_t *seed, struct str text)
{
    const struct doc *root = sound_root(git_config_parse_text(test_arena(), text));
    if (!root)
        return text;
    struct writer writer = start_writer(seed, " |\n\t| ; note\n|\n# note\n\n", "=| = |\t=  ");
    VEC_EACH (member, root->members) {
        struct git_key key = git_key_split(member->key);
        add(&writer, "[");
        add_in_any_case(&writer, key.section);
        if (key.has_subsection) {
            add(&writer, " ");
            add_git_quoted(&writer, key.subsection, "");
        }
        buf_format(&writer.out, "]%s", writer.gap);
        add_in_any_case(&writer, key.name);
        if (member->value->kind == DOC_STRING) {
            add(&writer, writer.assign);
            add_git_quoted(&writer, member->value->text, one_of(seed, "|\"\"|\\\n"));
            add(&writer, one_of(seed, "| # note|;note"));
        }
        add(&writer, "\n");
    }
    return buf_str(&writer.out);
}

static int add_emitted(void *out, unsigned char *bytes, size_t count)
{
    buf_add(out, (struct str){(const char *)bytes, count});
    return 1;
}

/* Quotes would turn these into strings, and `<<` into a key that merges nothing. */
static bool must_stay_plain(const yaml_event_t *event)
{
    struct str text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (!text.len || char_in(text.ptr[0], "+-.0123456789") ||
            str_has_word(S("true false null ~ <<"), str_lower(test_arena(), text)));
}

static void restyle_scalar(yaml_event_t *event, uint64_t *seed)
{
    static const yaml_scalar_style_t styles[] = {
        YAML_SINGLE_QUOTED_SCALAR_STYLE, YAML_DOUBLE_QUOTED_SCALAR_STYLE, YAML_LITERAL_SCALAR_STYLE,
        YAML_FOLDED_SCALAR_STYLE};
    event->data.scalar.quoted_implicit = !event->data.scalar.tag;
    if (!must_stay_plain(event)) {
        if (toss(seed))
            event->data.scalar.style = styles[test_random(seed, COUNT_OF(styles))];
    } else if (!event->data.scalar.length && !event->data.scalar.anchor &&
               !event->data.scalar.tag) {
        /* In flow style, libyaml would write an empty null as an empty string. */
        yaml_event_delete(event);
        assert_true(yaml_scalar_event_initialize(event, NULL, NULL, (const yaml_char_t *)"null", 4,
                                                 1, 0, YAML_PLAIN_SCALAR_STYLE));
    }
}

static void restyle(yaml_event_t *event, uint64_t *seed)
{
    bool flows = !test_random(seed, 4);
    if (event->type == YAML_SCALAR_EVENT)
        restyle_scalar(event, seed);
    if (event->type == YAML_MAPPING_START_EVENT)
        event->data.mapping_start.style =
            flows ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        event->data.sequence_start.style =
            flows ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    if (event->type == YAML_DOCUMENT_START_EVENT)
        event->data.document_start.implicit = flows;
}

/* A line that starts with a letter starts a key at the top, so no scalar is open there. */
static struct str with_yaml_comments(struct str text)
{
    struct buf out = {.arena = test_arena()};
    for (struct str line; str_next_line(&line, &text);)
        buf_format(&out, "%s%.*s\n", char_is_letter(str_at(line, 0)) ? "# note\n" : "",
                   STR_ARG(line));
    return buf_str(&out);
}

struct str reformat_yaml(uint64_t *seed, struct str text)
{
    struct buf out = {.arena = test_arena()};
    yaml_parser_t parser;
    yaml_emitter_t emitter;
    assert_true(yaml_parser_initialize(&parser));
    assert_true(yaml_emitter_initialize(&emitter));
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.ptr, text.len);
    yaml_emitter_set_output(&emitter, add_emitted, &out);
    yaml_emitter_set_indent(&emitter, 2 + (int)test_random(seed, 5));
    yaml_emitter_set_width(&emitter, toss(seed) ? 40 : -1);
    yaml_emitter_set_unicode(&emitter, 1);

    bool ended = false;
    for (yaml_event_t event; !ended && yaml_parser_parse(&parser, &event);) {
        ended = event.type == YAML_STREAM_END_EVENT;
        restyle(&event, seed);
        assert_true(yaml_emitter_emit(&emitter, &event));
    }
    yaml_emitter_delete(&emitter);
    yaml_parser_delete(&parser);
    return ended ? with_yaml_comments(buf_str(&out)) : text;
}
