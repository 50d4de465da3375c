/* Activation scripts set variables and ask a few questions. Whatever else one runs was added. */
#include "surfaces/python/python.h"

#include "base/path.h"
#include "base/utf8.h"
#include "parse/shell.h"

static const struct shell_command *first_foreign(struct signatures *signatures,
                                                 const struct shell_command *commands);

static const struct shell_command *first_foreign_in_words(struct signatures *signatures,
                                                          const struct shell_word *words)
{
    const struct shell_command *found = NULL;
    for (const struct shell_word *word = words; word && !found; word = word->next) {
        for (const struct shell_part *part = word->parts; part && !found; part = part->next) {
            found = first_foreign(signatures, part->commands);
            if (!found)
                found = first_foreign_in_words(signatures, part->words);
        }
    }
    return found;
}

static bool is_foreign(struct signatures *signatures, const struct shell_command *command)
{
    for (const struct shell_redirect *to = command->redirects; to; to = to->next)
        if (!signatures_match(signatures, "python-activate-output", to->word->source))
            return true;
    const struct shell_word *program = command->kind == SHELL_SIMPLE ? command->words : NULL;
    while (program && shell_assigned_name(program->source).len)
        program = program->next;
    if (!program)
        return false;
    struct str call = str_skip(command->source, program->offset - command->offset);
    return !signatures_match(signatures, "python-activate-command", call);
}

static const struct shell_command *first_foreign(struct signatures *signatures,
                                                 const struct shell_command *commands)
{
    const struct shell_command *found = NULL;
    for (const struct shell_command *command = commands; command && !found;
         command = command->next) {
        if (is_foreign(signatures, command))
            return command;
        found = first_foreign_in_words(signatures, command->words);
        if (!found)
            found = first_foreign(signatures, command->body);
    }
    return found;
}

static void add_foreign(const struct match *match, struct str text,
                        const struct shell_command *command)
{
    struct locator locator = {.text = text};
    struct handoff handoff = match_handoff(match, S("python-activate"));
    handoff.trigger = TRIGGER_ACTIVITY;
    handoff.position = locator_at(&locator, command->offset);
    handoff.value = str_copy(match->scan->arena, command->source);
    match_launch_file(match, &handoff, match->file, LANGUAGE_SHELL);
    match_add_handoff(match->scan, handoff);
}

/* True, with a handoff added, if a POSIX script runs a command that no generated one does. */
static bool report_altered(const struct match *match)
{
    struct str text;
    if (!scan_read_config(&text, match->scan, match->file))
        return false;
    struct shell_script script = {.text = utf8_skip_bom(text)};
    bool more = true;
    bool altered = false;
    while (more && !altered) {
        struct arena scratch = {0};
        const struct shell_command *commands = shell_next(&script, &scratch);
        const struct shell_command *foreign = first_foreign(match->scan->signatures, commands);
        if (foreign)
            add_foreign(match, script.text, foreign);
        more = commands;
        altered = foreign;
        arena_release(&scratch);
    }
    if (script.problem.cause)
        scan_add_config_gap(match->scan, match->file, script.problem);
    return altered;
}

/* csh and fish are not POSIX shells, but a command that was added to them reads much the same. */
static void launch_added_lines(struct handoff *handoff, const struct match *match)
{
    struct scan *scan = match->scan;
    struct str text, line;
    match_launch_file(match, handoff, match->file, LANGUAGE_OTHER);
    if (!scan_read_config(&text, scan, match->file))
        return;
    struct launch launch = handoff->launches.items[handoff->launches.count - 1];
    launch.language = LANGUAGE_SHELL;
    launch.position = FILE_START;
    for (text = utf8_skip_bom(text); str_next_line(&line, &text); launch.position.line++) {
        launch.code = str_trim(line);
        if (!signatures_match(scan->signatures, "python-activate-line", launch.code))
            VEC_PUSH(scan->arena, &handoff->launches, launch);
    }
}

static void launch_script(struct handoff *handoff, const struct match *match)
{
    struct str extension = str_lower(match->scan->arena, path_extension(match->file.path));
    enum language language = LANGUAGE_SHELL;
    if (str_is(extension, "py"))
        language = LANGUAGE_PYTHON;
    else if (str_is(extension, "ps1"))
        language = LANGUAGE_POWERSHELL;
    else if (str_is(extension, "bat"))
        language = LANGUAGE_BATCH;

    if (str_has_word(S("csh fish"), extension))
        launch_added_lines(handoff, match);
    else
        match_launch_file(match, handoff, match->file, language);
}

void python_activation(struct handoff *environment, const struct match *match)
{
    struct str path = match->file.path;
    bool is_posix = str_ends_nocase(path, S("/activate")) || str_ends_nocase(path, S(".sh"));
    if (is_posix && report_altered(match))
        return;
    if (!str_ends_nocase(path_folder(path), S("activate.d"))) {
        launch_script(environment, match);
        return;
    }
    struct handoff handoff = match_handoff(match, S("python-activate"));
    handoff.trigger = TRIGGER_ACTIVITY;
    handoff.band = SEVERITY_MEDIUM;
    handoff.message = S("conda runs this script when it activates or leaves the environment");
    launch_script(&handoff, match);
    match_add_handoff(match->scan, handoff);
}
