/* The files of signatures/, as the tables that scripts/embed-signatures makes of them. Texts are
 * offsets, because the loader would have to relocate each pointer at every start. */
#ifndef REPOGUARD_SIGNATURES_BUILTIN_H
#define REPOGUARD_SIGNATURES_BUILTIN_H

#include "parse/stanza.h"

/* A part of builtin_text, which is followed by a NUL. */
struct builtin_span {
    uint32_t start, length;
};

struct builtin_setting {
    struct builtin_span key, value;
    uint32_t line;
};

struct builtin_stanza {
    struct builtin_span name, file;
    uint32_t line, setting_count;
};

struct builtin_kind {
    const char *name;
    size_t stanza_count;
    const struct builtin_stanza *stanzas;
    const struct builtin_setting *settings; /* those of each stanza in turn */
};

extern const struct builtin_kind builtin_kinds[];
extern const size_t builtin_kind_count;
extern const char builtin_text[];

/* What stanzas_parse would have given, in the order of the files. */
struct stanzas builtin_stanzas(struct arena *arena, const struct builtin_kind *kind);

#endif
