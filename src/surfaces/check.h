/* Finds mistakes in surface stanzas, before the matcher relies on them. */
#ifndef REPOGUARD_SURFACES_CHECK_H
#define REPOGUARD_SURFACES_CHECK_H

#include "signatures/signatures.h"

/* Checks what the kinds cannot: that each stanza names a shape and a format that exist, and that
 * the two fit. False with a message that gives file and line. */
bool surfaces_check(struct str *error, struct arena *arena, const struct signatures *signatures);

#endif
