#include "pipeline/scan_target.h"

#include "base/buf.h"
#include "base/limits.h"
#include "pipeline/answer.h"
#include "pipeline/examine.h"
#include "pipeline/target_worker.h"

#include <string.h>

/* Begins an answer that is no report, but a message about the user's request. */
#define REFUSAL S("!")

struct scan_job {
    const struct target *target;
    const struct scan_request *request;
};

static struct str scan_in_worker(struct arena *arena, void *payload)
{
    const struct scan_job *job = payload;
    struct tree *tree = tree_new(arena);
    target_list(tree, job->target);
    struct report report =
        examine_tree(arena, tree, job->request->signatures, job->request->settings);
    struct commits_job commits = {
        .arena = arena,
        .tree = tree,
        .real_path = job->target->is_folder ? job->target->real_path : S(""),
        .signatures = job->request->signatures,
        .settings = job->request->settings,
        .choice = job->request->commits,
    };
    struct str error;
    bool understood = commits_examine(&report, &error, &commits);
    tree_close(tree);
    if (!understood)
        return str_concat(arena, REFUSAL, error);
    return answer_of_report(arena, &report);
}

bool scan_target(struct report *report, struct str *error, struct arena *arena,
                 const struct scan_request *request)
{
    *report = (struct report){0};
    struct target target;
    int open_error = target_open(&target, arena, request->path);
    if (open_error) {
        *error = str_format(arena, "%s: %s", request->path, strerror(open_error));
        return false;
    }
    struct worker_result result;
    bool began =
        target_worker_run(&result, arena, &target,
                          (struct worker_job){.run = scan_in_worker,
                                              .payload = &(struct scan_job){&target, request},
                                              .activity = "Scanning",
                                              .seconds = LIMIT_WORKER_SECONDS});
    target_close(&target);
    if (!began || str_take(&result.answer, REFUSAL)) {
        struct str reason = began ? result.answer : result.problem.detail;
        *error = str_format(arena, "%s: %.*s", request->path, STR_ARG(reason));
        return false;
    }
    *report = answer_to_report(arena, &result);
    report->target = str_from(request->path);
    return true;
}
