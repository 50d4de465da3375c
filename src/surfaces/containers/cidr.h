/* Ranges of IPv4 and IPv6 addresses, written as ADDRESS/BITS. */
#ifndef REPOGUARD_SURFACES_CONTAINERS_CIDR_H
#define REPOGUARD_SURFACES_CONTAINERS_CIDR_H

#include "base/str.h"

/* Whether a range holds the address of another. False if either is malformed. */
bool cidr_covers(struct arena *arena, struct str outer, struct str inner);

#endif
