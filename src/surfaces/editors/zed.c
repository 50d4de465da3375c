#include "surfaces/editors/editors.h"

#include "surfaces/common/handler.h"

static bool has_hook(const struct doc *task)
{
    VEC_EACH (member, task->members)
        if (str_is(member->key, "hooks") && member->value->members.count)
            return true;
    return false;
}

void zed_hook_task(const struct match *match)
{
    if (has_hook(match->value))
        shape_handler(match);
}

void zed_task(const struct match *match)
{
    if (!has_hook(match->value))
        shape_handler(match);
}

void zed_server(const struct match *match)
{
    struct doc server = {.kind = DOC_MAP, .position = match->value->position};
    VEC_EACH (member, match->value->members) {
        struct doc_member field = *member;
        if (str_is(field.key, "path"))
            field.key = S("command");
        doc_add(match->scan->arena, &server, field);
    }
    struct match renamed = *match;
    renamed.value = &server;
    shape_mcp(&renamed);
}
