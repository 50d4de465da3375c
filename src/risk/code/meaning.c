/* Looking dotted names up in signatures/code/. Each name is matched once for each scan, while there
 * is room to remember it. */
#include "risk/code/script.h"

enum {
    MOST_SHARED_NAMES = 32000
};

static const struct stanzas *stanzas_for(struct script *script, const char *kind,
                                         struct map *shared, struct map *own, struct str name)
{
    struct stanzas *fitting = map_get(shared, name);
    if (!fitting)
        fitting = map_get(own, name);
    if (fitting)
        return fitting;

    bool is_full = shared->count >= MOST_SHARED_NAMES;
    struct arena *arena = is_full ? script->arena : script->reading->scan->arena;
    fitting = MAP_ENSURE(arena, is_full ? own : shared, str_copy(arena, name), struct stanzas);
    struct stanzas all = signatures_of_kind(script->signatures, kind);
    VEC_EACH (stanza, all)
        if (signatures_match_key(script->signatures, *stanza, script->dialect->name, name))
            VEC_PUSH(arena, fitting, *stanza);
    return fitting;
}

static bool arguments_fit(struct script *script, const struct stanza *stanza,
                          const struct item *arguments)
{
    /* These name an encoding or a mode. */
    enum {
        LONGEST_OPTION = 32
    };
    if (!stanza_get(stanza, "argument").len)
        return true;
    for (; arguments; arguments = arguments->next)
        if (value_has_text(arguments->value) &&
            signatures_match_key(script->signatures, stanza, "argument",
                                 str_head(arguments->value.text, LONGEST_OPTION)))
            return true;
    return false;
}

const struct stanza *meaning_of_call(struct script *script, struct str name,
                                     const struct item *arguments)
{
    if (!name.len)
        return NULL;
    const struct stanzas *fitting = stanzas_for(script, "call", &script->memory->meanings.of_calls,
                                                &script->meanings.of_calls, name);
    VEC_EACH (stanza, *fitting)
        if (arguments_fit(script, *stanza, arguments))
            return *stanza;
    return NULL;
}

const struct stanza *meaning_of_value(struct script *script, struct str name)
{
    const struct stanzas *fitting = stanzas_for(
        script, "value", &script->memory->meanings.of_values, &script->meanings.of_values, name);
    return fitting->count ? fitting->items[0] : NULL;
}
