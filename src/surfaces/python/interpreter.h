/* Finding the files that pass for Python interpreters, and telling what they really are. */
#ifndef REPOGUARD_SURFACES_PYTHON_INTERPRETER_H
#define REPOGUARD_SURFACES_PYTHON_INTERPRETER_H

#include "model/scan.h"

enum interpreter_kind {
    INTERPRETER_ABSENT,   /* nothing would run, or a gap says why it could not be read */
    INTERPRETER_OUTSIDE,  /* a link to a Python that is not shipped */
    INTERPRETER_NATIVE,   /* machine code, which cannot be verified */
    INTERPRETER_REPLACED, /* anything else */
};

struct interpreter {
    struct entry file;
    enum interpreter_kind kind;
    struct str value;   /* where a link leads, or else what kind of file it is */
    struct str content; /* a digest, for a native one */
};

struct interpreters {
    VEC_OF(struct interpreter);
};

struct interpreter interpreter_examine(struct scan *scan, struct entry file);

/* Those in a folder's `bin` and `Scripts`, and in the folder itself if asked for, by path. */
struct interpreters interpreter_find_all(struct scan *scan, struct entry folder, bool directly_too);

/* Whether a path below a folder leads to anything. */
bool python_folder_has(struct scan *scan, struct entry folder, struct str path);

#endif
