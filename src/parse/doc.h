/* The one model that every structured format is read into. */
#ifndef REPOGUARD_PARSE_DOC_H
#define REPOGUARD_PARSE_DOC_H

#include "base/buf.h"
#include "base/problem.h"
#include "parse/position.h"

enum doc_kind {
    DOC_NULL,
    DOC_BOOL, /* the text is "true" or "false" */
    DOC_NUMBER,
    DOC_STRING,
    DOC_LIST,
    DOC_MAP,
};

/* An element of a list, whose key is empty, or a pair of a map. */
struct doc_member {
    struct str key; /* decoded */
    struct position position;
    const struct doc *value; /* never NULL */
};

struct doc_members {
    VEC_OF(struct doc_member);
};

/* Readers nest values no deeper than LIMIT_NESTING, so code that walks them may recurse. */
struct doc {
    enum doc_kind kind;
    struct position position;
    bool spans_lines;           /* the text's line breaks are real ones in the file */
    struct str text;            /* of a scalar, decoded */
    struct str tag;             /* in YAML, such as "!Ref"; mostly empty */
    struct doc_members members; /* in the order of the file; a repeated key stands each time */
};

/* What a reader made of a file. */
struct parsed {
    /* One for each document in the file, and for each way in which its consumers read it. None
     * for an empty file. With a problem, whatever could be read all the same. */
    VEC(const struct doc *) roots;
    /* Only what the consumer would not recover from, or a limit. The detail names the line. */
    struct problem problem;
    /* What only a forgiving consumer recovers from: a file cut short, or of another kind. */
    struct problem damage;
};

/* For readers. */
struct doc *doc_new(struct arena *arena, enum doc_kind kind, struct position position,
                    struct str text);
void doc_add(struct arena *arena, struct doc *parent, struct doc_member member);

/* Everything below takes NULL for "absent", so that look-ups can be chained. */

bool doc_is(const struct doc *doc, enum doc_kind kind);
/* A boolean, number or string. */
bool doc_is_scalar(const struct doc *doc);
/* The last value of a key in a map, or NULL. */
const struct doc *doc_get(const struct doc *doc, const char *key);
const struct doc *doc_get_str(const struct doc *doc, struct str key);
/* Empty unless it is a scalar. */
struct str doc_text(const struct doc *doc);
bool doc_is_true(const struct doc *doc);
bool doc_is_false(const struct doc *doc);
/* Empty unless it is a list or a map. */
struct doc_members doc_members(const struct doc *doc);
/* Appends a scalar's text, or that of each scalar in a list. */
void doc_add_texts(struct strs *out, struct arena *arena, const struct doc *doc);

/* A form for digests that ignores layout, comments and the order of distinct keys. */
struct str doc_canonical(struct arena *arena, const struct doc *doc);

#endif
