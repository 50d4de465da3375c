#include "pipeline/target_worker.h"

#include "base/limits.h"
#include "parse/encoding.h"

bool target_worker_run(struct worker_result *result, struct arena *arena,
                       const struct target *target, struct worker_job job)
{
    const int readable[] = {target->fd, target->outside_git_fd};
    job.grants.readable = readable;
    job.grants.readable_count = COUNT_OF(readable);
    job.answer_limit = LIMIT_REPORT_BYTES;
    encoding_prepare();
    return worker_run(result, arena, &job);
}
