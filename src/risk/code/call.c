#include "risk/code/call.h"

struct value call_first(struct call call)
{
    return items_at(call.arguments, 0);
}

struct flow_node *call_inputs(struct script *script, struct call call)
{
    return flow_union(&script->flow, call.receiver.flow, items_flow(script, call.arguments));
}

struct value call_back(struct script *script, struct call call, struct flow_node *data)
{
    struct value result = {.flow = flow_new(&script->flow, 0)};
    flow_connect(&script->flow, data, result.flow, PASS_ALL);
    struct value element =
        value_element(script, (struct value){.flow = data, .items = call.receiver.items});
    struct item *handed = NULL, **tail = &handed;
    for (struct item *argument = call.arguments; argument; argument = argument->next) {
        const struct stanza *meaning = meaning_of_call(script, argument->value.name, NULL);
        struct str does = meaning ? stanza_get(meaning, "does") : S("");
        if (str_is(does, "evaluate") || str_is(does, "run"))
            sink_use(script, str_is(does, "run") ? USE_RUN : USE_EVALUATE, element, call.offset);
        else if (str_is(does, "decode"))
            flow_connect(&script->flow, flow_new(&script->flow, MARK_DECODED), result.flow,
                         PASS_ALL);
        else if (argument->value.function || (data && argument->value.members)) {
            if (!handed)
                items_add(script, &tail, element, S(""));
            function_call_back(script, argument->value, handed, result.flow);
        }
    }
    return result;
}

struct value call_unknown(struct script *script, struct call call)
{
    struct value result = call_back(script, call, call.receiver.flow);
    function_call(script, call.callee, call.arguments, result.flow);
    /* An instance has the methods of its class. */
    if (str_is(call.callee.name, "class"))
        result.members = call.callee.members;
    return result;
}

static struct value act(struct script *script, struct call call)
{
    const struct action *tables[] = {effect_actions, plumbing_actions};
    struct str does = call.meaning ? stanza_get(call.meaning, "does") : S("");
    for (size_t i = 0; call.meaning && i < COUNT_OF(tables); i++)
        for (const struct action *action = tables[i]; action->name; action++)
            if (str_is(does, action->name))
                return action->does(script, call);
    return call_unknown(script, call);
}

struct value call_read(struct script *script, struct call call)
{
    call.meaning = meaning_of_call(script, call.callee.name, call.arguments);
    struct value result = act(script, call);
    struct str name = call.callee.name;
    if (!result.name.len && name.len && name.len <= LONGEST_NAME && !call.callee.function)
        result.name = str_concat(script->arena, name, S("()"));
    return result;
}
