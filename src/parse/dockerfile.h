/* Dockerfiles and Containerfiles, as BuildKit reads them. */
#ifndef REPOGUARD_PARSE_DOCKERFILE_H
#define REPOGUARD_PARSE_DOCKERFILE_H

#include "parse/doc.h"

/* One map from each instruction, in lower case, to its text: continued lines are joined, comments
 * are dropped, and here-documents follow after a line break. An instruction behind ONBUILD stands
 * as itself. The map's own text is the file's escape character.
 *
 * No root if the text does not start with an instruction, as dockerfile.go does not. */
struct parsed dockerfile_parse(struct arena *arena, struct str text);

struct dockerfile_expander {
    struct arena *arena;
    char escape;
    /* NULL if the variable is not set. */
    const struct str *(*variable)(void *payload, struct str name);
    void *payload;
    size_t *budget; /* bytes of work left; at zero, results are cut short */
};

/* Takes from the expander's budget; false once nothing is left. */
bool dockerfile_spend(const struct dockerfile_expander *expander, size_t bytes);

/* Removes quotes and escapes, and replaces variables. One that is not set is empty. */
struct str dockerfile_expand(const struct dockerfile_expander *expander, struct str text);

/* Moves the next word of *rest, still quoted, into *word; false once *rest is used up. */
bool dockerfile_next_word(struct str *word, struct str *rest, char escape);

#endif
