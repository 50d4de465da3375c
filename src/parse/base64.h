/* Base64 as the programs that decode it forgive it. */
#ifndef REPOGUARD_PARSE_BASE64_H
#define REPOGUARD_PARSE_BASE64_H

#include "base/str.h"

/* Blanks, stray bits and any padding pass. Any other byte outside the alphabet gives false. */
bool base64_read(struct str *plain, struct arena *arena, struct str text);

#endif
