#include "risk/code/call.h"

struct flow_node *script_call_inputs(struct script *script, struct call call)
{
    return flow_union(&script->flow, call.receiver.flow, script_flow_of(script, call.arguments));
}

struct value script_call_back(struct script *script, struct call call, struct flow_node *data)
{
    struct value result = {.flow = flow_new(&script->flow, 0)};
    flow_connect(&script->flow, data, result.flow, PASS_ALL);
    struct value element =
        script_element(script, (struct value){.flow = data, .items = call.receiver.items});
    struct item *handed = NULL;
    for (struct item *argument = call.arguments; argument; argument = argument->next) {
        const struct stanza *meaning = script_call_meaning(script, argument->value.name, NULL);
        struct str does = meaning ? stanza_get(meaning, "does") : S("");
        if (str_is(does, "evaluate") || str_is(does, "run"))
            script_use(script, str_is(does, "run") ? USE_RUN : USE_EVALUATE, element, call.offset);
        else if (str_is(does, "decode"))
            flow_connect(&script->flow, flow_new(&script->flow, MARK_DECODED), result.flow,
                         PASS_ALL);
        else if (argument->value.function || (data && argument->value.members)) {
            if (!handed)
                handed = script_prepend(script, element, NULL);
            script_note_callback(script, argument->value, handed, result.flow);
        }
    }
    return result;
}

struct value script_call_unknown(struct script *script, struct call call)
{
    struct value result = script_call_back(script, call, call.receiver.flow);
    script_note_call(script, call.callee, call.arguments, result.flow);
    /* An instance has the methods of its class. */
    if (str_is(call.callee.name, "class"))
        result.members = call.callee.members;
    return result;
}

static struct value act(struct script *script, struct call call)
{
    const struct action *tables[] = {script_effects, script_plumbing};
    struct str does = call.meaning ? stanza_get(call.meaning, "does") : S("");
    for (size_t i = 0; call.meaning && i < COUNT_OF(tables); i++)
        for (const struct action *action = tables[i]; action->name; action++)
            if (str_is(does, action->name))
                return action->does(script, call);
    return script_call_unknown(script, call);
}

struct value script_call(struct script *script, struct call call)
{
    call.meaning = script_call_meaning(script, call.callee.name, call.arguments);
    struct value result = act(script, call);
    struct str name = call.callee.name;
    if (!result.name.len && name.len && name.len <= LONGEST_NAME && !call.callee.function)
        result.name = str_concat(script->arena, name, S("()"));
    return result;
}
