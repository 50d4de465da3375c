#include "surfaces/ci/github/job.h"

struct ci_value ci_step_input(const struct ci_step *step, struct str name)
{
    const struct ci_binding *input = ci_binding_named(&step->inputs, name);
    return input ? input->value : ci_value_of_text(S(""));
}

struct step ci_step_place(const struct ci_step *step, struct str note)
{
    return (struct step){step->file.path, step->doc->position.line, note, 1};
}

bool ci_job_uses(const struct ci_job *job, const char *list)
{
    VEC_EACH (step, job->steps)
        if ((*step)->action.len &&
            signatures_listed(job->match->scan->signatures, list, (*step)->action))
            return true;
    return false;
}
