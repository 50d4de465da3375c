/* Scopes, variables and members. One table holds them all, by owner and name. */
#include "base/limits.h"
#include "risk/code/script.h"

enum {
    GENERATED_NAMES_NEEDED = 12, /* to take a script for an obfuscator's work */
};

static struct str key_of(struct script *script, const void *owner, struct str name)
{
    script->key.len = 0;
    buf_add(&script->key, MAP_KEY(owner));
    buf_add(&script->key, name);
    return buf_str(&script->key);
}

static struct variable *filed(struct script *script, const void *owner, struct str name)
{
    return map_get(&script->variables, key_of(script, owner, name));
}

static void file_under(struct script *script, const void *owner, struct variable *variable)
{
    struct str key = str_copy(script->arena, key_of(script, owner, variable->label));
    map_put(script->arena, &script->variables, key, variable);
}

static struct variable *create(struct script *script, const void *owner, struct str name)
{
    struct variable *variable = ARENA_NEW(script->arena, struct variable);
    reading_spend(script->reading, COST_OF_WORD);
    variable->label = name;
    variable->number = (uint32_t)script->variables.count;
    variable->value =
        (struct value){.flow = flow_new(&script->flow, 0), .home = variable, .owner = variable};
    file_under(script, owner, variable);
    return variable;
}

void scope_open(struct scope *scope, struct script *script, struct function *function)
{
    struct scope *parent = script->scope;
    script->too_deep |= parent->depth + 1 >= LIMIT_CODE_NESTING;
    *scope = (struct scope){parent, function ? function : parent->function, parent->depth + 1,
                            !function};
}

struct variable *variable_declare(struct script *script, const struct scope *scope, struct str name)
{
    struct variable *variable = filed(script, scope, name);
    if (variable)
        return variable;
    if (str_at(name, 0) == '_' && script_matches(script, "code-generated-names", name) &&
        ++script->generated_names == GENERATED_NAMES_NEEDED)
        reading_signal(script->reading, S("obfuscated-code"), 0);
    return create(script, scope, name);
}

void variable_share(struct script *script, struct variable *variable)
{
    file_under(script, script->scope, variable);
}

/* Any assignment may be the one that counts, as in two branches. Appending makes no new one. */
static void remember(struct script *script, struct variable *variable, struct value value)
{
    bool has_others = value.home && (value.home->given || value.home->is_parameter);
    if (!value.text.len && !value.items && !has_others)
        return;
    struct item *earlier = variable->given, **tail = &variable->given;
    if (earlier && !value.home && earlier->value.text.len &&
        str_starts(value.text, earlier->value.text))
        earlier = earlier->next;
    items_add(script, &tail, value, S(""));
    *tail = earlier;
}

void variable_assign(struct script *script, struct variable *variable, struct value value)
{
    struct value *own = &variable->value;
    flow_connect(&script->flow, value.flow, own->flow, PASS_ALL);
    flow_connect(&script->flow, value.flow, variable->holder, PASS_HOLDER);
    remember(script, variable, value);
    /* `socket.onmessage = f` hands the function what the object receives. */
    if (value.function && variable->holder && str_starts(variable->label, S("on"))) {
        struct item *event = NULL, **tail = &event;
        items_add(script, &tail, (struct value){.flow = variable->holder}, S(""));
        function_call_back(script, value, event, NULL);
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
    if (value.owner || value.name.len)
        own->owner = value.owner ? value.owner : own->flow;
}

/* Gives a value what signatures say of its name. */
static void describe(struct script *script, struct value *value, struct value object,
                     struct str label)
{
    const struct stanza *meaning = meaning_of_value(script, value->name);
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
        value->text = path_of_script(script, str_is(is, "own-folder")).text;
    } else if (str_is(is, "parent")) {
        value->text = path_parent(script, object).text;
    } else {
        value->text = stanza_get(meaning, "text");
    }
    if (marks)
        flow_connect(&script->flow, flow_new(&script->flow, marks), value->flow, PASS_ALL);
}

static struct variable *global(struct script *script, struct str name)
{
    struct variable *variable = filed(script, script->globals, name);
    if (!variable) {
        variable = create(script, script->globals, name);
        variable->value.name = name;
        flow_connect(&script->flow, script->imports_all, variable->value.flow, PASS_ALL);
        describe(script, &variable->value, (struct value){0}, name);
    }
    return variable;
}

struct variable *variable_find(struct script *script, struct str name)
{
    for (const struct scope *scope = script->scope;
         scope && reading_spend(script->reading, COST_OF_STEP + name.len / sizeof scope);
         scope = scope->parent) {
        struct variable *variable = filed(script, scope, name);
        if (variable)
            return variable;
    }
    return global(script, name);
}

struct value value_named(struct script *script, struct str name)
{
    struct value value = {.name = str_head(name, LONGEST_NAME)};
    value.owner = global(script, value.name);
    return value;
}

static struct str member_name(struct script *script, struct str object, struct str name)
{
    if (!object.len || object.len > LONGEST_NAME)
        object = S("?");
    script->key.len = 0;
    buf_add(&script->key, object);
    buf_add_byte(&script->key, '.');
    buf_add(&script->key, name);
    return str_copy(script->arena, buf_str(&script->key));
}

struct value value_member(struct script *script, struct value object, struct str name)
{
    name = str_head(name, LONGEST_NAME);
    if (object.name.len && str_find_byte(object.name, '.') == STR_NONE &&
        signatures_listed(script->signatures, "code-global-objects", object.name))
        return global(script, name)->value;
    if (object.name.len && (str_is(name, "default") || str_is(name, "__dict__")))
        return object;

    struct variable *member = object.owner ? filed(script, object.owner, name) : NULL;
    if (member)
        return member->value;

    struct value value = {0};
    if (object.owner) {
        member = create(script, object.owner, name);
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
