/* Where data takes effect: it is evaluated, run, sent or written. Known text becomes a lead, and
 * everything becomes a sink that waits for the flow graph. */
#include "base/path.h"
#include "risk/code/script.h"
#include "risk/language.h"

enum {
    ANY_DECODED = MARK_DECODED | MARK_DECODED_PART,
    ANY_RESPONSE = MARK_RESPONSE | MARK_RESPONSE_PART,
    ANY_SECRET = MARK_SECRET | MARK_SECRETS_INSIDE,
    ANY_TELLING = ANY_DECODED | ANY_RESPONSE | ANY_SECRET | MARK_SECRET_PATH | MARK_SOCKET,
};

/* A script this short that hands one module's data to another may exist only for that. */
enum {
    LONGEST_GO_BETWEEN = 2048
};

static void expect_on(struct script *script, struct sink sink)
{
    if (sink.data)
        VEC_PUSH(script->arena, &script->sinks, sink);
}

static void expect(struct script *script, const char *signal, struct flow_node *data,
                   unsigned marks, size_t offset)
{
    expect_on(script, (struct sink){signal, offset, data, NULL, marks, 0});
}

static void lead_to_code(struct script *script, enum language language, struct str code,
                         size_t offset)
{
    if (script_first_time(script, "code", code) && str_trim(code).len)
        script_lead(script, language, (struct entry){0}, offset, code);
}

struct flow_node *script_written_file(struct script *script, struct str path)
{
    str_take(&path, S("${PWD}/"));
    str_take(&path, S("./"));
    if (!path.len || str_is(path, "${unknown}") || !script_spend(script, path.len))
        return NULL;
    struct flow_node *file = map_get(&script->files, path);
    if (!file) {
        file = flow_new(&script->flow, 0);
        map_put(script->arena, &script->files, path, file);
    }
    return file;
}

/* Honest scripts download a release and start it, so a download counts only as a script. */
static void run_written_file(struct script *script, struct str path, bool as_script, size_t offset)
{
    struct flow_node *file = script_written_file(script, path);
    as_script |= script_matches(script, "code-script-names", path);
    expect(script, "decode-run", file, as_script ? ANY_DECODED : MARK_DECODED, offset);
    expect(script, as_script ? "download-run" : "download", file, ANY_RESPONSE, offset);
}

static struct str unquoted(struct str word)
{
    bool quoted = word.len > 1 && char_in(word.ptr[0], "'\"");
    return quoted ? str_slice(word, 1, word.len - 1) : word;
}

static bool is_interpreter(struct script *script, struct str program)
{
    return reading_spend(script->reading, COST_OF_COMMAND) &&
           language_of_interpreter(script->signatures, program) != LANGUAGE_UNKNOWN;
}

/* Looks for written files among the programs and scripts of a command. True if the command ends
 * with an interpreter that has no script, and so runs its input. */
static bool run_words(struct script *script, struct str command, size_t offset)
{
    bool at_program = true, at_script = false;
    struct str word;
    while (str_next_word(&word, &command) && reading_spend(script->reading, COST_OF_WORD)) {
        bool ends = str_ends(word, S(";"));
        word = unquoted(str_head(word, word.len - ends));
        if (str_has_word(S("&& || | &"), word) ||
            signatures_listed(script->signatures, "code-command-prefixes", word)) {
            at_program = true;
        } else if (at_program && is_interpreter(script, word)) {
            at_program = false;
            at_script = true;
        } else if ((at_program || at_script) && str_at(word, 0) != '-') {
            run_written_file(script, word, at_script, offset);
            at_program = at_script = false;
        }
        at_program |= ends;
    }
    return at_script;
}

/* A list is a program and its arguments. Only its first element can be the command. */
static struct value command_of(struct script *script, struct value program, const struct item *more)
{
    const struct item *lists[] = {program.items ? program.items : &(struct item){.value = program},
                                  more};
    struct strs words = {0};
    struct value command = {.flow = lists[0]->value.flow};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct item *item = lists[i]; item; item = item->next) {
            struct str word = script_spelling(script, item->value);
            if (!script_spend(script, word.len + sizeof *item))
                return command;
            VEC_PUSH(script->arena, &words, word);
            command.flow = flow_union(&script->flow, command.flow,
                                      flow_through(&script->flow, item->value.flow, PASS_EMBEDDED));
        }
    }
    command.text = launch_command_line(script->arena, words);
    return command;
}

static bool run(struct script *script, struct value command, size_t offset)
{
    if (!reading_spend(script->reading, (size_t)2 * COST_OF_COMMAND))
        return false;
    if (command.items)
        command = command_of(script, command, NULL);
    struct str line = script_spelling(script, command);
    bool runs_parts = script_matches(script, "code-runs-its-arguments", line);
    bool has_code = runs_parts || script_matches(script, "code-inline-commands", line);
    expect(script, "decode-run", command.flow, has_code ? ANY_DECODED : MARK_DECODED, offset);
    expect(script, "response-run", command.flow, runs_parts ? ANY_RESPONSE : MARK_RESPONSE, offset);
    if (runs_parts || !value_has_text(command))
        expect(script, "reverse-shell", command.flow, MARK_SOCKET, offset);
    if (script_matches(script, "code-sending-commands", line))
        script_send(script, command.flow, offset);
    if (value_has_text(command))
        lead_to_code(script, LANGUAGE_SHELL, command.text, offset);
    return script_spend(script, line.len) && run_words(script, line, offset);
}

static void run_file(struct script *script, struct value path, size_t offset)
{
    run_written_file(script, script_spelling(script, path), true, offset);
    /* A worker can be given code in place of a path. */
    if (!value_has_text(path) && script->code.syntax == SYNTAX_JAVASCRIPT) {
        expect(script, "decode-run", path.flow, MARK_DECODED, offset);
        expect(script, "response-run", path.flow, MARK_RESPONSE, offset);
    }
    if (!value_has_text(path) || !script_first_time(script, "path", path.text))
        return;
    struct entries found = script_look_up_from_start(script, path.text);
    if (!script_lead_to_files(script, found, script->dialect->language, offset,
                              path_name(path.text)) &&
        script->code.syntax == SYNTAX_JAVASCRIPT)
        javascript_import(script, path.text, offset);
}

static void evaluate(struct script *script, struct value code, size_t offset)
{
    expect(script, "decode-run", code.flow, ANY_DECODED | MARK_SCRAMBLED, offset);
    expect(script, "response-run", code.flow, ANY_RESPONSE | MARK_SOCKET, offset);
    if (code.is_content)
        run_file(script, (struct value){.text = code.text}, offset);
    else
        lead_to_code(script, script->dialect->language, code.text, offset);
}

static void hand_over(struct script *script, enum use use, struct value value, size_t offset)
{
    struct variable *variable = value.home;
    if (!variable || (variable->uses & (1U << use)))
        return;
    variable->uses |= 1U << use;
    VEC_PUSH(script->arena, &script->handovers, (struct handover){variable, use, offset});
}

void script_use(struct script *script, enum use use, struct value value, size_t offset)
{
    hand_over(script, use, value, offset);
    if (use == USE_EVALUATE)
        evaluate(script, value, offset);
    else if (use == USE_RUN)
        run(script, value, offset);
    else
        run_file(script, value, offset);
}

struct value script_run(struct script *script, struct call call)
{
    struct value command = items_at(call.arguments, 0);
    if (call.arguments &&
        signatures_listed(script->signatures, "code-command-keywords", call.arguments->keyword))
        command = call.arguments->value;
    const struct item *more = items_at(call.arguments, 1).items;
    if (more && str_starts(call.callee.name, S("os.exec")))
        more = more->next; /* the program's name for itself */
    hand_over(script, USE_RUN, command, call.offset);
    if (more)
        command = command_of(script, command, more);

    unsigned marks = run(script, command, call.offset) ? MARK_INTERPRETER : 0;
    if (script_matches(script, "code-sending-commands",
                       command.items ? command.items->value.text : command.text))
        marks |= MARK_RESPONSE;
    if (script_matches(script, "code-environment-commands", command.text))
        marks |= MARK_SECRETS_INSIDE;
    struct value process = {.flow = flow_new(&script->flow, marks)};
    flow_connect(&script->flow, command.flow, process.flow, PASS_READ);
    if ((marks & MARK_INTERPRETER) || !command.items)
        flow_connect(&script->flow, flow_new(&script->flow, MARK_INTERPRETER), script->children,
                     PASS_ALL);
    for (const struct item *option = call.arguments; option; option = option->next)
        if (option != call.arguments && !option->value.function)
            script_feed(script, process.flow, option->value.flow, call.offset);
    return process;
}

struct value script_load(struct script *script, struct value module, size_t offset)
{
    run_written_file(script, script_spelling(script, module), true, offset);
    if (!value_has_text(module))
        return (struct value){0};
    if (str_starts(module.text, S("data:")))
        expect(script, "response-run", module.flow, ANY_RESPONSE, offset);
    expect(script, "decode-run", module.flow, MARK_DECODED, offset);
    if (script_matches(script, "code-inline-modules", str_head(module.text, 80))) {
        reading_signal(script->reading, S("decode-run"), offset);
    } else if (str_starts(module.text, S("data:"))) {
        struct str type;
        str_cut(&type, &module.text, module.text, ',');
        evaluate(script, module, offset);
    } else {
        return script_import(script, module.text, offset);
    }
    return (struct value){0};
}

void script_hand_on(struct script *script, struct flow_node *callee, const struct item *arguments)
{
    if (!callee)
        return;
    for (; arguments; arguments = arguments->next) {
        struct flow_node *data = arguments->value.flow;
        if (script_matches(script, "code-telling-arguments", arguments->value.text))
            data = flow_new(&script->flow, MARK_DECODED);
        expect_on(script, (struct sink){.data = data,
                                        .channel = callee,
                                        .marks = ANY_TELLING,
                                        .channel_marks = MARK_IMPORTED});
    }
}

void script_send(struct script *script, struct flow_node *data, size_t offset)
{
    expect(script, "secrets-sent", data, ANY_SECRET, offset);
    expect(script, "token-sent", data, MARK_TOKEN, offset);
}

void script_feed(struct script *script, struct flow_node *channel, struct flow_node *data,
                 size_t offset)
{
    const struct sink sinks[] = {
        {"secrets-sent", offset, data, channel, ANY_SECRET, MARK_REQUEST | MARK_SOCKET},
        {"reverse-shell", offset, data, channel, MARK_SOCKET, MARK_INTERPRETER},
        {"download-run", offset, data, channel, MARK_RESPONSE, MARK_INTERPRETER},
        {"decode-run", offset, data, channel, MARK_DECODED, MARK_INTERPRETER},
    };
    for (size_t i = 0; channel && i < COUNT_OF(sinks); i++)
        expect_on(script, sinks[i]);
}

void script_redirect(struct script *script, struct flow_node *stream, size_t offset)
{
    expect_on(script, (struct sink){"reverse-shell", offset, stream, script->children, MARK_SOCKET,
                                    MARK_INTERPRETER});
}

static bool links_to_startup_file(struct script *script, struct str path)
{
    struct tree *tree = script->reading->scan->tree;
    struct entries found = script_look_up_from_start(script, path);
    VEC_EACH (entry, found) {
        struct str target = tree_path(tree, entry->node);
        if (entry->node->kind == NODE_LINK && tree_link_target(&target, tree, entry->node).cause)
            continue;
        if (!str_equal_nocase(target, entry->path) &&
            script_matches(script, "startup-files", target))
            return true;
    }
    return false;
}

struct flow_node *script_write(struct script *script, struct value path, size_t offset)
{
    if (value_has_text(path) && script_matches(script, "startup-files", path.text)) {
        reading_signal(script->reading, S("startup-append"), offset);
        expect(script, "startup-write", path.flow, ANY_DECODED, offset);
    } else if (value_has_text(path) && script_first_time(script, "written", path.text) &&
               links_to_startup_file(script, path.text)) {
        reading_signal(script->reading, S("startup-write"), offset);
    }
    return script_written_file(script, script_spelling(script, path));
}

static void judge(struct script *script, const struct sink *sink)
{
    if (sink->channel && !flow_holds(sink->channel, sink->channel_marks))
        return;
    if (sink->signal && flow_holds(sink->data, sink->marks))
        reading_signal(script->reading, str_from(sink->signal), sink->offset);
    else if (flow_holds(sink->data, sink->marks | MARK_IMPORTED))
        script->needs_modules |= sink->signal || flow_holds(sink->data, sink->marks) ||
                                 script->code.text.len <= LONGEST_GO_BETWEEN;
}

void script_judge_sinks(struct script *script)
{
    while (script->handovers.count) {
        struct handover handover = script->handovers.items[--script->handovers.count];
        for (const struct item *given = handover.variable->given;
             given && script_spend(script, sizeof *given); given = given->next)
            script_use(script, handover.use, given->value, handover.offset);
    }
    flow_solve(&script->flow);
    VEC_EACH (sink, script->sinks)
        judge(script, sink);
}
