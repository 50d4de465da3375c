/* Whether a target that the owner has named can be reached. None of these closes a route: one
 * blocked target does not show that all others are. */
#ifndef REPOGUARD_PROBE_ACTIVE_REACH_H
#define REPOGUARD_PROBE_ACTIVE_REACH_H

#include "probe/active/resolver.h"
#include "probe/audit.h"

/* Whether a nonce fits before the zone to make a host name. */
bool reach_zone_is_valid(struct arena *arena, struct str zone);

/* Asks each resolver for a nonce in the zone. */
void reach_by_dns(struct audit *audit, const struct resolver *resolver, struct str zone);
/* Sends a nonce directly, and another through each HTTP proxy that the environment names. Also
 * gives `output` a link for the canary to watch. */
void reach_by_http(struct audit *audit, const struct resolver *resolver,
                   const struct endpoint *url);
/* Connects and closes, and sends nothing. */
void reach_by_connecting(struct audit *audit, const struct resolver *resolver,
                         const struct endpoint *target);

#endif
