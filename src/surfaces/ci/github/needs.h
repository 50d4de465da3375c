/* The jobs of one workflow, and what each takes over from those that it needs. */
#ifndef REPOGUARD_SURFACES_CI_GITHUB_NEEDS_H
#define REPOGUARD_SURFACES_CI_GITHUB_NEEDS_H

#include "surfaces/ci/github/frame.h"

struct ci_planned_job {
    const struct doc *doc;
    struct ci_producers needs; /* each is that of an earlier job in the plan */
    struct ci_producer result; /* has only its name until the job is walked */
};

struct ci_plan {
    VEC_OF(struct ci_planned_job *);
};

/* Each job comes after those that it needs. A need that is missing or closes a circle is dropped,
 * so that it neither hides a job nor lends it a guard. */
struct ci_plan ci_needs_plan(struct ci_walk *walk, const struct doc *jobs);

/* An `if:` with the frame's condition, and those of the jobs and steps that it rests on. */
struct ci_condition ci_needs_job_condition(struct ci_frame *frame, const struct doc *condition);
struct ci_condition ci_needs_step_condition(struct ci_frame *frame, const struct doc *condition);

#endif
