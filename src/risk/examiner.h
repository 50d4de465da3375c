/* Reads each launch once for the whole scan, however many handoffs reach it. */
#ifndef REPOGUARD_RISK_EXAMINER_H
#define REPOGUARD_RISK_EXAMINER_H

#include "risk/reading.h"

struct examined {
    struct reading reading;
    struct str digest; /* of what is run here; empty if its leads say it all */
    size_t last_trail; /* for the follower to mark where it has been */
};

/* Starts zeroed but for the scan. */
struct examiner {
    struct scan *scan;
    struct map by_identity, by_file;
};

/* The identity is that of launch_identity. */
struct examined *examiner_read(struct examiner *examiner, const struct launch *launch,
                               struct str identity);

#endif
