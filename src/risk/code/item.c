/* Lists of values, and values that may be any of several. */
#include "risk/code/script.h"

struct item *script_prepend(struct script *script, struct value value, struct item *next)
{
    struct item *item = ARENA_NEW(script->arena, struct item);
    item->value = value;
    item->next = next;
    return item;
}

struct item *script_append(struct script *script, struct item_list *list, struct value value)
{
    struct item *item = script_prepend(script, value, NULL);
    if (list->last)
        list->last->next = item;
    else
        list->first = item;
    list->last = item;
    return item;
}

struct flow_node *script_flow_of(struct script *script, const struct item *items)
{
    struct flow_node *all = NULL;
    for (; items; items = items->next)
        all = flow_union(&script->flow, all, items->value.flow);
    return all;
}

/* A variable without a name, which may be each of the items. */
static struct variable *any_of(struct script *script, struct item *items)
{
    struct variable *variable = ARENA_NEW(script->arena, struct variable);
    variable->given = items;
    variable->label = S("unknown");
    return variable;
}

static int knowledge_of(struct value value)
{
    if (value.text.len || value.function || value.items)
        return 2;
    return value.name.len && value.name.ptr[0] != '?';
}

struct value script_either(struct script *script, struct value first, struct value second)
{
    struct value value = knowledge_of(second) > knowledge_of(first) ? second : first;
    value.flow = flow_union(&script->flow, first.flow, second.flow);
    value.home = NULL;
    if ((first.text.len || first.items) && (second.text.len || second.items))
        value.home =
            any_of(script, script_prepend(script, first, script_prepend(script, second, NULL)));
    return value;
}

struct value script_element(struct script *script, struct value list)
{
    return (struct value){.flow = list.flow,
                          .home = list.items ? any_of(script, list.items) : NULL};
}
