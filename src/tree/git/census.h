/* How many entries git trees hold, without listing them. A tree that stands in many places is read
 * once, so this is quick even where listing would take minutes. */
#ifndef REPOGUARD_TREE_GIT_CENSUS_H
#define REPOGUARD_TREE_GIT_CENSUS_H

#include "base/map.h"
#include "tree/git/store.h"

/* Starts zeroed but for the first two fields. */
struct census {
    struct arena *arena;
    struct store *store;
    struct map counts; /* by tree id */
};

/* At most one more than LIMIT_ENTRIES, where listing stops. What cannot be read counts as empty. */
size_t census_count(struct census *census, struct str tree_id);

#endif
