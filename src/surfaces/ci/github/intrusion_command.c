/* What one command of a script does with an outsider's text and files. */
#include "base/path.h"
#include "signatures/search.h"
#include "surfaces/ci/github/intrusion_script.h"

static const struct {
    const char *list;
    enum ci_trait trait;
} trait_lists[] = {
    {"ci-evaluators", CI_EVALUATES},          {"ci-interpreters", CI_INTERPRETS},
    {"ci-project-tools", CI_BUILDS},          {"ci-installers", CI_INSTALLS},
    {"ci-package-runners", CI_RUNS_PACKAGES}, {"ci-printers", CI_PRINTS},
    {"ci-file-writers", CI_WRITES_FILES},     {"ci-filters", CI_FILTERS},
};

/* Worked out once for the whole scan, since scripts run the same few again and again. */
static struct ci_program program_of(const struct ci_visit *visit, struct str word)
{
    struct signatures *signatures = visit->scan->signatures;
    struct str name = str_lower(visit->scratch, path_name(word));
    struct ci_program *program = SCAN_MEMO(visit->scan, S("ci-programs"), name, struct ci_program);
    if (program->name.len || !name.len)
        return *program;
    program->name = str_copy(visit->arena, name);
    program->transfer = signatures_find(signatures, "ci-program", name);
    program->agent = signatures_find(signatures, "ci-agent", name);
    for (size_t i = 0; i < COUNT_OF(trait_lists); i++)
        if (signatures_listed(signatures, trait_lists[i].list, name))
            program->traits |= (unsigned)trait_lists[i].trait;
    return *program;
}

static bool has_trait(const struct ci_call *call, enum ci_trait trait)
{
    return call->program.traits & (unsigned)trait;
}

bool ci_word_is_option(struct ci_value word)
{
    return str_starts(word.text, S("-"));
}

struct str ci_call_path(const struct ci_call *call, struct str path)
{
    return ci_workspace_path(call->visit, call->script->folder, path);
}

static void run_path(const struct ci_call *call, struct str path)
{
    if (call->visit->workspace->deliveries.count)
        ci_workspace_run(call->visit, ci_call_path(call, path), str_trim(call->command.source),
                         CI_GUARD_NONE);
}

struct ci_value ci_call_option(const struct ci_call *call, struct str options)
{
    for (size_t i = 1; i < call->command.count; i++) {
        struct ci_value word = call->command.words[i];
        struct str name;
        bool is_joined = str_cut(&name, &word.text, word.text, '=');
        if (!str_has_word(options, name))
            continue;
        if (is_joined)
            return word;
        if (i + 1 < call->command.count)
            return call->command.words[i + 1];
    }
    return (struct ci_value){0};
}

static struct ci_value first_operand(const struct ci_call *call)
{
    for (size_t i = 1; i < call->command.count; i++)
        if (!ci_word_is_option(call->command.words[i]) &&
            !signatures_listed(call->visit->scan->signatures, "ci-filler-words",
                               call->command.words[i].text))
            return call->command.words[i];
    return (struct ci_value){0};
}

/* Not signatures_listed, since letter case tells options apart. */
static struct ci_value listed_option(const struct ci_call *call, const char *list)
{
    struct scan *scan = call->visit->scan;
    struct str *options = SCAN_MEMO(scan, S("ci-options"), str_from(list), struct str);
    if (!options->len)
        *options =
            strs_join(scan->arena, signatures_items(scan->arena, scan->signatures, list), S(" "));
    return ci_call_option(call, *options);
}

static void interpret(const struct ci_call *call)
{
    bool is_shell = str_ends(call->program.name, S("sh"));
    struct ci_value code =
        listed_option(call, is_shell ? "ci-shell-code-options" : "ci-code-options");
    struct ci_value file = first_operand(call);
    if (code.text.len)
        ci_visit_obey(call->visit, S("ci-script-injection"), code);
    else if (ci_call_option(call, S("-m")).text.len)
        run_path(call, S("."));
    else if (!file.text.len)
        ci_visit_obey(call->visit, S("ci-script-injection"), call->command.input);
    else if (ci_is_outsider_text(ci_script_read(call->script, file.text)) &&
             !ci_workspace_origin(call->visit, ci_call_path(call, file.text)))
        ci_visit_obey(call->visit, S("ci-script-injection"),
                      ci_script_read(call->script, file.text));
    else
        run_path(call, file.text);
}

static void build(const struct ci_call *call)
{
    if (has_trait(call, CI_INSTALLS) && str_has_word(call->arguments.text, S("install")) &&
        !str_contains(call->arguments.text, S("--ignore-scripts")))
        for (size_t i = 2; i < call->command.count; i++)
            if (str_contains(call->command.words[i].text, S("/")) &&
                !str_contains(call->command.words[i].text, S("@")) &&
                !str_contains(call->command.words[i].text, S("://")))
                run_path(call, call->command.words[i].text);
    struct str line = str_format(call->visit->scratch, "%.*s %.*s", STR_ARG(call->program.name),
                                 STR_ARG(call->arguments.text));
    if (!signatures_match(call->visit->scan->signatures, "ci-leaves-project-alone", line))
        run_path(call, listed_option(call, "ci-project-options").text);
}

/* A filter prints what it is given: as input, as arguments, or in the files that they name. */
static struct ci_value filter(const struct ci_call *call)
{
    struct ci_value output = call->command.input;
    if (output.text.len && call->command.count == 1 && str_is(call->program.name, "cat"))
        return output;
    struct ci_value last = call->command.words[call->command.count - 1];
    ci_value_mix(&output, call->arguments);
    if (!output.text.len && call->command.count > 1 && !ci_word_is_option(last))
        ci_value_mix(&output, ci_script_read(call->script, last.text));
    if (output.marks && signatures_match(call->visit->scan->signatures, "ci-cleaning-command",
                                         str_trim(call->command.source)))
        output.marks = CI_SELECTS_FORK;
    output.text = S("$");
    return output;
}

static struct ci_value print(const struct ci_call *call)
{
    struct ci_value output = call->arguments;
    if (str_at(output.text, 0) == '-')
        output.text = str_skip(output.text, str_find_byte(output.text, ' ') + 1);
    struct str old_form = output.text;
    if (str_take(&old_form, S("::set-output name="))) {
        struct ci_value named = output;
        named.text = str_concat(call->visit->scratch,
                                str_head(old_form, str_find_byte(old_form, ':')), S("=$"));
        ci_script_write(call->script, S("$GITHUB_OUTPUT"), named);
    }
    if (str_at(output.text, 0) == '%')
        output.text = S("$");
    return output;
}

static struct ci_value copy_to_files(const struct ci_call *call)
{
    struct ci_value content = call->command.input;
    ci_value_mix(&content, call->arguments);
    struct map files = {0};
    for (size_t i = 1; i < call->command.count; i++)
        if (!ci_word_is_option(call->command.words[i]) &&
            map_add(call->visit->scratch, &files, call->command.words[i].text))
            ci_script_write(call->script, call->command.words[i].text, content);
    return content;
}

static void read_variables(const struct ci_call *call)
{
    struct ci_value line = call->command.input;
    line.text = S("");
    for (size_t i = 1; i < call->command.count; i++)
        ci_script_assign(call->script, call->command.words[i].text, line);
}

static void act(const struct ci_call *call)
{
    struct ci_value first = call->command.words[0];
    if (call->script->is_posix && str_starts(first.text, S("$")))
        ci_visit_obey(call->visit, S("ci-script-injection"), first);
    if (str_contains(first.text, S("/")))
        run_path(call, first.text);

    if (str_has_word(S("cd pushd"), call->program.name)) {
        call->script->folder = ci_call_path(call, first_operand(call).text);
    } else if (str_is(call->program.name, "popd")) {
        call->script->folder = CI_WORKSPACE;
    } else if (str_is(call->program.name, "read")) {
        read_variables(call);
    } else if (has_trait(call, CI_EVALUATES)) {
        ci_visit_obey(call->visit, S("ci-script-injection"),
                      call->command.count > 1 ? call->arguments : call->command.input);
    } else if (has_trait(call, CI_INTERPRETS)) {
        interpret(call);
    } else if (call->visit->workspace->deliveries.count && has_trait(call, CI_BUILDS)) {
        build(call);
    }
}

static struct ci_value output_of(const struct ci_call *call)
{
    if (has_trait(call, CI_PRINTS))
        return print(call);
    if (has_trait(call, CI_WRITES_FILES))
        return copy_to_files(call);
    struct ci_value output = {0};
    if (has_trait(call, CI_FILTERS))
        output = filter(call);
    else if (!call->script->is_posix && call->command.count == 1)
        return call->command.words[0]; /* PowerShell prints a string that stands alone */
    if (call->program.transfer && !call->visit->job->trigger->runs_as_fork)
        ci_value_mix(&output, ci_call_transfer(call));
    output.text = output.marks ? S("$") : S("");
    return output;
}

static struct ci_value join_arguments(struct arena *arena, struct ci_command command)
{
    struct ci_value joined = {0};
    struct buf text = {.arena = arena};
    for (size_t i = 1; i < command.count; i++) {
        buf_add(&text, i > 1 ? S(" ") : S(""));
        buf_add(&text, command.words[i].text);
        ci_value_mix(&joined, command.words[i]);
    }
    joined.text = buf_str(&text);
    return joined;
}

/* Steps over `sudo -E`, `env A=b`, `timeout 60` and their like. */
static struct ci_command unwrapped(struct signatures *signatures, struct ci_command command)
{
    bool is_wrapped = false;
    for (; command.count > 1; command.words++, command.count--) {
        struct str word = command.words[0].text;
        if (signatures_listed(signatures, "ci-wrappers", word))
            is_wrapped = true;
        else if (!is_wrapped || !(str_starts(word, S("-")) || char_is_digit(str_at(word, 0)) ||
                                  str_contains(word, S("="))))
            break;
    }
    return command;
}

/* The agent that a command starts, itself or through a package runner such as npx. */
static const struct stanza *agent_of(const struct ci_call *call)
{
    if (!has_trait(call, CI_RUNS_PACKAGES))
        return call->program.agent;
    struct str package = path_name(first_operand(call).text);
    return signatures_find(call->visit->scan->signatures, "ci-agent",
                           str_head(package, str_find_byte(package, '@')));
}

struct ci_value ci_script_run(struct ci_script *script, struct ci_command command)
{
    const struct ci_visit *visit = script->visit;
    command = unwrapped(visit->scan->signatures, command);
    struct ci_call call = {script, visit, command, program_of(visit, command.words[0].text),
                           join_arguments(visit->scratch, command)};
    act(&call);

    const struct stanza *agent = agent_of(&call);
    if (!agent)
        return output_of(&call);
    ci_value_mix(&call.arguments, command.input);
    struct ci_value answer = ci_examine_agent_command(visit, agent, call.arguments, script->folder);
    answer.text = S("$");
    return answer;
}
