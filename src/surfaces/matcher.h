/* The table-driven matcher: from surface stanzas and a tree to handoffs. */
#ifndef REPOGUARD_SURFACES_MATCHER_H
#define REPOGUARD_SURFACES_MATCHER_H

#include "model/scan.h"

/* Adds every handoff of the tree to the scan, and a gap for each file that cannot be examined. */
void surfaces_survey(struct scan *scan);

#endif
