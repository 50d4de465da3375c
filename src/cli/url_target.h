/* A URL where a target was expected. A scan opens no socket, so git has to do the fetching. */
#ifndef REPOGUARD_CLI_URL_TARGET_H
#define REPOGUARD_CLI_URL_TARGET_H

#include "base/str.h"

/* `scheme://...` or `user@host:path`. Neither can be taken for an option or a transport helper. */
bool url_target_is(struct str text);

/* If the target is a URL, writes the two commands that scan it to standard error, and is true. */
bool url_target_advise(struct arena *arena, struct str target);

#endif
