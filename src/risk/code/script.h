/* The reading of one JavaScript or Python script, as the files of this folder share it.
 *
 * One tolerant pass over the tokens gives each expression a `struct value`: what it is called, the
 * text it is known to have, and its node in the flow graph. signatures/code/ says what calls do. A
 * sink gives its signal only if, when the graph is solved, a source has reached it. */
#ifndef REPOGUARD_RISK_CODE_SCRIPT_H
#define REPOGUARD_RISK_CODE_SCRIPT_H

#include "base/buf.h"
#include "parse/code.h"
#include "risk/code/flow.h"
#include "risk/code/names.h"
#include "risk/reading.h"

/* Of a dotted name; a longer chain starts afresh. */
enum {
    LONGEST_NAME = 200
};

/* A zeroed one is a value of which nothing is known. */
struct value {
    struct flow_node *flow;
    struct str name;       /* dotted, with aliases resolved, such as "child_process.exec" */
    struct str text;       /* a string or path; its unknown parts are written as shell variables */
    bool is_content;       /* it is no such string, but what the file at that path holds */
    struct variable *home; /* the variable or member that it was read from */
    struct names *members; /* NULL if it keeps none */
    struct function *function;
    struct item *items; /* of a list */
};

/* An argument of a call, or an element of a list. */
struct item {
    struct value value;
    struct str keyword;
    struct item *next;
};

/* A list that grows at its end. A zeroed one is empty. */
struct item_list {
    struct item *first, *last;
};

/* A variable, a parameter or a member. Its value has the flow of all that is ever assigned to it,
 * and otherwise describes the latest. */
struct variable {
    struct value value;
    struct str label;
    uint32_t number; /* tells it from others with its label. Digests depend on it */
    /* Its value has the first until a library's object is assigned to it, and then the second. */
    struct names own_members, library_members;
    struct flow_node *holder; /* the object that it is a member of */
    struct item *given;       /* all that it may be: what callers pass, and what is assigned */
    struct flow_node *stream; /* the file that it writes to, if it is a stream */
    bool is_parameter;
    unsigned uses; /* a bit for each enum use that it has been put to */
};

struct scope {
    struct names variables;
    struct scope *parent;
    struct function *function; /* NULL outside any */
    size_t depth;
    bool is_block; /* `var` declares beyond it */
};

/* The tokens that are left to read of some construct. */
struct cursor {
    size_t at, end;
};

struct function {
    struct scope scope;
    struct item *parameters; /* each has its name as the keyword */
    struct flow_node *result;
    struct flow_node *runs; /* gets MARK_RUNS; only in an installed package */
    struct cursor body;
    bool is_expression;
    struct function *next;
};

struct call {
    struct value callee, receiver;
    struct item *arguments;
    size_t offset;
    const struct stanza *meaning; /* set by script_call */
};

/* What a string can be handed over for. */
enum use {
    USE_EVALUATE,
    USE_RUN,
    USE_RUN_FILE,
};

struct script;
struct code_memory;

/* What differs between the languages, beyond their tokens. */
struct dialect {
    enum language language;
    enum code_syntax syntax;
    const char *name;     /* as in signatures */
    const char *prefixes; /* operators and words that leave the value after them as it is */
    const char *choices;  /* operators that give either of their sides */
    const char *tests;    /* operators that give neither */
    /* Declares what a block's statements may use before it is defined. May be NULL. */
    void (*hoist)(struct script *script, struct cursor block);
    /* Each reads one that is peculiar to the language, or returns false and reads nothing. */
    bool (*statement)(struct script *script, struct cursor *cursor);
    bool (*operand)(struct value *value, struct script *script, struct cursor *cursor);
    /* Records leads to the files of a module. */
    void (*import)(struct script *script, struct str module, size_t offset);
    /* Whether a reading's working directory has a file for any of them. May be NULL. */
    bool (*finds_in_folder)(struct reading *reading, struct code_memory *memory,
                            struct strs modules);
};

/* The file whose tokens are being read: the script's own, or a module that is read along. */
struct module {
    const struct node *file;
    size_t depth;  /* imports between the script and it */
    size_t offset; /* of the script's own import that leads to it */
};

/* A lead that is reported once the whole script has been read. */
struct waiting_lead {
    enum language language;
    struct entry file; /* zeroed if the text is the code */
    size_t offset, order;
    struct str text;
    const struct function *within; /* NULL outside any */
};

/* What the readings of one scan share. */
struct code_memory {
    struct glossary *calls, *values;
    struct map outcomes, modules, settings, packages;
    struct buf key; /* room to put one together */
};

struct script {
    struct reading *reading;
    struct signatures *signatures;
    const struct dialect *dialect;
    struct arena *arena; /* released after the reading, which must be given copies */
    struct code code;
    struct flow flow;
    struct code_memory *memory;

    struct module module;
    struct map imports, modules;
    const struct node *imported;   /* the file that the latest import names, if it is shipped */
    struct flow_node *imports_all; /* what an undeclared name may be, after `import *` */
    bool reads_modules;            /* this is the second reading, see module.c */
    bool imports_any, needs_modules;
    bool is_installed; /* it lies among packages */
    bool uses_folder;  /* the outcome depends on the working directory or the project */

    struct scope *scope, *globals;
    struct map literals, files, seen;
    struct buf key;
    struct function *unread; /* bodies wait until the code around them has been read */
    struct call_site *call_sites;
    VEC(struct handover) handovers;
    VEC(struct sink) sinks;
    VEC(struct waiting_lead) leads;
    VEC(struct import_root) import_roots;
    struct strs absent_modules; /* those that were sought in the working directory in vain */
    struct flow_node *children; /* has MARK_INTERPRETER if any process started may be a shell */

    size_t depth, tokens, work, variables, generated_names, requests;
    bool too_deep;
};

/* outcome.c */

void script_read(struct reading *reading, const struct dialect *dialect);

/* script.c */

void script_read_block(struct script *script, struct cursor block);
/* Reads all the tokens of the file at hand. */
void script_read_tokens(struct script *script);
/* Notes a lead to a file or, without one, to the text as code. */
void script_lead(struct script *script, enum language language, struct entry file, size_t offset,
                 struct str text);
/* What a name or a string means. Either can be spelled with escapes or look-alikes. */
struct str script_word(struct script *script, size_t index);
/* Where a token stands in the script or, for one of a module, where the script imports that. */
size_t script_offset(const struct script *script, size_t index);
/* Counts toward LIMIT_CODE_WORK; false once that is passed. */
bool script_spend(struct script *script, size_t work);
/* The same for tokens that were searched for the end of a construct, and will be read again. */
bool script_spend_tokens(struct script *script, size_t count);
/* Whether a text of sensible length matches a `[pattern]`. */
bool script_matches(struct script *script, const char *pattern, struct str text);
/* True the first time that it is asked about a text under a topic. */
bool script_first_time(struct script *script, const char *topic, struct str text);

/* module.c */

/* Records leads to a module's files, and returns what it exports. */
struct value script_import(struct script *script, struct str name, size_t offset);
/* The same for an import of all its names into the current scope. */
void script_import_all(struct script *script, struct str name, size_t offset);

/* variable.c */

void script_open_scope(struct scope *scope, struct script *script, struct function *function);
struct variable *script_declare(struct script *script, struct scope *scope, struct str name);
/* The variable that a name means here; a global if nothing declares it. */
struct variable *script_variable(struct script *script, struct str name);
/* Makes a name in the current scope mean a variable of another. */
void script_share(struct script *script, struct variable *variable);
void script_assign(struct script *script, struct variable *variable, struct value value);
struct value script_member(struct script *script, struct value object, struct str name);
/* What a module or a global of this name is. */
struct value script_named(struct script *script, struct str name);

/* item.c */

struct item *script_prepend(struct script *script, struct value value, struct item *next);
struct item *script_append(struct script *script, struct item_list *list, struct value value);
/* A node that holds what any of the items does. */
struct flow_node *script_flow_of(struct script *script, const struct item *items);
struct value script_either(struct script *script, struct value first, struct value second);
/* One element of a list, whichever it is. */
struct value script_element(struct script *script, struct value list);

/* The value of an item without a keyword, counted from 0. */
static inline struct value items_at(const struct item *items, size_t index)
{
    for (; items; items = items->next)
        if (!items->keyword.len && index-- == 0)
            return items->value;
    return (struct value){0};
}

/* text.c */

static inline bool value_has_text(struct value value)
{
    return value.text.ptr && !value.is_content;
}

struct value script_string(struct script *script, struct str text);
/* Its text, or else a shell variable that stands for it. */
struct str script_spelling(struct script *script, struct value value);
struct value script_join(struct script *script, const struct item *parts, struct str separator);
/* Fills the `%s` or `{}` of a template. */
struct value script_format(struct script *script, struct value template, const struct item *parts);

/* expression.c */

/* Reads up to a comma or whatever else cannot continue it, and at least one token. */
struct value script_read_expression(struct script *script, struct cursor *cursor);
/* Reads all that is left, as a list. */
struct item *script_read_list(struct script *script, struct cursor cursor);
/* What lies between a bracket and its partner. */
struct cursor script_inside(const struct script *script, size_t bracket);
/* Moves past the next token if it is one of the words. */
__attribute__((always_inline)) static inline bool
script_take(const struct script *script, struct cursor *cursor, const char *words)
{
    bool found = cursor->at < cursor->end && code_among(&script->code, cursor->at, words);
    cursor->at += found;
    return found;
}

/* The first of the words outside brackets, or the cursor's end. */
size_t script_find(const struct script *script, struct cursor cursor, const char *words);

/* function.c */

/* Declares the names of a pattern such as `a, [b, c], {d: e}`, and gives them their parts. */
void script_bind(struct script *script, struct scope *scope, struct cursor pattern,
                 struct value value);
struct value script_define_function(struct script *script, struct cursor parameters,
                                    struct cursor body, bool is_expression);
void script_return(struct script *script, struct value value);
/* Notes a call of what may be a function of this file. */
void script_note_call(struct script *script, struct value callee, struct item *arguments,
                      struct flow_node *result);
/* The same for a value that a library may call with some data. */
void script_note_callback(struct script *script, struct value callback, struct item *data,
                          struct flow_node *result);
void script_read_bodies(struct script *script);
/* Reads the waiting bodies, and then joins calls to functions. */
void script_join_calls(struct script *script);

/* meaning.c */

/* The first `[call]` or `[value]` stanza of this language that fits, or NULL. */
const struct stanza *script_call_meaning(struct script *script, struct str name,
                                         const struct item *arguments);
const struct stanza *script_value_meaning(struct script *script, struct str name);

/* call.c */

struct value script_call(struct script *script, struct call call);

/* path.c */

/* The script's own file or its folder, as a path that starts with the working directory. */
struct value script_own_path(struct script *script, bool folder);
struct value script_parent_path(struct script *script, struct value path);
/* What a path leads to. A plain relative one starts at the folder. */
struct entries script_look_up(struct script *script, struct entry folder, struct str path);
/* The same from the working directory. */
struct entries script_look_up_from_start(struct script *script, struct str path);
/* Records a lead to each file among the entries, and says whether there was one. */
bool script_lead_to_files(struct script *script, struct entries entries, enum language language,
                          size_t offset, struct str text);

/* sink.c */

/* A signal that is given if data has one of some marks, and a channel, if any, one of others. */
struct sink {
    const char *signal; /* NULL where the data goes into a module that was not read */
    size_t offset;
    struct flow_node *data, *channel;
    unsigned marks, channel_marks;
};

/* A variable that is put to a use, and so with it all that it may be. */
struct handover {
    struct variable *variable;
    enum use use;
    size_t offset;
};

void script_use(struct script *script, enum use use, struct value value, size_t offset);
/* Starts a process, and returns it. */
struct value script_run(struct script *script, struct call call);
struct value script_load(struct script *script, struct value module, size_t offset);
/* Notes arguments for a function that may be another module's. */
void script_hand_on(struct script *script, struct flow_node *callee, const struct item *arguments);
void script_send(struct script *script, struct flow_node *data, size_t offset);
void script_feed(struct script *script, struct flow_node *channel, struct flow_node *data,
                 size_t offset);
void script_redirect(struct script *script, struct flow_node *stream, size_t offset);
/* Notes that a file is written, and returns the node of its content. */
struct flow_node *script_write(struct script *script, struct value path, size_t offset);
/* The node of what the script itself writes to a path, if it does. */
struct flow_node *script_written_file(struct script *script, struct str path);
/* Solves the graph and gives the signals. */
void script_judge_sinks(struct script *script);

/* javascript_import.c, javascript_alias.c and python_import.c */

struct alias {
    struct entry folder;
    struct str path;
};

struct aliases {
    VEC_OF(struct alias);
};

void javascript_import(struct script *script, struct str module, size_t offset);
void python_import(struct script *script, struct str module, size_t offset);
bool python_finds_in_folder(struct reading *reading, struct code_memory *memory,
                            struct strs modules);
/* The paths that tsconfig.json or package.json give for a name that is no path. */
struct aliases javascript_aliases(struct script *script, struct str module);
/* Adds a folder to those in which Python looks for modules. */
void python_add_import_root(struct script *script, struct value path);

#endif
