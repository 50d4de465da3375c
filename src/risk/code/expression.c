/* Expressions, as far as the languages agree on them. What is not understood is stepped over, and
 * what it encloses is still read. */
#include "base/limits.h"
#include "risk/code/script.h"

enum {
    FEWEST_CHARACTER_CODES = 4,
    SHORTEST_ALPHABET = 8,
};

struct cursor script_inside(const struct script *script, size_t bracket)
{
    return (struct cursor){bracket + 1, code_at(&script->code, bracket).partner};
}

size_t script_find(const struct script *script, struct cursor cursor, const char *words)
{
    while (cursor.at < cursor.end && !code_among(&script->code, cursor.at, words))
        cursor.at = code_after(&script->code, cursor.at);
    return cursor.at < cursor.end ? cursor.at : cursor.end;
}

static enum code_kind next_kind(const struct script *script, const struct cursor *cursor)
{
    return cursor->at < cursor->end ? code_at(&script->code, cursor->at).kind : CODE_END;
}

/* Most operands stand alone, and this spares them the search for each operator. */
static bool at_end(const struct script *script, const struct cursor *cursor)
{
    struct code_token next = code_at(&script->code, cursor->at);
    return cursor->at >= cursor->end || next.kind == CODE_LINE || next.initial == ',' ||
           next.initial == ';' || (next.initial == ':' && next.len == 1);
}

static struct cursor take_brackets(const struct script *script, struct cursor *cursor)
{
    struct cursor inside = script_inside(script, cursor->at);
    cursor->at = inside.end + 1;
    return inside;
}

struct item *script_read_list(struct script *script, struct cursor cursor)
{
    const struct code *code = &script->code;
    bool python = code->syntax == SYNTAX_PYTHON;
    if (python) {
        /* A comprehension binds its names after it has used them. */
        size_t loop = script_find(script, cursor, "for");
        script_read_block(script, (struct cursor){loop, cursor.end});
        cursor.end = loop;
    }
    struct item_list items = {0};
    while (cursor.at < cursor.end) {
        if (script_take(script, &cursor, ", : ;"))
            continue;
        struct str keyword = {0};
        if (python && code_is(code, cursor.at + 1, "=")) {
            keyword = script_word(script, cursor.at);
            cursor.at += 2;
        }
        script_append(script, &items, script_read_expression(script, &cursor))->keyword = keyword;
    }
    return items.first;
}

static bool lists_numbers(const struct code *code, struct cursor list)
{
    size_t count = 0;
    for (; list.at < list.end; list.at += 2, count++)
        if (code_at(code, list.at).kind != CODE_LITERAL ||
            !char_is_digit(str_at(code_text(code, list.at), 0)) ||
            (list.at + 1 < list.end && !code_is(code, list.at + 1, ",")))
            return false;
    return count >= FEWEST_CHARACTER_CODES;
}

static struct value read_brackets(struct script *script, struct cursor *cursor)
{
    bool round = code_is(&script->code, cursor->at, "(");
    if (lists_numbers(&script->code, script_inside(script, cursor->at))) {
        take_brackets(script, cursor);
        return (struct value){.flow = flow_new(&script->flow, MARK_SCRAMBLED)};
    }
    struct item *items = script_read_list(script, take_brackets(script, cursor));
    if (round && items && (!items->next || script->code.syntax == SYNTAX_JAVASCRIPT)) {
        while (items->next)
            items = items->next;
        return items->value;
    }
    return (struct value){.flow = script_flow_of(script, items), .items = items};
}

static void add_string(struct script *script, struct item_list *parts, size_t index)
{
    struct str text = script_word(script, index);
    script_append(script, parts, (struct value){.text = text.len ? text : S("")});
}

static void add_template(struct script *script, struct item_list *parts, struct cursor inside)
{
    while (inside.at < inside.end) {
        if (next_kind(script, &inside) == CODE_STRING)
            add_string(script, parts, inside.at++);
        else
            script_append(script, parts,
                          items_at(script_read_list(script, take_brackets(script, &inside)), 0));
    }
}

static bool at_string(const struct script *script, const struct cursor *cursor)
{
    enum code_kind kind = next_kind(script, cursor);
    return kind == CODE_STRING || kind == CODE_TEMPLATE;
}

/* Python joins strings that stand side by side. */
static struct value read_strings(struct script *script, struct cursor *cursor)
{
    bool joins = script->code.syntax == SYNTAX_PYTHON;
    struct cursor after = {cursor->at + 1, cursor->end};
    if (next_kind(script, cursor) == CODE_STRING && !(joins && at_string(script, &after)))
        return script_string(script, script_word(script, cursor->at++));

    struct item_list parts = {0};
    do {
        if (next_kind(script, cursor) == CODE_STRING)
            add_string(script, &parts, cursor->at++);
        else
            add_template(script, &parts, take_brackets(script, cursor));
    } while (joins && at_string(script, cursor));
    return script_join(script, parts.first, S(""));
}

static struct value read_operand(struct script *script, struct cursor *cursor)
{
    struct value value = {0};
    if (cursor->at >= cursor->end || script->dialect->operand(&value, script, cursor))
        return value;
    if (at_string(script, cursor))
        return read_strings(script, cursor);
    if (next_kind(script, cursor) == CODE_OPEN)
        return read_brackets(script, cursor);
    if (next_kind(script, cursor) == CODE_NAME)
        value = script_variable(script, script_word(script, cursor->at))->value;
    cursor->at++;
    return value;
}

/* A look-up in a literal alphabet, or Python's `[::-1]`. */
static bool picks_characters(const struct script *script, struct cursor index, struct value object)
{
    if (!value_has_text(object) || object.text.len < SHORTEST_ALPHABET ||
        str_starts(object.text, S("${")))
        return false;
    size_t colon = script_find(script, index, ":");
    return colon == index.end || code_is(&script->code, colon + 1, ":");
}

static struct value read_index(struct script *script, struct cursor *cursor, struct value object)
{
    struct cursor inside = take_brackets(script, cursor);
    struct value key = items_at(script_read_list(script, inside), 0);
    if (value_has_text(key))
        return script_member(script, object, key.text);

    struct value element = {.flow = flow_through(&script->flow, object.flow, PASS_MEMBER)};
    flow_connect(&script->flow, key.flow, element.flow, PASS_KEY);
    if (picks_characters(script, inside, object))
        element.flow =
            flow_union(&script->flow, element.flow, flow_new(&script->flow, MARK_SCRAMBLED));
    uint64_t levels = 0;
    if (str_ends(object.name, S(".parents")) && value_has_text(object) &&
        str_to_number(&levels, code_text(&script->code, inside.at)) && levels < 10) {
        element.text = object.text;
        while (levels--)
            element.text = script_parent_path(script, element).text;
    }
    return element;
}

/* Steps over TypeScript's `<Type>` between a function and its arguments. */
static bool take_type_arguments(const struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    if (code->syntax != SYNTAX_JAVASCRIPT || !code_is(code, cursor->at, "<"))
        return false;
    size_t at = cursor->at + 1;
    while (code_at(code, at).kind == CODE_NAME || code_among(code, at, ". | [ ]"))
        at++;
    bool found = code_is(code, at, ">") && code_is(code, at + 1, "(") && at < cursor->end;
    if (found)
        cursor->at = at + 1;
    return found;
}

static struct item *read_arguments(struct script *script, struct cursor *cursor)
{
    if (next_kind(script, cursor) != CODE_TEMPLATE)
        return script_read_list(script, take_brackets(script, cursor));
    return script_prepend(script, read_strings(script, cursor), NULL);
}

/* An operand with its members, indexes and calls. */
static struct value read_chain(struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    while (script_take(script, cursor, script->dialect->prefixes))
        continue;
    size_t offset = script_offset(script, cursor->at);
    bool is_stray = next_kind(script, cursor) == CODE_OPERATOR;
    struct value value = read_operand(script, cursor), receiver = {0};
    while (!is_stray && !at_end(script, cursor)) {
        struct value object = value;
        if (script_take(script, cursor, ". ?.")) {
            if (next_kind(script, cursor) != CODE_NAME)
                continue;
            value = script_member(script, object, script_word(script, cursor->at++));
            receiver = object;
        } else if (code_is(code, cursor->at, "[")) {
            value = read_index(script, cursor, object);
            receiver = object;
        } else if (code_is(code, cursor->at, "(") || next_kind(script, cursor) == CODE_TEMPLATE) {
            struct item *arguments = read_arguments(script, cursor);
            value = script_call(script, (struct call){value, receiver, arguments, offset, NULL});
            receiver = (struct value){0};
        } else if (!script_take(script, cursor, "! ++ --") &&
                   !take_type_arguments(script, cursor)) {
            break;
        }
    }
    return value;
}

/* From here on, each level of operators goes on from an operand that has already been read. */

/* `/` joins paths and `%` fills templates. Other arithmetic only mixes its sides. */
static struct value read_product(struct script *script, struct cursor *cursor, struct value value)
{
    while (!code_is(&script->code, cursor->at + 1, "=") &&
           script_take(script, cursor, "/ % * ** - ^ | &")) {
        char symbol = str_at(code_text(&script->code, cursor->at - 1), 0);
        struct item right = {.value = read_chain(script, cursor)};
        struct item left = {.value = value, .next = &right};
        if (symbol == '/' && (value_has_text(value) || value_has_text(right.value)))
            value = script_join(script, &left, S("/"));
        else if (symbol == '%' && value_has_text(value))
            value = script_format(script, value, right.value.items ? right.value.items : &right);
        else
            value = (struct value){.flow = script_flow_of(script, &left)};
        if (symbol == '^')
            value.flow =
                flow_union(&script->flow, value.flow, flow_new(&script->flow, MARK_SCRAMBLED));
    }
    return value;
}

static struct value read_sum(struct script *script, struct cursor *cursor, struct value operand)
{
    struct value first = read_product(script, cursor, operand);
    if (!script_take(script, cursor, "+"))
        return first;
    struct item_list parts = {0};
    script_append(script, &parts, first);
    do
        script_append(script, &parts, read_product(script, cursor, read_chain(script, cursor)));
    while (script_take(script, cursor, "+"));

    if (first.items)
        return (struct value){.flow = script_flow_of(script, parts.first), .items = first.items};
    return script_join(script, parts.first, S(""));
}

static struct value read_test(struct script *script, struct cursor *cursor, struct value operand)
{
    struct value value = read_sum(script, cursor, operand);
    while (script_take(script, cursor, script->dialect->tests)) {
        read_sum(script, cursor, read_chain(script, cursor));
        value = (struct value){0};
    }
    return value;
}

static struct value read_branch(struct script *script, struct cursor *cursor)
{
    return read_test(script, cursor, read_chain(script, cursor));
}

static struct value read_choice(struct script *script, struct cursor *cursor, struct value operand)
{
    struct value value = read_test(script, cursor, operand), earlier = {0};
    bool branched = false;
    for (;;) {
        if (script_take(script, cursor, "&& and")) {
            value = read_branch(script, cursor);
        } else if (script_take(script, cursor, script->dialect->choices)) {
            value = script_either(script, value, read_branch(script, cursor));
        } else if (script_take(script, cursor, "?")) {
            earlier = script_either(script, earlier, script_read_expression(script, cursor));
            branched = true;
            value =
                script_take(script, cursor, ":") ? read_branch(script, cursor) : (struct value){0};
        } else if (script->code.syntax == SYNTAX_PYTHON && script_take(script, cursor, "if")) {
            read_branch(script, cursor);
        } else {
            return branched ? script_either(script, earlier, value) : value;
        }
    }
}

/* A table that is filled with single characters hides no text, unless they were scrambled. */
static enum passage element_passage(struct value element)
{
    return str_is(element.name, "String.fromCharCode()") ? PASS_KEY : PASS_ALL;
}

static struct value read_assignment(struct script *script, struct cursor *cursor)
{
    size_t start = cursor->at;
    struct value target = read_chain(script, cursor);
    if (at_end(script, cursor))
        return target;
    target = read_choice(script, cursor, target);
    size_t symbol = cursor->at;
    bool mixes = code_is(&script->code, symbol + 1, "=") && script_take(script, cursor, "^");
    if (!script_take(script, cursor, "= += := ||= &&= ?\?="))
        return target;

    struct item right = {.value = script_read_expression(script, cursor)};
    struct value value = right.value;
    if (code_is(&script->code, symbol, "+="))
        value = script_join(script, &(struct item){.value = target, .next = &right}, S(""));
    if (mixes)
        value = (struct value){.flow = flow_new(&script->flow, MARK_SCRAMBLED)};
    if (target.home)
        script_assign(script, target.home, value);
    else if (code_is(&script->code, start + 1, "[") &&
             code_at(&script->code, start).kind == CODE_NAME)
        flow_connect(&script->flow, value.flow,
                     script_variable(script, script_word(script, start))->value.flow,
                     element_passage(value));
    else if (code_at(&script->code, start).kind == CODE_OPEN)
        script_bind(script, NULL, (struct cursor){start, symbol}, value);
    return value;
}

struct value script_read_expression(struct script *script, struct cursor *cursor)
{
    struct value value = {0};
    if (!script_spend(script, 0)) {
        cursor->at = cursor->end > cursor->at ? cursor->end : cursor->at + 1;
        return value;
    }
    if (script->depth == LIMIT_CODE_NESTING) {
        script->too_deep = true;
        cursor->at = code_after(&script->code, cursor->at);
        return value;
    }
    script->depth++;
    value = read_assignment(script, cursor);
    script->depth--;
    return value;
}
