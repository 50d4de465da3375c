/* What conditions need of the evaluator, beyond evaluate.h. */
#ifndef REPOGUARD_SURFACES_CI_GITHUB_EVALUATOR_H
#define REPOGUARD_SURFACES_CI_GITHUB_EVALUATOR_H

#include "parse/expression.h"
#include "surfaces/ci/github/evaluate.h"

/* Parsed once for the whole scan. NULL for bad syntax, or after the gap for a limit. */
const struct expression *ci_parse_expression(const struct ci_scope *scope, struct str text);

struct ci_value ci_evaluate_expression(const struct ci_scope *scope,
                                       const struct expression *expression);

/* ci_compare, which also notes whether the kind of the ref has mattered. */
enum ci_truth ci_evaluate_test(const struct ci_scope *scope, struct str test, struct ci_value left,
                               struct ci_value right);

/* The field that an expression names, in lower case with dots; empty if it is anything else. */
struct str ci_field_named(const struct ci_scope *scope, const struct expression *expression);

#endif
