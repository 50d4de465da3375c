/* What calls do: one function for each role of signatures/code/roles.ini. */
#ifndef REPOGUARD_RISK_CODE_CALL_H
#define REPOGUARD_RISK_CODE_CALL_H

#include "risk/code/script.h"

struct action {
    const char *name;
    struct value (*does)(struct script *script, struct call call);
};

/* Each ends with a zeroed row. */
extern const struct action script_effects[], script_plumbing[];

static inline struct value call_first(struct call call)
{
    return items_at(call.arguments, 0);
}

/* What the receiver and the arguments hold. */
struct flow_node *script_call_inputs(struct script *script, struct call call);
/* Hands data to the arguments that are functions, `eval` among them, and returns the outcome. */
struct value script_call_back(struct script *script, struct call call, struct flow_node *data);
/* A call of the script's own function, or of one that signatures do not know. */
struct value script_call_unknown(struct script *script, struct call call);

#endif
