/* What stays when a report has no room for everything. The more severe always does. Among equals,
 * each rule gets its turn, and within a rule each file, so that decoys crowd out only their like.
 */
#ifndef REPOGUARD_MODEL_PRECEDENCE_H
#define REPOGUARD_MODEL_PRECEDENCE_H

#include "model/report.h"

/* The indexes of the findings, the one to keep first at the start. Known ones come last. */
const size_t *precedence_of_findings(struct arena *arena, struct findings findings);

/* The same for gaps: blocking ones first, and each cause in turn. */
const size_t *precedence_of_gaps(struct arena *arena, struct gaps gaps);

#endif
