/* Scopes, variables and members. */
#include "base/limits.h"
#include "risk/code/script.h"

enum {
    GENERATED_NAMES_NEEDED = 12, /* to take a script for an obfuscator's work */
};

static struct variable *create(struct script *script, struct names *names, struct str name)
{
    struct variable *variable = ARENA_NEW(script->arena, struct variable);
    reading_spend(script->reading, COST_OF_WORD);
    variable->label = name;
    variable->number = (uint32_t)script->variables++;
    variable->value.flow = flow_new(&script->flow, 0);
    variable->value.home = variable;
    variable->value.members = &variable->own_members;
    names_put(script->arena, names, name, variable);
    return variable;
}

void script_open_scope(struct scope *scope, struct script *script, struct function *function)
{
    struct scope *parent = script->scope;
    script->too_deep |= parent->depth + 1 >= LIMIT_CODE_NESTING;
    *scope = (struct scope){.parent = parent,
                            .function = function ? function : parent->function,
                            .depth = parent->depth + 1,
                            .is_block = !function};
}

struct variable *script_declare(struct script *script, struct scope *scope, struct str name)
{
    struct variable *variable = names_get(&scope->variables, name);
    if (variable)
        return variable;
    if (str_at(name, 0) == '_' && script_matches(script, "code-generated-names", name) &&
        ++script->generated_names == GENERATED_NAMES_NEEDED)
        reading_signal(script->reading, S("obfuscated-code"), 0);
    return create(script, &scope->variables, name);
}

void script_share(struct script *script, struct variable *variable)
{
    struct names *names = &script->scope->variables;
    script->variables += !names_get(names, variable->label);
    names_put(script->arena, names, variable->label, variable);
}

/* Any assignment may be the one that counts, as in two branches. Appending makes no new one. */
static void remember(struct script *script, struct variable *variable, struct value value)
{
    bool has_others = value.home && (value.home->given || value.home->is_parameter);
    if (!value.text.len && !value.items && !has_others)
        return;
    struct item *earlier = variable->given;
    if (earlier && !value.home && earlier->value.text.len &&
        str_starts(value.text, earlier->value.text))
        earlier = earlier->next;
    variable->given = script_prepend(script, value, earlier);
}

void script_assign(struct script *script, struct variable *variable, struct value value)
{
    struct value *own = &variable->value;
    flow_connect(&script->flow, value.flow, own->flow, PASS_ALL);
    flow_connect(&script->flow, value.flow, variable->holder, PASS_HOLDER);
    remember(script, variable, value);
    /* `socket.onmessage = f` hands the function what the object receives. */
    if (value.function && variable->holder && str_starts(variable->label, S("on"))) {
        struct item *event = script_prepend(script, (struct value){.flow = variable->holder}, NULL);
        script_note_callback(script, value, event, NULL);
    }
    own->text = value.text;
    own->is_content = value.is_content;
    own->items = value.items;
    if (str_is(value.name, "stream"))
        variable->stream = value.home ? value.home->stream : value.flow;
    if (value.name.len)
        own->name = value.name;
    if (value.function)
        own->function = value.function;
    if (value.members || value.name.len)
        own->members = value.members ? value.members : &variable->library_members;
}

/* Gives a value what signatures say of its name. */
static void describe(struct script *script, struct value *value, struct value object,
                     struct str label)
{
    const struct stanza *meaning = script_value_meaning(script, value->name);
    if (!meaning)
        return;
    struct str is = stanza_get(meaning, "is");
    unsigned marks = 0;
    if (str_is(is, "environment")) {
        marks = MARK_SECRETS_INSIDE;
    } else if (str_is(is, "variable")) {
        value->text = str_format(script->arena, "${%.*s}", STR_ARG(label));
        marks = script_matches(script, "code-token-names", label) ? MARK_TOKEN : 0;
    } else if (str_is(is, "own-file") || str_is(is, "own-folder")) {
        value->text = script_own_path(script, str_is(is, "own-folder")).text;
    } else if (str_is(is, "parent")) {
        value->text = script_parent_path(script, object).text;
    } else {
        value->text = stanza_get(meaning, "text");
    }
    if (marks)
        flow_connect(&script->flow, flow_new(&script->flow, marks), value->flow, PASS_ALL);
}

static struct variable *global(struct script *script, struct str name)
{
    struct variable *variable = names_get(&script->globals->variables, name);
    if (!variable) {
        variable = create(script, &script->globals->variables, name);
        variable->value.name = name;
        flow_connect(&script->flow, script->imports_all, variable->value.flow, PASS_ALL);
        describe(script, &variable->value, (struct value){0}, name);
    }
    return variable;
}

struct variable *script_variable(struct script *script, struct str name)
{
    size_t work = (script->scope->depth + 1) * (COST_OF_STEP + name.len / sizeof work);
    const struct scope *scope = reading_spend(script->reading, work) ? script->scope : NULL;
    for (; scope && scope != script->globals; scope = scope->parent) {
        struct variable *variable = names_get(&scope->variables, name);
        if (variable)
            return variable;
    }
    return global(script, name);
}

struct value script_named(struct script *script, struct str name)
{
    struct value value = {.name = str_head(name, LONGEST_NAME)};
    value.members = &global(script, value.name)->own_members;
    return value;
}

static struct str member_name(struct script *script, struct str object, struct str name)
{
    if (!object.len || object.len > LONGEST_NAME)
        object = S("?");
    struct buf dotted = {.arena = script->arena};
    buf_reserve(&dotted, object.len + 1 + name.len);
    buf_add(&dotted, object);
    buf_add_byte(&dotted, '.');
    buf_add(&dotted, name);
    return buf_str(&dotted);
}

struct value script_member(struct script *script, struct value object, struct str name)
{
    name = str_head(name, LONGEST_NAME);
    if (object.name.len && str_find_byte(object.name, '.') == STR_NONE &&
        signatures_listed(script->signatures, "code-global-objects", object.name))
        return global(script, name)->value;
    if (object.name.len && (str_is(name, "default") || str_is(name, "__dict__")))
        return object;

    struct variable *member = object.members ? names_get(object.members, name) : NULL;
    if (member)
        return member->value;

    struct value value = {0};
    if (object.members) {
        member = create(script, object.members, name);
        member->holder = object.home ? object.flow : NULL;
        value = member->value;
    } else {
        value.flow = flow_new(&script->flow, 0);
    }
    flow_connect(&script->flow, object.flow, value.flow, PASS_MEMBER);
    value.name = member_name(script, object.name, name);
    describe(script, &value, object, name);
    if (member)
        member->value = value;
    return value;
}
