/* Whether a resolver passes queries on shows only in the log of a zone's owner. */
#include "probe/passive/routes.h"

static void note_resolvers(struct look *look)
{
    struct strs servers = {0};
    struct str line, settings = audit_text(look->audit, "/etc/resolv.conf");
    while (str_next_line(&line, &settings))
        if (str_is(look_word(line, 0), "nameserver"))
            VEC_PUSH(look->arena, &servers, look_word(line, 1));
    struct str did = S("read /etc/resolv.conf");
    if (!look_note_list(look, SHOWS_NOTHING, did, "resolvers", servers))
        look_note(look, SHOWS_NOTHING, did, S("no resolver is named, so libc asks the loopback"));
}

void passive_dns(struct look *look)
{
    note_resolvers(look);
    struct str did = S("looked for a way to a resolver");
    if (audit_status(look->audit, ROUTE_NETWORK) == SHOWS_CLOSED)
        look_note(look, SHOWS_CLOSED, did, S("no route, listener or resolver daemon's socket"));
    else
        look_note(look, SHOWS_UNKNOWN, did,
                  S("the network is not shown to be closed, and filters often let DNS through"));
}
