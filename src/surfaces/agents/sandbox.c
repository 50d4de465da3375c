/* The settings of an agent's own sandbox. signatures/kinds/agent-sandbox.ini lists the keys. */
#include "surfaces/agents/agents.h"

#include "model/place.h"
#include "signatures/search.h"

static bool is_like(const struct match *match, const char *key, struct str text)
{
    struct str pattern = stanza_get(match->surface, key);
    return !pattern.len || signatures_match(match->scan->signatures,
                                            str_cstring(match->scan->arena, pattern), text);
}

static bool is_wanted(const struct match *match)
{
    struct str value = doc_text(match->value);
    struct str lacks = stanza_get(match->surface, "lacks");
    if (lacks.len)
        return doc_is(match->value, DOC_MAP) && !doc_get_str(match->value, lacks);
    if (!value.len && !match->value->members.count)
        return false;
    return signatures_admit(match->scan->signatures, match->surface, value) &&
           is_like(match, "like", value) && is_like(match, "key-like", match->name);
}

static bool is_any_set(const struct doc *root, struct str ways)
{
    for (struct str way; str_next_word(&way, &ways);) {
        const struct doc *value = root;
        for (struct str key; str_next_field(&key, &way, '/');)
            value = doc_get_str(value, key);
        if (doc_members(value).count || (doc_text(value).len && !doc_is_false(value)))
            return true;
    }
    return false;
}

/* A condition is about the whole file, so only the first value that comes to it is a finding. */
static bool conditions_hold(const struct match *match)
{
    struct scan *scan = match->scan;
    struct str given = stanza_get(match->surface, "given");
    struct str unless = stanza_get(match->surface, "unless");
    if (!given.len && !unless.len)
        return true;
    return scan_first_visit(scan, match->file.node,
                            str_cstring(scan->arena, match->surface->name)) &&
           (!given.len || is_any_set(match->root, given)) && !is_any_set(match->root, unless);
}

void agents_sandbox_setting(const struct match *match)
{
    struct scan *scan = match->scan;
    if (!is_wanted(match) || place_among_dependencies(scan, match->file.node) ||
        !conditions_hold(match))
        return;
    struct handoff handoff = match_handoff(match, S("agent-sandbox-weakened"));
    handoff.message = stanza_prose(scan->arena, match->surface, "means");
    handoff.handler =
        doc_is_scalar(match->value) ? handoff.message : match_canonical(match, match->value);
    match_add_handoff(scan, handoff);
}

static void add_hosts(const struct match *list, const struct map *denied)
{
    VEC_EACH (member, list->value->members) {
        struct match host = match_member(list, member);
        if (!map_get(denied, doc_text(host.value)))
            agents_sandbox_setting(&host);
    }
}

void agents_sandbox_hosts(const struct match *match)
{
    struct arena scratch = {0};
    struct map denied = {0};
    struct strs hosts = {0};
    doc_add_texts(&hosts, &scratch,
                  doc_get_str(match->value, stanza_get(match->surface, "denied-in")));
    VEC_EACH (host, hosts)
        map_put(&scratch, &denied, *host, host);
    VEC_EACH (member, match->value->members) {
        if (!str_equal(member->key, stanza_get(match->surface, "allowed-in")))
            continue;
        struct match list = match_member(match, member);
        add_hosts(&list, &denied);
    }
    arena_release(&scratch);
}
