/* What is peculiar to Python. */
#include "base/limits.h"
#include "risk/code/script.h"

static bool is_line(const struct script *script, size_t index)
{
    return code_at(&script->code, index).kind == CODE_LINE;
}

/* Up to the end of the simple statement, or to one of some words. */
static size_t find_in_line(const struct script *script, struct cursor cursor, const char *words)
{
    const struct code *code = &script->code;
    while (cursor.at < cursor.end && !is_line(script, cursor.at) &&
           !code_is(code, cursor.at, ";") && !code_among(code, cursor.at, words))
        cursor.at = code_after(code, cursor.at);
    return cursor.at < cursor.end ? cursor.at : cursor.end;
}

/* Takes the rest of a `def` or `class`: all up to a line that is indented no further. */
static struct cursor take_suite(const struct script *script, struct cursor *cursor, size_t keyword)
{
    const struct code *code = &script->code;
    uint32_t indentation = code_at(code, keyword - 1 - code_is(code, keyword - 1, "async")).len;
    struct cursor suite = {find_in_line(script, *cursor, ":"), 0};
    suite.end = suite.at;
    while (suite.end < cursor->end &&
           !(is_line(script, suite.end) && code_at(code, suite.end).len <= indentation))
        suite.end = code_after(code, suite.end);
    cursor->at = suite.end;
    return suite;
}

static void define(struct script *script, size_t index, struct value value)
{
    struct str name = script_word(script, index);
    if (script->scope->is_block) {
        struct value self = script_declare(script, script->scope, S("self"))->value;
        struct variable *method = script_member(script, self, name).home;
        if (method)
            script_assign(script, method, value);
    } else {
        script_assign(script, script_declare(script, script->scope, name), value);
    }
}

static void read_function(struct script *script, struct cursor *cursor)
{
    size_t name = cursor->at;
    size_t bracket = find_in_line(script, *cursor, "(");
    if (!code_is(&script->code, bracket, "(") || bracket >= cursor->end) {
        cursor->at = bracket;
        return;
    }
    struct cursor body = take_suite(script, cursor, name - 1);
    struct value value =
        script_define_function(script, script_inside(script, bracket), body, false);
    if (script->is_installed &&
        signatures_listed(script->signatures, "code-entry-points", script_word(script, name)))
        flow_connect(&script->flow, flow_new(&script->flow, MARK_RUNS), value.function->runs,
                     PASS_ALL);
    define(script, name, value);
}

static void read_class(struct script *script, struct cursor *cursor)
{
    size_t name = cursor->at;
    struct cursor body = take_suite(script, cursor, name - 1);
    struct scope *outer = script->scope, *inner = ARENA_NEW(script->arena, struct scope);
    script_open_scope(inner, script, NULL);
    if (inner->depth >= LIMIT_CODE_NESTING || !script_spend_tokens(script, body.end - name))
        return;
    script->scope = inner;
    struct value class = {.name = S("class"),
                          .members = &script_declare(script, inner, S("self"))->own_members};
    script_read_block(script, (struct cursor){name + 1, body.end});
    script->scope = outer;
    class.function = script_member(script, class, S("__init__")).function;
    define(script, name, class);
}

static struct str take_dotted_name(struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    struct buf name = {.arena = script->arena};
    bool after_name = false;
    for (; cursor->at < cursor->end && !code_is(code, cursor->at, "import"); cursor->at++) {
        bool is_name = code_at(code, cursor->at).kind == CODE_NAME;
        if (is_name ? after_name : !code_among(code, cursor->at, ". ..."))
            break;
        buf_add(&name, script_word(script, cursor->at));
        after_name = is_name;
    }
    return buf_str(&name);
}

static void bind_import(struct script *script, struct cursor *cursor, struct str name,
                        struct value value)
{
    if (script_take(script, cursor, "as"))
        name = take_dotted_name(script, cursor);
    script_assign(script, script_declare(script, script->scope, name), value);
}

/* `import a.b` gives `a`, whose member is the module. */
static struct value package_with(struct script *script, struct str top, struct str rest,
                                 struct value module)
{
    struct value package = script_named(script, top), member = package;
    for (struct str part; module.flow && rest.len && str_next_field(&part, &rest, '.');)
        member = script_member(script, member, part);
    if (member.home)
        script_assign(script, member.home, module);
    return package;
}

static void read_import(struct script *script, struct cursor *cursor)
{
    do {
        size_t offset = script_offset(script, cursor->at);
        struct str module = take_dotted_name(script, cursor), top, rest;
        struct value value = script_import(script, module, offset);
        str_cut(&top, &rest, module, '.');
        if (rest.len && !code_is(&script->code, cursor->at, "as"))
            value = package_with(script, top, rest, value);
        bind_import(script, cursor, top, value);
    } while (script_take(script, cursor, ","));
}

static void read_from(struct script *script, struct cursor *cursor)
{
    size_t offset = script_offset(script, cursor->at);
    struct str module = take_dotted_name(script, cursor);
    if (!script_take(script, cursor, "import"))
        return;
    if (script_take(script, cursor, "*")) {
        script_import_all(script, module, offset);
        return;
    }
    struct value package = script_import(script, module, offset);
    struct str prefix =
        str_ends(module, S(".")) ? module : str_concat(script->arena, module, S("."));

    struct cursor bracketed = script_inside(script, cursor->at), *names = cursor;
    if (code_is(&script->code, cursor->at, "(")) {
        cursor->at = bracketed.end + 1;
        names = &bracketed;
    }
    do {
        /* Each name may be a module of its own. */
        struct str name = take_dotted_name(script, names);
        if (!name.len || !script_spend(script, module.len))
            return;
        struct value inner = script_import(script, str_concat(script->arena, prefix, name), offset);
        bind_import(script, names, name, inner.flow ? inner : script_member(script, package, name));
    } while (script_take(script, names, ","));
}

/* An expression, or several with commas between them. */
static struct value read_tuple(struct script *script, struct cursor *cursor)
{
    struct cursor line = {cursor->at, find_in_line(script, *cursor, "")};
    script_spend_tokens(script, script->depth > 1 ? line.end - line.at : 0);
    struct item_list items = {0};
    do
        script_append(script, &items, script_read_expression(script, &line));
    while (script_take(script, &line, ","));
    script_read_block(script, line);
    cursor->at = line.end;
    if (!items.first->next)
        return items.first->value;
    return (struct value){.flow = script_flow_of(script, items.first), .items = items.first};
}

static void read_for(struct script *script, struct cursor *cursor)
{
    struct cursor pattern = {cursor->at, find_in_line(script, *cursor, "in")};
    cursor->at = pattern.end;
    if (!script_take(script, cursor, "in"))
        return;
    script_bind(script, script->scope, pattern,
                script_element(script, script_read_expression(script, cursor)));
}

/* An error from a request carries the response. */
static void read_except(struct script *script, struct cursor *cursor)
{
    size_t as = find_in_line(script, *cursor, "as :");
    if (as + 1 >= cursor->end || !code_is(&script->code, as, "as"))
        return;
    script_read_expression(script, cursor);
    cursor->at = as + 2;
    script_bind(
        script, script->scope, (struct cursor){as + 1, cursor->at},
        (struct value){.flow = flow_new(&script->flow, script->requests ? MARK_RESPONSE : 0)});
}

static void read_with(struct script *script, struct cursor *cursor)
{
    do {
        struct value value = script_read_expression(script, cursor);
        if (script_take(script, cursor, "as") && cursor->at < cursor->end) {
            struct cursor pattern = {cursor->at, code_after(&script->code, cursor->at)};
            script_bind(script, script->scope, pattern, value);
            cursor->at = pattern.end;
        }
    } while (script_take(script, cursor, ","));
}

static void read_global(struct script *script, struct cursor *cursor)
{
    do
        script_share(script, script_variable(script, take_dotted_name(script, cursor)));
    while (script_take(script, cursor, ","));
}

/* `a = ...`, `a, b = ...` and `a: Type = ...` declare their names in the current function. */
static bool read_assignment(struct script *script, struct cursor *cursor)
{
    const struct code *code = &script->code;
    bool starts = is_line(script, cursor->at - 1) || code_among(code, cursor->at - 1, "; :");
    if (!starts || code_at(code, cursor->at).kind != CODE_NAME ||
        !code_among(code, cursor->at + 1, "= , :"))
        return false;
    size_t after_type = cursor->at + 1 + code_is(code, cursor->at + 1, ":");
    struct cursor pattern = {cursor->at,
                             find_in_line(script, (struct cursor){after_type, cursor->end}, "= :")};
    if (pattern.end == cursor->end || !code_is(code, pattern.end, "="))
        return false;
    cursor->at = pattern.end + 1;
    if (script->depth == LIMIT_CODE_NESTING) {
        script->too_deep = true;
        return true;
    }
    script->depth++;
    script_bind(script, script->scope, pattern, read_tuple(script, cursor));
    script->depth--;
    return true;
}

static void read_return(struct script *script, struct cursor *cursor)
{
    do
        script_return(script, script_read_expression(script, cursor));
    while (script_take(script, cursor, ","));
}

/* A string that is a whole statement goes nowhere. */
static bool is_docstring(const struct script *script, size_t index)
{
    return code_at(&script->code, index).kind == CODE_STRING && is_line(script, index + 1);
}

static bool read_statement(struct script *script, struct cursor *cursor)
{
    static const struct {
        const char *keyword;
        void (*read)(struct script *script, struct cursor *cursor);
    } statements[] = {
        {"def", read_function},  {"class", read_class},   {"import", read_import},
        {"from", read_from},     {"for", read_for},       {"with", read_with},
        {"except", read_except}, {"global", read_global}, {"nonlocal", read_global},
        {"return", read_return}, {"yield", read_return},
    };
    if (is_line(script, cursor->at) || is_docstring(script, cursor->at)) {
        cursor->at++;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (code_is(&script->code, cursor->at, statements[i].keyword)) {
            cursor->at++;
            statements[i].read(script, cursor);
            return true;
        }
    }
    return script_take(script, cursor, "; : , if elif else while try finally async assert raise") ||
           read_assignment(script, cursor);
}

static bool read_operand(struct value *value, struct script *script, struct cursor *cursor)
{
    /* An expression that is cut short must leave the next line alone. */
    if (is_line(script, cursor->at))
        return true;
    if (!code_is(&script->code, cursor->at, "lambda"))
        return false;
    cursor->at++;
    struct cursor parameters = {cursor->at, find_in_line(script, *cursor, ": lambda")};
    cursor->at = parameters.end;
    script_take(script, cursor, ":");
    struct cursor body = {cursor->at, find_in_line(script, *cursor, ", for")};
    cursor->at = body.end;
    *value = script_define_function(script, parameters, body, true);
    return true;
}

void python_read(struct reading *reading)
{
    static const struct dialect python = {
        .language = LANGUAGE_PYTHON,
        .syntax = SYNTAX_PYTHON,
        .name = "python",
        .prefixes = "await not in * ** ~ + -",
        .choices = "or else",
        .tests = "== != < > <= >= is not in",
        .statement = read_statement,
        .operand = read_operand,
        .import = python_import,
        .finds_in_folder = python_finds_in_folder,
    };
    script_read(reading, &python);
}
