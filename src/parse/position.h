/* Where something stands in a file. */
#ifndef REPOGUARD_PARSE_POSITION_H
#define REPOGUARD_PARSE_POSITION_H

#include "base/str.h"

/* Both count from 1; columns count characters. */
struct position {
    uint32_t line, column;
};

#define FILE_START ((struct position){1, 1})

/* Turns byte offsets into positions. Starts as `struct locator locator = {.text = text};`. */
struct locator {
    struct str text;
    size_t offset;
    uint32_t lines_before, characters_before;
};

/* Costs the distance from the offset last asked for, so ask in rising order where possible. */
struct position locator_at(struct locator *locator, size_t offset);
/* The same for the start of a slice of the text. */
struct position locator_of(struct locator *locator, struct str slice);

#endif
