/* A confined worker that may read one target. */
#ifndef REPOGUARD_PIPELINE_TARGET_WORKER_H
#define REPOGUARD_PIPELINE_TARGET_WORKER_H

#include "base/worker.h"
#include "tree/target.h"

/* As worker_run, but fills in what the job may read and the limit on its answer. */
bool target_worker_run(struct worker_result *result, struct arena *arena,
                       const struct target *target, struct worker_job job);

#endif
