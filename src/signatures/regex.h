/* PCRE2 patterns, compiled when first used, since most scans need few of them. */
#ifndef REPOGUARD_SIGNATURES_REGEX_H
#define REPOGUARD_SIGNATURES_REGEX_H

#include "base/map.h"

/* Starts zeroed but for the arena. */
struct regexes {
    struct arena *arena;
    struct map by_address; /* of the source */
    VEC(struct regex *) compiled;
    struct matcher *matcher;
    bool gave_up;
};

/* The source must stay as it is for as long as the regexes are open. */
struct regex *regex_of(struct regexes *regexes, struct str source);

/* Why a pattern does not compile; empty if it does. */
struct str regex_mistake(struct regexes *regexes, struct str source);

/* As signatures_search. */
bool regex_search(struct str *found, struct regexes *regexes, struct regex *regex, struct str text,
                  size_t start);

void regexes_close(struct regexes *regexes);

#endif
