/* Findings and gaps cut to a bounded size, for a report in which a few huge ones would otherwise
 * take all the room. Text that is cut ends in "...". */
#ifndef REPOGUARD_MODEL_ABRIDGE_H
#define REPOGUARD_MODEL_ABRIDGE_H

#include "model/report.h"

struct finding abridge_finding(struct arena *arena, struct finding finding);
struct gap abridge_gap(struct arena *arena, struct gap gap);

#endif
