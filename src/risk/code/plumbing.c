/* Calls that move data about, or build strings and paths: those of signatures/code/plumbing.ini. */
#include "risk/code/call.h"

static struct value does_give(struct script *script __attribute__((unused)), struct call call)
{
    return (struct value){.text = stanza_get(call.meaning, "text")};
}

static struct value does_store(struct script *script, struct call call)
{
    if (call.receiver.home)
        flow_connect(&script->flow, script_flow_of(script, call.arguments), call.receiver.flow,
                     PASS_ALL);
    return script_call_unknown(script, call);
}

static struct value does_carry(struct script *script, struct call call)
{
    struct value result = script_call_back(script, call, script_call_inputs(script, call));
    struct value source = call.receiver.text.ptr ? call.receiver : call_first(call);
    if (stanza_get(call.meaning, "text").len)
        source = (struct value){.text = stanza_get(call.meaning, "text")};
    result.text = source.text;
    result.is_content = source.is_content;
    return result;
}

static struct value does_spell(struct script *script, struct call call)
{
    struct value result = does_carry(script, call);
    result.flow = flow_through(&script->flow, result.flow, PASS_BYTES);
    return result;
}

static struct value does_wrap(struct script *script __attribute__((unused)), struct call call)
{
    return call_first(call);
}

/* The member that the first argument names. */
static struct value does_pick(struct script *script, struct call call)
{
    struct value member = {.flow = flow_through(&script->flow, call.receiver.flow, PASS_MEMBER)};
    if (str_ends(call.callee.name, S("getenv")))
        call.receiver = script_member(script, script_named(script, S("os")), S("environ"));
    if (value_has_text(call_first(call)))
        member = script_member(script, call.receiver, call_first(call).text);
    struct value fallback = {.flow = flow_new(&script->flow, 0)};
    script_note_call(script, call.callee, call.arguments, fallback.flow);
    return script_either(script, member, fallback);
}

static struct value does_member(struct script *script, struct call call)
{
    struct value name = items_at(call.arguments, 1);
    return value_has_text(name) ? script_member(script, call_first(call), name.text)
                                : (struct value){0};
}

static struct value does_join_path(struct script *script, struct call call)
{
    struct item start = {.value = call.receiver, .next = call.arguments};
    return script_join(script, value_has_text(call.receiver) ? &start : call.arguments, S("/"));
}

/* `list.join(separator)` and `separator.join(list)`. */
static struct value does_join(struct script *script, struct call call)
{
    bool list_first = script->code.syntax == SYNTAX_JAVASCRIPT;
    struct value list = list_first ? call.receiver : call_first(call);
    struct value separator = list_first ? call_first(call) : call.receiver;
    struct value result = {0};
    if (list.items && value_has_text(separator))
        result = script_join(script, list.items, separator.text);
    bool has_start = list.items && value_has_text(list.items->value) && result.text.len;
    result.flow =
        flow_union(&script->flow, result.flow,
                   flow_through(&script->flow, list.flow, has_start ? PASS_EMBEDDED : PASS_ALL));
    return result;
}

static struct value does_format(struct script *script, struct call call)
{
    if (!value_has_text(call.receiver))
        return script_call_unknown(script, call);
    return script_format(script, call.receiver, call.arguments);
}

static struct value does_parent(struct script *script, struct call call)
{
    return script_parent_path(script, call_first(call));
}

/* `new URL(path, base)`. */
static struct value does_address(struct script *script, struct call call)
{
    struct item path = {.value = call_first(call)};
    struct item base = {.value = script_parent_path(script, items_at(call.arguments, 1)),
                        .next = &path};
    return value_has_text(base.value) ? script_join(script, &base, S("/"))
                                      : does_carry(script, call);
}

/* What the executor hands to its first parameter is the promise's value. */
static struct value does_promise(struct script *script, struct call call)
{
    struct value resolver = {.flow = flow_new(&script->flow, 0), .name = S("resolver")};
    const struct function *executor = call_first(call).function;
    if (executor && executor->parameters && executor->parameters->value.home)
        executor->parameters->value.home->given = script_prepend(script, resolver, NULL);
    return (struct value){.flow = resolver.flow};
}

/* `f.call(self, ...)`, `f.apply(self, [...])` and `f.bind(self)`, and their like in `Reflect`. */
static struct value does_forward(struct script *script, struct call call)
{
    struct item *arguments = call.arguments ? call.arguments->next : NULL;
    if (str_ends(call.callee.name, S(".bind")))
        return call.receiver;
    bool reflects = str_starts(call.callee.name, S("Reflect."));
    if (reflects)
        call.receiver = call_first(call);
    while (reflects && arguments && arguments->next && !arguments->value.items)
        arguments = arguments->next;
    if (arguments && (reflects || str_ends(call.callee.name, S(".apply"))) &&
        arguments->value.items)
        arguments = arguments->value.items;
    struct call inner = {.callee = call.receiver, .arguments = arguments, .offset = call.offset};
    const struct stanza *meaning = script_call_meaning(script, inner.callee.name, arguments);
    bool again = meaning && str_is(stanza_get(meaning, "does"), "forward");
    return again ? script_call_unknown(script, inner) : script_call(script, inner);
}

const struct action script_plumbing[] = {
    {"give", does_give},           {"store", does_store},     {"carry", does_carry},
    {"wrap", does_wrap},           {"pick", does_pick},       {"member", does_member},
    {"join-path", does_join_path}, {"join", does_join},       {"format", does_format},
    {"parent", does_parent},       {"address", does_address}, {"promise", does_promise},
    {"forward", does_forward},     {"spell", does_spell},     {0},
};
