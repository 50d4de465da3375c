/* As much of Markdown as tells what a text asks its reader to do: sentences and blocks of code,
 * each with the words that lead up to it. Plain text reads the same way. */
#ifndef REPOGUARD_PARSE_MARKDOWN_H
#define REPOGUARD_PARSE_MARKDOWN_H

#include "base/str.h"

enum markdown_kind {
    MARKDOWN_SENTENCE,
    MARKDOWN_HEADING,
    MARKDOWN_TABLE_ROW,
    MARKDOWN_CODE, /* the lines between two fences */
};

/* Every string is a slice of the text. */
struct markdown_piece {
    enum markdown_kind kind;
    struct str text;    /* a sentence may hold line breaks */
    struct str info;    /* what follows an opening fence, such as "sh" */
    struct str heading; /* the last one before the piece */
    /* The sentence before a block of code, or before the list or quotation around the piece. */
    struct str lead_in;
    bool quoted;    /* in a block quotation */
    bool commented; /* in an HTML comment, which no rendering shows */
};

/* Starts as `struct markdown markdown = {.rest = text};`. */
struct markdown {
    struct str rest;
    struct str paragraph; /* what is left of the current one */
    struct str heading, last_sentence, lead_in;
    bool listed, quoted, commented;
};

/* False at the end of the text. */
bool markdown_next(struct markdown_piece *piece, struct markdown *markdown);

/* Moves *rest past its next code span. *plain is the text before the span, or all that is left,
 * and *code is empty if there is no span. False once *rest is used up. */
bool markdown_next_span(struct str *plain, struct str *code, struct str *rest);

/* Moves *rest past its next `[label](target)`; false if there is none. */
bool markdown_next_link(struct str *target, struct str *rest);

#endif
