/* A dry run of shell code. Every branch is taken and no program is started: each command is given
 * the values that would reach it, and a signal is raised where a source reaches a sink.
 *
 *   walk.c       commands, pipelines, functions       call.c      one command, by its stanzas
 *   expand.c     words to values                      builtins.c  what changes the shell itself
 *   variables.c  what a variable may hold             programs.c  what starts other code
 *   files.c      paths, and what is read and written  flows.c     sources, filters and senders
 *   run.c        limits, signals and leads            launchers.c make, find, PowerShell and cmd
 *
 * Output goes to a `struct buf *out`, which is NULL where nothing listens. */
#ifndef REPOGUARD_RISK_SHELL_RUN_H
#define REPOGUARD_RISK_SHELL_RUN_H

#include "parse/shell.h"
#include "risk/reading.h"
#include "risk/shell/value.h"

/* What a function, a subshell or a piece of nested code changes, and its end restores. */
struct frame {
    struct arena *scratch; /* for all that need not outlive the command */
    struct str input;
    struct strs arguments;
    size_t block;      /* names the branch that is being taken; 0 where every command is run */
    size_t base;       /* where the text that is being walked stands in the reading's */
    bool nested;       /* it stands nowhere there, so the outer command is blamed */
    bool evaluated;    /* it was given to `eval` */
    bool borrowed;     /* it is another file's, and is walked only for what it defines */
    size_t offset;     /* of the command at hand */
    struct str source; /* likewise */
};

/* A variable may hold several values, so a command is walked in rounds, one for each of them. */
struct round {
    size_t command; /* a serial number; 0 between commands */
    size_t index, count;
};

struct run {
    struct reading *reading;
    struct signatures *signatures;
    struct tree *tree;
    struct arena *lasting; /* lives as long as the run */
    struct entry root;

    struct frame frame;
    struct round round;
    struct str folder, previous_folder; /* absolute */
    struct str script;                  /* $0 */

    struct map variables, outside_variables, functions, names_paid_for;
    struct map files, links; /* what the script has written, by absolute path */
    struct map meanings;     /* of placeholders: the decoded text, or the path of the file */
    struct map done;
    VEC(struct function *) defined;

    size_t serial, depth, work_left;
    bool stopped;
};

/* run.c */

/* Counts bytes of work. False once a limit has been passed. */
bool run_spend(struct run *run, size_t work);
/* The same for one of the costs of reading.h, which count only toward the limit of the scan. */
bool run_pay(struct run *run, size_t cost);
/* False if that would nest too deeply; otherwise to be paired with run_leave. */
bool run_enter(struct run *run);
void run_leave(struct run *run);
void run_stop(struct run *run, struct problem problem);
/* True the first time that a topic and a key are asked about. */
bool run_first_time(struct run *run, const char *topic, struct str key);

/* Keeps a copy of a value under a copy of a key. */
void run_remember(struct run *run, struct map *map, struct str key, struct str value);
/* What the command at hand yields, when only its origins are known. */
struct str run_unknown(struct run *run, unsigned origins);
/* A placeholder whose meaning is remembered. */
struct str run_stand_in(struct run *run, unsigned origins, struct str meaning);
/* A value with what was decoded in it spelled out. */
struct str run_reveal(struct run *run, struct str value);
void run_print(struct run *run, struct buf *out, struct str text);

/* These concern the command at hand. */
void run_signal(struct run *run, struct str id);
void run_dead_end(struct run *run);
/* The caller gives the language, and the file or the code, with any part and arguments. */
void run_lead(struct run *run, struct launch wanted);

/* walk.c */

/* Walks a list of commands in a subshell. */
void walk_apart(struct run *run, struct buf *out, const struct shell_command *commands);
/* Walks code that is a value, in the shell at hand. */
void walk_code(struct run *run, struct buf *out, struct str code);
void walk_script(struct run *run);
/* False if the script has defined no function of that name. */
bool walk_function(struct run *run, struct buf *out, struct str name, struct strs arguments);

/* powershell.c */

/* Walks the reading's own text, or code that is a value if the frame says `nested`. */
void powershell_walk(struct run *run, struct buf *out, struct str text);

/* expand.c */

/* Appends the fields that a word becomes. */
void expand_fields(struct run *run, struct strs *fields, const struct shell_word *word);
struct str expand_value(struct run *run, const struct shell_word *word);
/* Decodes the escapes of $'...' or printf. */
struct str expand_escapes(struct run *run, struct str text);

/* variables.c */

/* False for a variable that comes from outside, whose value is then a placeholder. */
bool variables_get(struct str *value, struct run *run, struct str name);
void variables_set(struct run *run, struct str name, struct str value);
/* Carries out a field such as NAME=VALUE; false if it is no assignment. */
bool variables_assign(struct run *run, struct str field);
/* Drops the values that a variable had before the command at hand. */
void variables_forget(struct run *run, struct str name);

/* files.c */

struct str files_path_of(struct run *run, const struct node *node);
struct str files_absolute(struct run *run, struct str path);
/* The shipped files and folders that a path or a glob may name. */
struct entries files_find(struct run *run, struct str path);
/* False unless the script itself has written the file. */
bool files_written(struct str *content, struct run *run, struct str path);
/* Whether a path means the command's own input. */
bool files_is_input(struct str path);
struct str files_read(struct run *run, struct str path);
void files_write(struct run *run, struct str path, struct str content);
/* The path that stands for a `<(...)` with this output. */
struct str files_pipe(struct run *run, struct str content);

/* call.c */

/* Runs a program, a builtin or a function. */
void call_command(struct run *run, struct buf *out, struct strs fields);

/* programs.c */

/* Leads to each shipped file that a path may name; false if there is none. */
bool program_lead_to_files(struct run *run, struct launch wanted, struct str path);
/* Runs a value as code. */
void program_run_code(struct run *run, struct buf *out, enum language language, struct str code);
/* Runs a file; false if it is neither shipped nor written by the script. */
bool program_run_file(struct run *run, struct buf *out, enum language language, struct str path,
                      struct strs arguments);
/* Runs a value that stands where a command's name does, and that starts with a placeholder. */
void program_run_unknown(struct run *run, enum language language, struct str value);

/* flows.c */

/* Data leaves the machine; over a socket, the other end can answer as it likes. */
void flow_send(struct run *run, unsigned origins, bool over_socket);

#endif
