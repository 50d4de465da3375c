/* What `git` and `git-args` say on standard error about a repository's settings. */
#ifndef REPOGUARD_CLI_GIT_NOTES_H
#define REPOGUARD_CLI_GIT_NOTES_H

#include "act/git/invocation.h"

/* One line on what was switched off, if anything was. */
void git_notes_disabled(struct arena *arena, struct git_rows rows);

/* A line for each of the first things that cannot be switched off. */
void git_notes_remaining(struct arena *arena, struct git_rows rows);

/* A line if the sub-command is an alias that was emptied, for which git's own error is obscure. */
void git_notes_emptied_alias(struct arena *arena, const struct git_invocation *invocation,
                             struct str name);

#endif
