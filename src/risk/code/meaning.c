/* Looking dotted names up in signatures/code/. Most names fit none of its many patterns, so these
 * are first tried as two long ones. */
#include "risk/code/script.h"

/* PCRE2 is quick with many alternatives only if they all start alike. */
enum group {
    GROUP_ANCHORED,
    GROUP_FLOATING,
    GROUP_ALONE, /* it might mean something else as a part of a longer pattern */
    GROUP_COUNT
};

enum {
    /* An argument is tried this far, which covers the name of any encoding or mode. */
    LONGEST_OPTION = 32,
    /* Common names come early, and a table of all the rare ones would cost more than it saves. */
    MOST_UNFITTING = 8192,
};

struct spelling {
    const struct stanza *stanza;
    const struct setting *pattern;
    enum group group;
};

/* The stanzas of one kind, for one language. */
struct glossary {
    VEC(struct spelling) spellings;
    struct setting any_of[GROUP_COUNT]; /* matches wherever one of the group may */
    struct map fitting; /* the stanzas for each name that got past those, or that is common */
};

/* Only `(?:` is safe: other groups bring numbers and options, and `\Q` quotes what follows. */
static enum group group_of(struct str pattern)
{
    for (size_t i = 0; i < pattern.len; i++) {
        struct str rest = str_skip(pattern, i);
        if (str_starts(rest, S("\\Q")) || str_starts(rest, S("\\c")) ||
            (rest.ptr[0] == '(' && !str_starts(rest, S("(?:"))))
            return GROUP_ALONE;
        i += rest.ptr[0] == '\\';
    }
    return str_starts(pattern, S("^")) ? GROUP_ANCHORED : GROUP_FLOATING;
}

static struct str any_of_group(struct arena *arena, const struct glossary *glossary,
                               enum group group)
{
    struct strs patterns = {0};
    VEC_EACH (spelling, glossary->spellings)
        if (spelling->group == group)
            VEC_PUSH(arena, &patterns, spelling->pattern->value);
    return group == GROUP_ALONE && patterns.count ? S("^") : strs_join(arena, patterns, S("|"));
}

static struct glossary *new_glossary(struct script *script, const char *kind)
{
    struct arena *arena = script->reading->scan->arena;
    struct glossary *glossary = ARENA_NEW(arena, struct glossary);
    struct stanzas all = signatures_of_kind(script->signatures, kind);
    VEC_EACH (stanza, all)
        VEC_EACH (setting, (*stanza)->settings)
            if (str_is(setting->key, script->dialect->name))
                VEC_PUSH(arena, &glossary->spellings,
                         (struct spelling){*stanza, setting, group_of(setting->value)});
    for (enum group group = 0; group < GROUP_COUNT; group++)
        glossary->any_of[group] = signatures_keep_filter(
            script->signatures, any_of_group(script->arena, glossary, group));
    return glossary;
}

static bool matches(struct script *script, const struct setting *pattern, struct str name)
{
    struct str found;
    return pattern->value.len && signatures_search(&found, script->signatures, pattern, name, 0);
}

static struct stanzas stanzas_for(struct script *script, struct glossary *glossary, struct str name)
{
    const struct stanzas *known = map_get(&glossary->fitting, name);
    if (known)
        return *known;
    reading_spend(script->reading, name.len / 2);
    bool may_fit[GROUP_COUNT], any_may_fit = false;
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        may_fit[group] = matches(script, &glossary->any_of[group], name);
        any_may_fit |= may_fit[group];
    }
    if (any_may_fit ? !reading_spend(script->reading, COST_OF_LEAD + name.len)
                    : glossary->fitting.count >= MOST_UNFITTING)
        return (struct stanzas){0};

    struct arena *arena = script->reading->scan->arena;
    struct stanzas *fitting =
        MAP_ENSURE(arena, &glossary->fitting, str_copy(arena, name), struct stanzas);
    if (!any_may_fit)
        return *fitting;
    VEC_EACH (spelling, glossary->spellings)
        if (may_fit[spelling->group] && matches(script, spelling->pattern, name))
            VEC_PUSH(arena, fitting, spelling->stanza);
    return *fitting;
}

static bool arguments_fit(struct script *script, const struct stanza *stanza,
                          const struct item *arguments)
{
    if (!stanza_get(stanza, "argument").len)
        return true;
    for (; arguments; arguments = arguments->next)
        if (value_has_text(arguments->value) &&
            signatures_match_key(script->signatures, stanza, "argument",
                                 str_head(arguments->value.text, LONGEST_OPTION)))
            return true;
    return false;
}

const struct stanza *script_call_meaning(struct script *script, struct str name,
                                         const struct item *arguments)
{
    if (!name.len)
        return NULL;
    if (!script->memory->calls)
        script->memory->calls = new_glossary(script, "call");
    struct stanzas fitting = stanzas_for(script, script->memory->calls, name);
    VEC_EACH (stanza, fitting)
        if (arguments_fit(script, *stanza, arguments))
            return *stanza;
    return NULL;
}

const struct stanza *script_value_meaning(struct script *script, struct str name)
{
    if (!script->memory->values)
        script->memory->values = new_glossary(script, "value");
    struct stanzas fitting = stanzas_for(script, script->memory->values, name);
    return fitting.count ? fitting.items[0] : NULL;
}
