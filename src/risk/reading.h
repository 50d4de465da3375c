/* Examining one launch. A reader looks at one piece of code and says what it shows and what it runs
 * in turn; it never recurses into other files. risk/follow.c joins readings into trails. */
#ifndef REPOGUARD_RISK_READING_H
#define REPOGUARD_RISK_READING_H

#include "model/scan.h"
#include "surfaces/budget.h"

/* A launch, and the line of this reading's file that makes it. */
struct lead {
    struct launch launch;
    struct str identity;
    uint32_t line;
    struct str text; /* the words that make it, such as "node tools/lint.js" */
};

/* What the readers count toward LIMIT_FOLLOW_WORK, in proportion to the time that each takes. */
enum {
    COST_OF_BYTE = 2,        /* that is digested and checked for disguises */
    COST_OF_STEP = 4,        /* one look-up in a table, or one token that is only split off */
    COST_OF_PARSED_BYTE = 8, /* of a makefile, or of a language without a reader of its own */
    COST_OF_WORD = 32,       /* also of one pattern on a short text */
    COST_OF_TOKEN = 40,
    COST_OF_COMMAND = 160, /* also of a look-up in the tree */
    COST_OF_LEAD = 256,
    COST_OF_READING = 1024,
};

struct reading {
    struct scan *scan;
    struct launch launch; /* its language is known by now */
    struct str text;      /* the launch's code, or the content of its file */
    struct locator locator;
    struct budget budget; /* of LIMIT_FOLLOW_WORK */

    VEC(struct lead) leads;
    struct map led_to;
    struct signals signals;
    struct gaps gaps; /* a blocking one counts as such only for a handoff that is high */
};

typedef void language_reader(struct reading *reading);

/* Counts toward LIMIT_FOLLOW_WORK. False, with a gap, once the reader has to stop. */
bool reading_spend(struct reading *reading, size_t work);
/* Counts a further lead. False, with a gap, if there is no room for it. */
bool reading_affords_lead(struct reading *reading, struct str code);

/* Offsets below are into reading->text. */

/* Records a signal, once for each reading. The id names a [signal] stanza. */
void reading_signal(struct reading *reading, struct str id, size_t offset);

/* A launch that stands at an offset and inherits the reading's folders, for a reader to complete
 * with a language, and with code or another file. */
struct launch reading_launch(struct reading *reading, size_t offset);

/* Records that the text at an offset makes a launch. The follower stops at the door of a folder of
 * dependencies, and reports files that cannot be read. */
void reading_lead(struct reading *reading, struct launch launch, size_t offset, struct str text);

/* Records that a trail ends here, in a variable or in something that is not shipped. */
void reading_dead_end(struct reading *reading, size_t offset, struct str what);

/* Records that the text could not be examined in full, as past a limit. */
void reading_unexamined(struct reading *reading, struct problem problem);

/* The readers. */
language_reader shell_read, npm_read, javascript_read, python_read, make_read, other_read;

#endif
