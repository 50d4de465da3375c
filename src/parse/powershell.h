/* The pieces of PowerShell text. What a piece means depends on where it stands, so the caller
 * asks for one at a time. Each function moves past what it takes from *rest. */
#ifndef REPOGUARD_PARSE_POWERSHELL_H
#define REPOGUARD_PARSE_POWERSHELL_H

#include "base/buf.h"

/* Blanks, comments and continuations; line breaks too, if asked. */
void powershell_skip(struct str *rest, bool lines);

/* The name after a `$`, with any braces taken off, and a scope or drive left on. */
struct str powershell_take_variable(struct str *rest);
/* The inside of the `[...]` at the start. */
struct str powershell_take_type(struct str *rest);

/* If a string starts here, takes its opener and gives the text that will close it. */
struct str powershell_take_quote(struct str *rest);

#endif
