/* What a container gains from the paths, variables and privileges of its host. */
#ifndef REPOGUARD_SURFACES_CONTAINERS_HOST_H
#define REPOGUARD_SURFACES_CONTAINERS_HOST_H

#include "surfaces/match.h"

/* The route that sharing a path of the host opens: ROUTE_BOUNDARY for an engine's socket or a
 * folder that holds one (`/` too), ROUTE_CREDENTIALS for a credential store, and otherwise
 * ROUTE_FILESYSTEM. The path may start with `~` or a variable, and have backslashes for slashes. */
enum route host_path_route(struct scan *scan, struct str path);

/* Whether the path is a home folder or holds one, and so gives away the credentials below it. */
bool host_path_holds_home(struct scan *scan, struct str path);

/* Whether a variable's name says that it holds a credential. */
bool host_variable_is_secret(struct scan *scan, struct str name);

/* Whether an absolute path passes through a process's open descriptor, such as /proc/self/fd/7. As
 * a working directory, that is the signature of CVE-2024-21626. A later `..` does not undo it. */
bool host_path_is_descriptor(struct scan *scan, struct str path);

/* The same signature in a program's path: it passes through a descriptor, and then climbs. */
bool host_path_climbs_from_descriptor(struct scan *scan, struct str path);

/* The critical handoff for either signature, at the match. The caller adds it to the scan. */
struct handoff host_runc_handoff(const struct match *match, struct str path);

#endif
