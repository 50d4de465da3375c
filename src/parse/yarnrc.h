/* The .yarnrc of Yarn 1: lines of a key and a value, either of which may be in double quotes. */
#ifndef REPOGUARD_PARSE_YARNRC_H
#define REPOGUARD_PARSE_YARNRC_H

#include "parse/doc.h"

/* One flat map. The only problems are limits. */
struct parsed yarnrc_parse(struct arena *arena, struct str text);

#endif
