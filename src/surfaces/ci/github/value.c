#include "surfaces/ci/github/value.h"

#include "base/limits.h"

struct ci_value ci_value_of_text(struct str text)
{
    return (struct ci_value){.known = true, .kind = DOC_STRING, .text = text};
}

/* The lowest bit, since marks are declared worst first. Without any, a number above them all. */
static unsigned rank(unsigned marks)
{
    return (marks & (0U - marks)) - 1U;
}

void ci_value_mix(struct ci_value *value, struct ci_value other)
{
    if (rank(other.marks) < rank(value->marks)) {
        value->source = other.source;
        value->via = other.via;
    }
    value->marks |= other.marks;
}

struct ci_value ci_value_marked(struct ci_value value, struct ci_value other)
{
    ci_value_mix(&value, other);
    return value;
}

struct ci_value ci_value_unknown(struct ci_value other)
{
    return ci_value_marked((struct ci_value){0}, other);
}

struct ci_value ci_value_either(struct ci_value first, struct ci_value second)
{
    bool alike = first.known == second.known && first.kind == second.kind &&
                 first.structure == second.structure && str_equal(first.text, second.text);
    return ci_value_marked(alike ? first : ci_value_unknown(first), second);
}

struct ci_value ci_value_through(struct arena *arena, struct ci_value value, struct step place)
{
    if (!(value.marks & CI_OUTSIDER_TEXT) || value.via.count >= LIMIT_CHAIN_STEPS)
        return value;
    /* Copies of a value share its places, so these are never added to in place. */
    struct steps via = {0};
    VEC_EACH (step, value.via)
        VEC_PUSH(arena, &via, *step);
    VEC_PUSH(arena, &via, place);
    value.via = via;
    return value;
}

const struct ci_binding *ci_binding_named(const struct ci_bindings *bindings, struct str name)
{
    for (size_t i = bindings->count; i-- > 0;)
        if (str_equal_nocase(bindings->items[i].name, name))
            return &bindings->items[i];
    return NULL;
}
