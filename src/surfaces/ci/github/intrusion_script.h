/* A dry read of a step's script, which follows marks through variables, pipes and files. */
#ifndef REPOGUARD_SURFACES_CI_GITHUB_INTRUSION_SCRIPT_H
#define REPOGUARD_SURFACES_CI_GITHUB_INTRUSION_SCRIPT_H

#include "surfaces/ci/github/intrusion.h"

struct ci_script {
    const struct ci_visit *visit;
    struct map variables; /* struct ci_value */
    struct str folder;
    bool is_posix;

    struct map written;              /* struct ci_value, by file and name */
    struct str open_name, delimiter; /* while a value of several lines is being written */
};

/* A simple command. In the text of a word, `$` stands for each part that is not known. */
struct ci_command {
    struct ci_value *words; /* the program first */
    size_t count;
    struct ci_value input;
    struct str source;
};

/* What a program may do with what it is given. */
enum ci_trait {
    CI_EVALUATES = 1 << 0,
    CI_INTERPRETS = 1 << 1,
    CI_BUILDS = 1 << 2,
    CI_INSTALLS = 1 << 3,
    CI_RUNS_PACKAGES = 1 << 4,
    CI_PRINTS = 1 << 5,
    CI_WRITES_FILES = 1 << 6,
    CI_FILTERS = 1 << 7,
};

/* What the signatures say of a program. */
struct ci_program {
    struct str name; /* in lower case, without a folder */
    unsigned traits;
    const struct stanza *transfer, *agent; /* its [ci-program] and [ci-agent], or NULL */
};

/* A command with what every role asks about it. */
struct ci_call {
    struct ci_script *script;
    const struct ci_visit *visit;
    struct ci_command command;
    struct ci_program program;
    struct ci_value arguments; /* joined by blanks */
};

void ci_script_assign(struct ci_script *script, struct str name, struct ci_value value);

/* intrusion_command.c */

/* Records what a command does, and gives what it prints. */
struct ci_value ci_script_run(struct ci_script *script, struct ci_command command);
bool ci_word_is_option(struct ci_value word);
struct str ci_call_path(const struct ci_call *call, struct str path);
/* The value of the first of some options, or an empty one. */
struct ci_value ci_call_option(const struct ci_call *call, struct str options);

/* intrusion_transfer.c: the same as ci_script_run, for what a [ci-program] stanza says. */
struct ci_value ci_call_transfer(const struct ci_call *call);

/* intrusion_files.c */

void ci_script_write(struct ci_script *script, struct str file, struct ci_value content);
struct ci_value ci_script_read(const struct ci_script *script, struct str file);

#endif
