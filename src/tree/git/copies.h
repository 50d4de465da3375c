/* One id can stand in several packs and loose as well. Git takes whichever copy it meets first, by
 * an order that varies with its release and the files' times, and checks out a file or folder
 * without hashing it. So an object is read only if all its copies agree. */
#ifndef REPOGUARD_TREE_GIT_COPIES_H
#define REPOGUARD_TREE_GIT_COPIES_H

#include "tree/git/store_state.h"

#define COPIES_DIFFER ((struct problem){CAUSE_CORRUPT, S("two different objects have one id")})

/* A backend that asks all those added to it. */
git_odb_backend *copies_backend(struct store *store);
/* Takes over `holder`. */
void copies_add_holder(git_odb_backend *copies, git_odb_backend *holder);

#endif
