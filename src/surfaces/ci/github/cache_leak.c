#include "surfaces/ci/github/cache.h"

static bool holds_credentials(struct scan *scan, struct str path)
{
    return !str_starts(path, S("!")) &&
           (signatures_match(scan->signatures, "credential-stores", path) ||
            signatures_match(scan->signatures, "ci-cached-credentials", path));
}

static void add_leak(const struct ci_job *job, const struct ci_step *step, struct str path)
{
    struct scan *scan = job->match->scan;
    struct handoff handoff = match_handoff(job->match, S("ci-cache-leak"));
    handoff.trigger = TRIGGER_CI;
    handoff.band = SEVERITY_MEDIUM;
    handoff.ceiling = SEVERITY_HIGH;
    handoff.file = step->file;
    handoff.position = step->doc->position;
    handoff.key = step->key;
    handoff.value = path;
    if (step->file.node != job->workflow.node)
        VEC_PUSH(scan->arena, &handoff.chain,
                 (struct step){job->workflow.path, job->trigger->position.line,
                               S("runs it on the default branch"), 1});
    match_add_handoff(scan, handoff);
}

void ci_cache_report_leaks(struct ci_cache_table *table, const struct ci_job *job)
{
    if (job->trigger->ref == CI_REF_OTHER_BRANCH || !ci_cache_grant_of(job))
        return;
    struct ci_cache_uses uses = ci_cache_uses_of(table, job);
    VEC_EACH (use, uses) {
        if (!ci_cache_saves(*use))
            continue;
        struct strs paths = ci_cache_input_lines(table->scan->arena, *use, "paths");
        VEC_EACH (path, paths)
            if (holds_credentials(table->scan, *path))
                add_leak(job, use->step, *path);
    }
}
