/* What a variable may hold. Every branch is taken, so it may hold one value for each of them. */
#include "risk/shell/run.h"

enum {
    /* Past this many values, an older one is kept only if it names a file or has an origin. */
    KEPT_VALUES = 8,
    /* A longer value that is partly unknown has been heaped up from many branches. */
    PARTIAL_VALUE_BYTES = 1024,
};

struct variable {
    struct strs values;
    size_t block, first_of_block; /* the branch that set it last, and the first value it set */
    /* The command that set it last; its later rounds still read what was there before. */
    size_t command, round;
    struct strs before;
    size_t replaced_by; /* a command that has read it, or declared it anew */
};

static struct variable *variable_named(struct run *run, struct str name)
{
    struct variable *variable = map_get(&run->variables, name);
    if (!variable) {
        variable = ARENA_NEW(run->lasting, struct variable);
        run_spend(run, sizeof *variable);
        map_put(run->lasting, &run->variables, str_copy(run->lasting, name), variable);
    }
    return variable;
}

static bool get_assigned(struct str *value, struct run *run, struct str name)
{
    struct variable *variable = map_get(&run->variables, name);
    if (!variable)
        return false;
    bool set_here = run->round.command && variable->command == run->round.command;
    bool set_in_earlier_round = set_here && variable->round != run->round.index;
    struct strs values = set_in_earlier_round ? variable->before : variable->values;
    size_t back = set_here && !set_in_earlier_round ? 0 : run->round.index;
    if (!values.count)
        return false;
    if (!set_here && run->round.count < values.count)
        run->round.count = values.count;
    variable->replaced_by = run->round.command;
    *value = values.items[back < values.count ? values.count - 1 - back : 0];
    return true;
}

static bool get_special(struct str *value, struct run *run, struct str name)
{
    const struct node *project = run->reading->launch.project.node;
    uint64_t number = 0;
    if (str_is(name, "0") || signatures_listed(run->signatures, "script-variables", name))
        *value = run->script;
    else if (str_to_number(&number, name) && number && number <= run->frame.arguments.count)
        *value = run->frame.arguments.items[number - 1];
    else if (signatures_listed(run->signatures, "folder-variables", name))
        *value = run->folder;
    else if (signatures_listed(run->signatures, "project-variables", name))
        *value = files_path_of(run, project ? project : run->root.node);
    else
        return false;
    return true;
}

static bool get_usual(struct str *value, struct run *run, struct str name)
{
    const struct stanza *usual = signatures_find(run->signatures, "shell-variable", name);
    /* A stanza cannot spell the blank that IFS is. */
    *value = usual ? stanza_get(usual, "value") : S(" ");
    return usual || str_is(name, "IFS");
}

/* Kept, since a script reads the same few again and again, and the pattern is slow. */
static struct str outside_value(struct run *run, struct str name)
{
    struct str *value = map_get(&run->outside_variables, name);
    if (value)
        return *value;
    bool token = signatures_match(run->signatures, "token-variables", name);
    value =
        MAP_ENSURE(run->lasting, &run->outside_variables, str_copy(run->lasting, name), struct str);
    *value = value_placeholder(run->lasting, token ? FROM_TOKEN : 0,
                               char_is_word(str_at(name, 0)) ? name : S(""));
    run_pay(run, COST_OF_COMMAND + name.len);
    return *value;
}

bool variables_get(struct str *value, struct run *run, struct str name)
{
    if (value_is_placeholder_name(name)) {
        *value = str_format(run->frame.scratch, "${%.*s}", STR_ARG(name));
        return true;
    }
    if (get_assigned(value, run, name) || get_special(value, run, name) ||
        get_usual(value, run, name))
        return true;
    *value = outside_value(run, name);
    return false;
}

void variables_forget(struct run *run, struct str name)
{
    variable_named(run, name)->replaced_by = run->round.command;
}

static bool names_shipped_file(struct run *run, struct str value)
{
    return value_is_known(value) && files_find(run, value).count;
}

static void start_assignment(struct run *run, struct variable *variable)
{
    size_t kept = variable->values.count;
    if (!run->frame.block || (run->round.command && variable->replaced_by == run->round.command))
        kept = 0;
    else if (variable->block == run->frame.block)
        kept = variable->first_of_block;

    variable->before = variable->values;
    variable->values = (struct strs){0};
    run_spend(run, kept * sizeof(struct str));
    for (size_t i = 0; i < kept; i++) {
        struct str value = variable->before.items[i];
        if (kept - i < KEPT_VALUES || value_origins(value) || names_shipped_file(run, value))
            VEC_PUSH(run->lasting, &variable->values, value);
    }
    variable->block = run->frame.block;
    variable->first_of_block = variable->values.count;
    variable->command = run->round.command;
}

/* Variables such as BASH_ENV name a file that the next program loads. */
static void follow_loaded_file(struct run *run, struct str name, struct str value)
{
    const struct stanza *stanza = signatures_find(run->signatures, "shell-loader", name);
    struct str path;
    if (!stanza)
        return;
    VEC_EACH (setting, stanza->settings)
        if (str_is(setting->key, "path") &&
            signatures_search(&path, run->signatures, setting, value, 0))
            program_run_file(run, NULL, language_named(stanza_get(stanza, "language")), path,
                             (struct strs){0});
}

void variables_set(struct run *run, struct str name, struct str value)
{
    struct variable *variable = variable_named(run, name);
    if (!run->round.command || variable->command != run->round.command)
        start_assignment(run, variable);
    variable->round = run->round.index;
    if (value.len > PARTIAL_VALUE_BYTES + run->frame.source.len && !value_is_known(value))
        value = run_unknown(run, value_origins(value));
    if (run_spend(run, value.len + variable->values.count) &&
        !strs_contain(variable->values, value))
        VEC_PUSH(run->lasting, &variable->values, str_copy(run->lasting, value));
    follow_loaded_file(run, name, value);
}

bool variables_assign(struct run *run, struct str field)
{
    struct str name = shell_assigned_name(field), target, value, old;
    if (!name.len)
        return false;
    str_cut(&target, &value, field, '=');
    /* An array is kept as its elements, each after a blank. */
    if (str_ends(target, S("]")))
        value = str_concat(run->frame.scratch, S(" "), value);
    if (target.len > name.len && variables_get(&old, run, name))
        value = str_concat(run->frame.scratch, old, value);
    variables_set(run, name, value);
    return true;
}
