/* What a path in a setting comes to as a program. */
#ifndef REPOGUARD_SURFACES_COMMON_EXECUTABLE_H
#define REPOGUARD_SURFACES_COMMON_EXECUTABLE_H

#include "surfaces/match.h"

/* All that the path names, as it is or with an ending that a system would add. */
struct entries executable_candidates(const struct match *match, struct str path);

/* The shipped files that a path names and that are programs by their content, name or mode. */
struct entries executable_find(const struct match *match, struct str path);

/* Whether a program outside the tree is something other than an installed tool. */
bool executable_is_suspect(const struct match *match, struct str path, bool has_arguments);

/* Whether it is the setting's own tool, where a package manager puts it. That environment is a
 * finding itself. */
bool executable_is_installed(const struct match *match, struct entry file);

#endif
