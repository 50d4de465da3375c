/* A policy file: the severity that fails, and the findings to set aside. */
#ifndef REPOGUARD_GATE_POLICY_H
#define REPOGUARD_GATE_POLICY_H

#include "model/rating.h"
#include "signatures/signatures.h"

/* Findings of a rule below a path, which a policy sets aside. */
struct ignore_rule {
    struct str rule, pattern;
};

/* Starts zeroed. */
struct policy {
    enum severity fail_on; /* unset if the policy does not say */
    VEC(struct ignore_rule) ignores;
};

/* Reads a policy's text, which may name only the rules that the signatures have. False
 * with a message that starts "FILE:LINE: ". */
bool policy_parse(struct policy *policy, struct str *error, struct arena *arena, struct str file,
                  struct str text, const struct signatures *signatures);

#endif
