/* Strings that are put together from parts. */
#include "risk/code/script.h"

enum {
    /* A string that grows in a variable is given up here, or each step would copy it all. */
    LONGEST_REUSED_TEXT = 16384,
    LONGEST_LABEL = 40,
};

struct value script_string(struct script *script, struct str text)
{
    struct value value = {.text = text.len ? text : S("")};
    if (script_matches(script, "credential-stores", text))
        value.flow = flow_new(&script->flow, MARK_SECRET_PATH);
    return value;
}

struct str script_spelling(struct script *script, struct value value)
{
    if (value_has_text(value) && (!value.home || value.text.len <= LONGEST_REUSED_TEXT))
        return value.text;
    if (!value.home)
        return S("${unknown}");

    struct buf hole = {.arena = script->arena};
    buf_add(&hole, S("${"));
    struct str label = str_head(value.home->label, LONGEST_LABEL);
    for (size_t i = 0; i < label.len; i++)
        if (char_is_letter(label.ptr[i]))
            buf_add_byte(&hole, label.ptr[i]);
    buf_format(&hole, "__%u}", value.home->number);
    return buf_str(&hole);
}

struct value script_join(struct script *script, const struct item *parts, struct str separator)
{
    struct buf text = {.arena = script->arena};
    struct flow_node *flow = NULL;
    bool known = separator.len > 0, has_start = false;
    for (const struct item *part = parts; part; part = part->next) {
        struct str spelling = script_spelling(script, part->value);
        if (!script_spend(script, sizeof part + spelling.len + separator.len))
            return (struct value){.flow = flow};
        if (part != parts)
            buf_add(&text, separator);
        buf_add(&text, spelling);

        struct flow_node *added = part->value.flow;
        if (has_start)
            added = flow_through(&script->flow, added, PASS_EMBEDDED);
        flow = flow_union(&script->flow, flow, added);
        known |= value_has_text(part->value);
        has_start |=
            str_is(separator, "/") || (value_has_text(part->value) && str_trim(spelling).len);
    }
    struct value value = known ? script_string(script, buf_str(&text)) : (struct value){0};
    value.flow = flow_union(&script->flow, value.flow, flow);
    return value;
}

/* The length of a `%s` or `{name}` that starts a text, or 0. */
static size_t placeholder_length(struct str s)
{
    if (str_at(s, 0) == '%')
        return char_in(str_at(s, 1), "srd") ? 2 : 0;
    if (str_at(s, 0) != '{')
        return 0;
    size_t len = 1;
    while (char_is_word(str_at(s, len)))
        len++;
    return str_at(s, len) == '}' ? len + 1 : 0;
}

struct value script_format(struct script *script, struct value template, const struct item *parts)
{
    struct item_list pieces = {0};
    struct str rest = script_spelling(script, template);
    script_spend(script, rest.len);
    for (size_t i = 0; parts && i < rest.len;) {
        size_t len = str_at(rest, i - 1) == '$' ? 0 : placeholder_length(str_skip(rest, i));
        if (!len) {
            i++;
            continue;
        }
        script_append(script, &pieces, (struct value){.text = str_head(rest, i)});
        script_append(script, &pieces, parts->value);
        parts = parts->next;
        rest = str_skip(rest, i + len);
        i = 0;
    }
    script_append(script, &pieces, (struct value){.text = rest});
    struct value value = script_join(script, pieces.first, S(""));
    value.flow = flow_union(&script->flow, value.flow, template.flow);
    return value;
}
