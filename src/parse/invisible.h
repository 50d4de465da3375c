/* Finding the characters that take no room on screen. */
#ifndef REPOGUARD_PARSE_INVISIBLE_H
#define REPOGUARD_PARSE_INVISIBLE_H

#include "base/str.h"

/* Invisible characters that stand together. */
struct invisible_run {
    struct str text;
    size_t length; /* in characters */
    uint32_t first, last;
    uint32_t before, after; /* its visible neighbours; 0 at either end of the text */
};

/* Moves *rest past its next run; false if there is none. */
bool invisible_next_run(struct invisible_run *run, struct str *rest);

/* Whether a run is the tags that make a region's flag of the emoji before it. */
bool invisible_is_flag(const struct invisible_run *run, size_t longest);

#endif
