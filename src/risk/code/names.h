/* The variables of one scope, or the members of one object. */
#ifndef REPOGUARD_RISK_CODE_NAMES_H
#define REPOGUARD_RISK_CODE_NAMES_H

#include "base/map.h"

struct variable;

/* A zeroed one is empty. Most hold a few, which a list finds sooner than a hash table does. */
struct names {
    struct binding *few;
    struct map *many; /* takes over from the list */
};

/* NULL if the name is absent. */
struct variable *names_get(const struct names *names, struct str name);
/* The name is borrowed. */
void names_put(struct arena *arena, struct names *names, struct str name,
               struct variable *variable);

#endif
