/* The script's own functions: parameters, bodies, and the calls that reach them. */
#include "base/limits.h"
#include "risk/code/script.h"

/* There is one for each call and callback, so it keeps only what is needed of the value. */
struct call_site {
    struct {
        struct flow_node *flow;
        struct variable *home;
        struct function *function;
    } callee;
    struct item *arguments;
    struct flow_node *result;
    bool is_callback;
    const struct function *caller;
    struct call_site *next;
};

/* Without a scope, the names are those that are already declared. */
static struct variable *bind_name(struct script *script, struct scope *scope, size_t index,
                                  struct value value)
{
    struct str name = script_word(script, index);
    struct variable *variable =
        scope ? script_declare(script, scope, name) : script_variable(script, name);
    script_assign(script, variable, value);
    return variable;
}

/* One name or bracket, then perhaps a type and a default. Returns the variable of a plain name. */
static struct variable *bind_element(struct script *script, struct scope *scope,
                                     struct cursor element, struct value value)
{
    const struct code *code = &script->code;
    while (element.at + 1 < element.end &&
           script_take(script, &element, "... * ** public private protected readonly"))
        continue;
    struct cursor fallback = {script_find(script, element, "=") + 1, element.end};
    if (fallback.at < fallback.end)
        value = script_either(script, value, items_at(script_read_list(script, fallback), 0));

    enum code_kind kind = element.at < element.end ? code_at(code, element.at).kind : CODE_END;
    if (kind == CODE_NAME && !code_among(code, element.at + 1, ". [ ("))
        return bind_name(script, scope, element.at, value);
    if (kind == CODE_OPEN)
        script_bind(script, scope, (struct cursor){element.at, code_after(code, element.at)},
                    value);
    return NULL;
}

static bool next_element(struct cursor *element, const struct script *script, struct cursor *list)
{
    if (list->at >= list->end)
        return false;
    *element = (struct cursor){list->at, script_find(script, *list, ",")};
    list->at = element->end + 1;
    return true;
}

static void bind_members(struct script *script, struct scope *scope, struct cursor list,
                         struct value object)
{
    const struct code *code = &script->code;
    struct cursor element;
    while (next_element(&element, script, &list)) {
        if (code_is(code, element.at, "type") && code_at(code, element.at + 1).kind == CODE_NAME)
            element.at++;
        struct value member = object;
        if (!code_is(code, element.at, "..."))
            member = script_member(script, object, script_word(script, element.at));
        size_t after_key = code_after(code, element.at);
        if (code_among(code, after_key, ": as"))
            element.at = after_key + 1;
        bind_element(script, scope, element, member);
    }
}

void script_bind(struct script *script, struct scope *scope, struct cursor pattern,
                 struct value value)
{
    const struct code *code = &script->code;
    bool bracketed =
        code_at(code, pattern.at).kind == CODE_OPEN && code_after(code, pattern.at) == pattern.end;
    if (bracketed && code_is(code, pattern.at, "{")) {
        bind_members(script, scope, script_inside(script, pattern.at), value);
        return;
    }
    if (!bracketed && script_find(script, pattern, ",") == pattern.end) {
        bind_element(script, scope, pattern, value);
        return;
    }
    struct cursor list = bracketed ? script_inside(script, pattern.at) : pattern, element;
    const struct item *item = value.items;
    while (next_element(&element, script, &list)) {
        bind_element(script, scope, element,
                     item ? item->value : (struct value){.flow = value.flow});
        item = item ? item->next : NULL;
    }
}

static void declare_parameters(struct script *script, struct function *function, struct cursor list)
{
    struct item_list parameters = {0};
    struct cursor element;
    while (next_element(&element, script, &list)) {
        /* A method's receiver is the variable that its class declares. */
        if (code_among(&script->code, element.at, "self cls this") &&
            (script->code.syntax == SYNTAX_PYTHON || code_is(&script->code, element.at, "this")))
            continue;
        struct value entry = {.flow = flow_new(&script->flow, MARK_PARAMETER)};
        entry.home =
            bind_element(script, &function->scope, element, (struct value){.flow = entry.flow});
        struct item *parameter = script_append(script, &parameters, entry);
        if (entry.home) {
            entry.home->is_parameter = true;
            parameter->keyword = entry.home->label;
        }
    }
    function->parameters = parameters.first;
}

struct value script_define_function(struct script *script, struct cursor parameters,
                                    struct cursor body, bool is_expression)
{
    struct function *function = ARENA_NEW(script->arena, struct function);
    script_open_scope(&function->scope, script, function);
    function->result = flow_new(&script->flow, 0);
    function->runs = script->is_installed ? flow_new(&script->flow, 0) : NULL;
    function->body = body;
    function->is_expression = is_expression;
    declare_parameters(script, function, parameters);
    bool was_searched = is_expression || script->code.syntax == SYNTAX_PYTHON;
    if (function->scope.depth < LIMIT_CODE_NESTING &&
        script_spend_tokens(script, was_searched ? body.end - body.at : 0)) {
        function->next = script->unread;
        script->unread = function;
    }
    return (struct value){.name = S("function"), .function = function};
}

void script_return(struct script *script, struct value value)
{
    if (script->scope->function)
        flow_connect(&script->flow, value.flow, script->scope->function->result, PASS_ALL);
}

static struct call_site *add_call_site(struct script *script, struct value callee,
                                       struct flow_node *result)
{
    struct call_site *site = ARENA_NEW(script->arena, struct call_site);
    *site = (struct call_site){.callee = {callee.flow, callee.home, callee.function},
                               .result = result,
                               .caller = script->scope->function,
                               .next = script->call_sites};
    script->call_sites = site;
    return site;
}

void script_note_call(struct script *script, struct value callee, struct item *arguments,
                      struct flow_node *result)
{
    add_call_site(script, callee, result)->arguments = arguments;
}

void script_note_callback(struct script *script, struct value callback, struct item *data,
                          struct flow_node *result)
{
    bool may_be_imported = script->imports_any && callback.flow && callback.members;
    if (!callback.function && !callback.home && !may_be_imported)
        return;
    struct call_site *site = add_call_site(script, callback, result);
    site->arguments = data;
    site->is_callback = true;
}

static void pass(struct script *script, struct value argument, struct value parameter)
{
    flow_connect(&script->flow, argument.flow, parameter.flow, PASS_ARGUMENT);
    bool telling = argument.text.len || argument.items || argument.function || argument.home;
    if (parameter.home && telling && script_spend(script, sizeof(struct item)))
        parameter.home->given = script_prepend(script, argument, parameter.home->given);
}

static void pass_arguments(struct script *script, const struct item *arguments,
                           const struct function *function)
{
    const struct item *next = function->parameters;
    for (const struct item *argument = arguments; argument; argument = argument->next) {
        const struct item *parameter = argument->keyword.len ? function->parameters : next;
        while (script_spend(script, 1) && parameter && argument->keyword.len &&
               !str_equal(parameter->keyword, argument->keyword))
            parameter = parameter->next;
        if (parameter)
            pass(script, argument->value, parameter->value);
        if (next)
            next = next->next;
    }
}

static void join_call(struct script *script, const struct call_site *site,
                      const struct function *function)
{
    struct flow *flow = &script->flow;
    if (function->runs)
        flow_connect(flow, site->caller ? site->caller->runs : flow_new(flow, MARK_RUNS),
                     function->runs, PASS_ALL);
    if (site->is_callback) {
        if (site->arguments->value.home && function->parameters)
            pass(script, site->arguments->value, function->parameters->value);
        for (const struct item *p = function->parameters; p && script_spend(script, 1); p = p->next)
            flow_connect(flow, site->arguments->value.flow, p->value.flow, PASS_ALL);
        flow_connect(flow, function->result, site->result, PASS_ALL);
        return;
    }
    pass_arguments(script, site->arguments, function);
    flow_connect(flow, function->result, site->result, PASS_RETURN);

    /* A function that returns something of its parameters returns this caller's arguments. */
    struct flow_node *gate = flow_gate(flow);
    flow_connect(flow, function->result, gate, PASS_OPENS);
    flow_connect(flow, script_flow_of(script, site->arguments), gate, PASS_ALL);
    flow_connect(flow, gate, site->result, PASS_ALL);
}

static const struct function *function_of(struct value value)
{
    return value.function || !value.home ? value.function : value.home->value.function;
}

/* A parameter that is called stands for each function that is passed for it. */
static void join_call_of_parameter(struct script *script, const struct call_site *site)
{
    const struct item *given = site->callee.home->given;
    for (; given && script_spend(script, 1); given = given->next) {
        const struct function *function = function_of(given->value);
        if (function && script_spend(script, sizeof *site))
            pass_arguments(script, site->arguments, function);
        else if (!function && given->value.flow && str_is(given->value.name, "resolver"))
            flow_connect(&script->flow, items_at(site->arguments, 0).flow, given->value.flow,
                         PASS_ALL);
    }
}

static void join_unknown_call(struct script *script, const struct call_site *site)
{
    struct flow *flow = &script->flow;
    if (!site->is_callback)
        flow_connect(flow, script_flow_of(script, site->arguments), site->result, PASS_UNKNOWN);
    if (script->reads_modules || !script->imports_any)
        return;
    script_hand_on(script, site->callee.flow, site->arguments);
    flow_connect(flow, site->callee.flow, site->result, PASS_CALLEE);
    for (const struct item *argument = site->arguments; argument; argument = argument->next) {
        const struct function *callback = function_of(argument->value);
        for (const struct item *p = callback ? callback->parameters : NULL;
             p && script_spend(script, 1); p = p->next)
            flow_connect(flow, site->callee.flow, p->value.flow, PASS_CALLEE);
    }
}

void script_read_bodies(struct script *script)
{
    while (script->unread) {
        struct function *function = script->unread;
        script->unread = function->next;
        script->scope = &function->scope;
        if (function->is_expression)
            script_return(script, items_at(script_read_list(script, function->body), 0));
        else
            script_read_block(script, function->body);
    }
}

void script_join_calls(struct script *script)
{
    script_read_bodies(script);
    for (const struct call_site *site = script->call_sites; site; site = site->next) {
        const struct function *function = function_of(
            (struct value){.home = site->callee.home, .function = site->callee.function});
        if (function)
            join_call(script, site, function);
        else
            join_unknown_call(script, site);
    }
    for (const struct call_site *site = script->call_sites; site; site = site->next)
        if (site->callee.home && site->callee.home->given)
            join_call_of_parameter(script, site);
}
