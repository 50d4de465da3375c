/* Scanning a tree that is written as a fixture is. */
#ifndef REPOGUARD_TESTS_EXAMINE_TEXT_H
#define REPOGUARD_TESTS_EXAMINE_TEXT_H

#include "model/report.h"
#include "signatures/signatures.h"
#include "support/fixture.h"

/* The built-in signatures, loaded once for the process. */
struct signatures *shared_signatures(void);

/* With the built-in signatures and the settings of its header, in this process. */
struct report examine_fixture(struct arena *arena, struct fixture fixture);

/* The same for a fixture's text, in the tests' own arena. */
struct report examine_text(struct str fixture);

#endif
