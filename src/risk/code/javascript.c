/* What is peculiar to JavaScript and TypeScript. */
#include "risk/code/script.h"

/* A return type or a class's heading has no more tokens than this outside its brackets. */
enum {
    LONGEST_TYPE = 40
};

static bool is_name(const struct script *script, size_t index)
{
    return code_at(&script->code, index).kind == CODE_NAME;
}

static struct variable *declare(struct script *script, size_t index)
{
    return script_declare(script, script->scope, script_word(script, index));
}

/* The first of some words within the length of a type, or STR_NONE. */
static size_t find_after_type(const struct script *script, struct cursor cursor, const char *words)
{
    const struct code *code = &script->code;
    for (int i = 0; i < LONGEST_TYPE && cursor.at < cursor.end; i++) {
        if (code_among(code, cursor.at, words))
            return cursor.at;
        if (code_among(code, cursor.at, "; = ? ("))
            break;
        cursor.at = code_after(code, cursor.at);
    }
    return STR_NONE;
}

/* Where `{` or `=>` follows a list of parameters, or STR_NONE. */
static size_t find_body(const struct script *script, struct cursor cursor, const char *start)
{
    const struct code *code = &script->code;
    size_t next = code_after(code, cursor.at);
    if (!code_is(code, cursor.at, "(") || next >= cursor.end)
        return STR_NONE;
    if (code_is(code, next, start))
        return next;
    /* In `a ? (b) : c => d`, what follows the colon is no type. */
    if (!code_is(code, next, ":") || code_is(code, cursor.at - 1, "?"))
        return STR_NONE;
    return find_after_type(script, (struct cursor){code_after(code, next + 1), cursor.end}, start);
}

/* `(parameters) {body}` */
static bool read_method(struct value *value, struct script *script, struct cursor *cursor)
{
    size_t body = find_body(script, *cursor, "{");
    if (body == STR_NONE)
        return false;
    *value = script_define_function(script, script_inside(script, cursor->at),
                                    script_inside(script, body), false);
    cursor->at = code_after(&script->code, body);
    return true;
}

static struct value read_function(struct script *script, struct cursor *cursor)
{
    struct value value = {0};
    cursor->at++;
    size_t parameters = find_after_type(script, *cursor, "(");
    if (parameters != STR_NONE) {
        cursor->at = parameters;
        read_method(&value, script, cursor);
    }
    return value;
}

/* Without semicolons, a statement ends where a name starts a line after a finished value. */
static bool starts_statement(const struct script *script, size_t index)
{
    return code_at(&script->code, index).starts_line && is_name(script, index) &&
           code_at(&script->code, index - 1).kind != CODE_OPERATOR;
}

static bool read_arrow(struct value *value, struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    struct cursor parameters = {cursor->at, cursor->at + 1};
    size_t arrow = cursor->at + 1;
    if (!is_name(script, cursor->at) || !code_is(code, arrow, "=>")) {
        arrow = find_body(script, *cursor, "=>");
        parameters = script_inside(script, cursor->at);
    }
    if (arrow >= cursor->end)
        return false;

    struct cursor body = {arrow + 1, arrow + 1};
    bool is_block = code_is(code, body.at, "{");
    if (is_block)
        body = script_inside(script, body.at);
    while (!is_block && body.end < cursor->end && !code_among(code, body.end, ", ;") &&
           !starts_statement(script, body.end))
        body.end = code_after(code, body.end);
    *value = script_define_function(script, parameters, body, !is_block);
    cursor->at = body.end + is_block;
    return true;
}

static struct value set_member(struct script *script, struct value object, size_t key,
                               struct value value)
{
    struct str name = script_word(script, key);
    struct variable *member =
        script_member(script, (struct value){.members = object.members}, name).home;
    if (member)
        script_assign(script, member, value);
    return value;
}

/* One member of an object or class, or one token of what stands between them. */
static struct value read_member(struct script *script, struct cursor *cursor, struct value object)
{
    const struct code *code = &script->code;
    size_t key = cursor->at;
    struct value value = {0};
    if (code_is(code, key, "..."))
        return script_read_expression(script, cursor);
    cursor->at = code_after(code, key);
    if (code_at(code, key).partner != key)
        script_read_block(script, script_inside(script, key));
    if (read_method(&value, script, cursor))
        return set_member(script, object, key, value);
    if (script_take(script, cursor, ": ="))
        return set_member(script, object, key, script_read_expression(script, cursor));
    if (is_name(script, key) && (cursor->at >= cursor->end || code_is(code, cursor->at, ",")))
        return set_member(script, object, key,
                          script_variable(script, script_word(script, key))->value);
    return value;
}

static struct value read_object(struct script *script, struct cursor *cursor, struct names *names)
{
    struct value object = {.members = names};
    struct cursor members = script_inside(script, cursor->at);
    cursor->at = members.end + 1;
    while (members.at < members.end) {
        struct flow_node *added = read_member(script, &members, object).flow;
        object.flow = flow_union(&script->flow, object.flow, added);
    }
    return object;
}

static struct scope *enter_block(struct script *script)
{
    struct scope *outer = script->scope, *inner = ARENA_NEW(script->arena, struct scope);
    script_open_scope(inner, script, NULL);
    script->scope = inner;
    return outer;
}

static struct value read_class(struct script *script, struct cursor *cursor)
{
    size_t name = ++cursor->at;
    size_t body = find_after_type(script, *cursor, "{");
    if (body == STR_NONE)
        return (struct value){0};
    struct scope *outer = enter_block(script);
    struct value class = {.name = S("class")};
    class.members = &script_declare(script, script->scope, S("this"))->own_members;
    cursor->at = body;
    read_object(script, cursor, class.members);
    script->scope = outer;
    class.function = script_member(script, class, S("constructor")).function;
    if (name < body && !code_is(&script->code, name, "extends"))
        script_assign(script, declare(script, name), class);
    return class;
}

/* One in a pattern is read twice, and is still one object. */
static struct names *members_of_literal(struct script *script, size_t bracket)
{
    const struct code_token *token = &script->code.tokens.items[bracket];
    return MAP_ENSURE(script->arena, &script->literals, str_copy(script->arena, MAP_KEY(token)),
                      struct names);
}

static bool read_operand(struct value *value, struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    if (code_is(code, cursor->at, "function"))
        *value = read_function(script, cursor);
    else if (code_is(code, cursor->at, "class"))
        *value = read_class(script, cursor);
    else if (code_is(code, cursor->at, "{"))
        *value = read_object(script, cursor, members_of_literal(script, cursor->at));
    else
        return read_arrow(value, script, cursor);
    return true;
}

static void read_declarations(struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    struct scope *scope = script->scope;
    while (code_is(code, cursor->at, "var") && scope->is_block)
        scope = scope->parent;
    cursor->at++;
    do {
        if (cursor->at >= cursor->end)
            return;
        struct cursor pattern = {cursor->at, code_after(code, cursor->at)};
        cursor->at = pattern.end;
        size_t equals =
            code_is(code, cursor->at, ":") ? find_after_type(script, *cursor, "=") : STR_NONE;
        if (equals != STR_NONE && !starts_statement(script, equals - 2))
            cursor->at = equals;
        struct value value = {0};
        bool is_loop = code_among(code, cursor->at, "of in");
        if (script_take(script, cursor, "= of in"))
            value = script_read_expression(script, cursor);
        script_bind(script, scope, pattern, is_loop ? script_element(script, value) : value);
    } while (script_take(script, cursor, ","));
}

/* `import a, {b as c} from "m"`, `import * as d from "m"`, `import "m"`, and the like exports. */
static bool read_import(struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    size_t start = cursor->at, source = start + 1;
    while (source < cursor->end && (is_name(script, source) || code_among(code, source, "{ * ,")) &&
           !code_among(code, source, "import export"))
        source = code_after(code, source);
    bool imports = code_is(code, start, "import");
    if (code_at(code, source).kind != CODE_STRING ||
        !(code_is(code, source - 1, "from") || (imports && source == start + 1)))
        return false;

    struct value name = {.text = script_word(script, source)};
    if (script->module.depth && source == start + 3 && code_is(code, start + 1, "*"))
        script_import_all(script, name.text, script_offset(script, start));
    struct value module = script_load(script, name, script_offset(script, start));
    for (size_t at = start + 1; (imports || script->module.depth) && at + 1 < source;
         at = code_after(code, at))
        if (!code_among(code, at, "* , as type"))
            script_bind(script, script->scope, (struct cursor){at, code_after(code, at)}, module);
    cursor->at = source + 1;
    return true;
}

/* A block, perhaps with the heading of a loop or a `catch` whose names belong to it. */
static void read_block(struct script *script, struct cursor *cursor, struct flow_node *caught)
{
    const struct code *code = &script->code;
    struct scope *outer = enter_block(script);
    if (code_is(code, cursor->at, "(") && cursor->at < cursor->end) {
        struct cursor heading = script_inside(script, cursor->at);
        if (code_is(code, cursor->at - 1, "catch"))
            script_bind(script, script->scope, heading, (struct value){.flow = caught});
        else
            script_read_block(script, heading);
        cursor->at = heading.end + 1;
    }
    if (code_is(code, cursor->at, "{") && cursor->at < cursor->end) {
        script_read_block(script, script_inside(script, cursor->at));
        cursor->at = code_after(code, cursor->at);
    } else if (cursor->at < cursor->end &&
               !code_among(code, cursor->at, "if for while return ; try switch throw do var")) {
        script_read_expression(script, cursor);
    }
    script->scope = outer;
}

/* An error from a request carries the response. */
static void read_try(struct script *script, struct cursor *cursor)
{
    size_t requests = script->requests;
    read_block(script, cursor, NULL);
    if (script_take(script, cursor, "catch"))
        read_block(script, cursor,
                   flow_new(&script->flow, script->requests > requests ? MARK_RESPONSE : 0));
}

static size_t function_name(const struct script *script, size_t keyword)
{
    size_t name = keyword + 1 + code_is(&script->code, keyword + 1, "*");
    return code_is(&script->code, keyword, "function") && is_name(script, name) ? name : STR_NONE;
}

static void read_return(struct script *script, struct cursor *cursor)
{
    if (code_at(&script->code, cursor->at).starts_line)
        return;
    bool is_record = code_is(&script->code, cursor->at, "{");
    struct value value;
    do
        value = script_read_expression(script, cursor);
    while (script_take(script, cursor, ","));
    /* The caller cannot tell its members apart, so none is taken for a whole command. */
    if (is_record)
        value.flow = flow_through(&script->flow, value.flow, PASS_EMBEDDED);
    script_return(script, value);
}

static void read_default_export(struct script *script, struct cursor *cursor)
{
    struct variable *exported = declare(script, cursor->at++);
    script_take(script, cursor, "async");
    size_t name = function_name(script, cursor->at);
    struct value value =
        name == STR_NONE ? script_read_expression(script, cursor) : read_function(script, cursor);
    script_assign(script, exported, value);
    if (name != STR_NONE)
        script_assign(script, declare(script, name), value);
}

static bool read_statement(struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    size_t name = function_name(script, cursor->at);
    if (name != STR_NONE) {
        script_assign(script, declare(script, name), read_function(script, cursor));
    } else if (code_among(code, cursor->at, "var let const")) {
        read_declarations(script, cursor);
    } else if (code_is(code, cursor->at, "{")) {
        read_block(script, cursor, NULL);
    } else if (script_take(script, cursor, "if for while switch with")) {
        script_take(script, cursor, "await");
        read_block(script, cursor, NULL);
    } else if (script_take(script, cursor, "try")) {
        read_try(script, cursor);
    } else if (script_take(script, cursor, "return")) {
        read_return(script, cursor);
    } else if (code_is(code, cursor->at, "default") && code_is(code, cursor->at - 1, "export")) {
        read_default_export(script, cursor);
    } else {
        return (code_among(code, cursor->at, "import export") && read_import(script, cursor)) ||
               script_take(script, cursor, "; , : else do finally export default async case throw");
    }
    return true;
}

static void hoist(struct script *script, struct cursor block)
{
    for (; block.at < block.end; block.at = code_after(&script->code, block.at)) {
        size_t name = function_name(script, block.at);
        if (name != STR_NONE && !code_among(&script->code, block.at - 1, "= , : ? || && return"))
            declare(script, name);
    }
}

void javascript_read(struct reading *reading)
{
    static const struct dialect javascript = {
        .language = LANGUAGE_JAVASCRIPT,
        .syntax = SYNTAX_JAVASCRIPT,
        .name = "javascript",
        .prefixes = "await new async yield void typeof delete ... ! ~ + - ++ --",
        .choices = "|| ?? as satisfies",
        .tests = "=== !== == != < > <= >= instanceof in",
        .hoist = hoist,
        .statement = read_statement,
        .operand = read_operand,
        .import = javascript_import,
    };
    script_read(reading, &javascript);
}
