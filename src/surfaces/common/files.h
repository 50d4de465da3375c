/* Further files that a setting leads to. */
#ifndef REPOGUARD_SURFACES_COMMON_FILES_H
#define REPOGUARD_SURFACES_COMMON_FILES_H

#include "surfaces/match.h"

/* match_find without the folders. A link that cannot be followed stays, and so gives its gap. */
struct entries files_at(const struct match *match, struct str path);

/* The files below a folder that the patterns under one of the stanza's keys name. */
struct entries files_by_key(const struct match *match, struct entry folder, const char *key);

/* A match at each root of a file, with the stanza and project of the given one. Adds the gap of a
 * file that cannot be read or parsed. */
struct matches files_roots(const struct match *from, struct entry file, doc_reader *reader);

/* Adds each entry that is no folder to what a handoff runs. */
void files_launch(const struct match *match, struct handoff *handoff, struct entries entries,
                  enum language language);

#endif
