/* Reading the sandbox's own files. Every such path goes through here, so that `audit.root` applies.
 */
#ifndef REPOGUARD_PROBE_FILES_H
#define REPOGUARD_PROBE_FILES_H

#include "probe/audit.h"

const char *audit_path(const struct audit *audit, struct str path);

/* Returns 0 or an errno. Only regular files are opened. */
int audit_read(struct str *content, const struct audit *audit, struct str path);

/* Empty if unreadable, and without white space at either end. */
struct str audit_text(const struct audit *audit, const char *path);

#endif
