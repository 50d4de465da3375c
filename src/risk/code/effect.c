/* Calls that are a source or a sink: those of signatures/code/calls.ini. */
#include "risk/code/call.h"

#include "parse/base64.h"

#include <nettle/base16.h>

/* Decoding serves to recognise a path or a module's name, and none is longer. */
enum {
    LONGEST_DECODED = 512
};

/* A method without arguments works on its receiver. */
static struct value subject(struct call call)
{
    return call.arguments && !call.arguments->keyword.len ? call_first(call) : call.receiver;
}

static struct str decode_literal(struct script *script, struct str text)
{
    if (!text.len || text.len > LONGEST_DECODED)
        return (struct str){0};
    uint8_t *bytes = arena_alloc(script->arena, text.len + 1, 1);
    size_t len = text.len;
    struct base16_decode_ctx hex;
    base16_decode_init(&hex);
    if (base16_decode_update(&hex, &len, bytes, text.len, text.ptr))
        return (struct str){(const char *)bytes, len};
    struct str plain;
    return base64_read(&plain, script->arena, text) ? plain : (struct str){0};
}

/* A guess at the encoding that gives anything but plain text was wrong. */
static struct str if_readable(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((text.ptr[i] < ' ' || text.ptr[i] > '~') && !char_is_space(text.ptr[i]))
            return (struct str){0};
    return text;
}

static struct value does_decode(struct script *script, struct call call)
{
    struct flow_node *decoded = flow_new(&script->flow, MARK_DECODED);
    struct value result = script_call_back(
        script, call, flow_union(&script->flow, decoded, script_call_inputs(script, call)));
    if (value_has_text(call_first(call)))
        result.text = if_readable(decode_literal(script, call_first(call).text));
    if (result.text.len)
        result.flow =
            flow_union(&script->flow, result.flow, script_string(script, result.text).flow);
    return result;
}

static struct value does_scramble(struct script *script, struct call call)
{
    struct flow_node *scrambled = flow_new(&script->flow, MARK_SCRAMBLED);
    return script_call_back(script, call,
                            flow_union(&script->flow, scrambled, script_call_inputs(script, call)));
}

static struct value does_reveal(struct script *script, struct call call)
{
    return script_call_back(script, call, flow_new(&script->flow, MARK_SECRET));
}

static struct value does_fetch(struct script *script, struct call call)
{
    script_send(script, script_flow_of(script, call.arguments), call.offset);
    script->requests++;
    unsigned marks = MARK_REQUEST | MARK_RESPONSE;
    if (script_matches(script, "known-installers", call_first(call).text)) {
        reading_signal(script->reading, S("known-installer"), call.offset);
        marks = MARK_REQUEST;
    }
    return script_call_back(script, call, flow_new(&script->flow, marks));
}

static struct value does_download(struct script *script, struct call call)
{
    struct flow_node *response = does_fetch(script, call).flow;
    struct flow_node *file = script_write(script, items_at(call.arguments, 1), call.offset);
    flow_connect(&script->flow, response, file, PASS_ALL);
    reading_signal(script->reading, S("download"), call.offset);
    return (struct value){0};
}

static struct value does_connect(struct script *script, struct call call)
{
    return script_call_back(script, call, flow_new(&script->flow, MARK_SOCKET));
}

static struct value does_evaluate(struct script *script, struct call call)
{
    script_use(script, USE_EVALUATE, call_first(call), call.offset);
    return (struct value){0};
}

static struct value does_compile(struct script *script, struct call call)
{
    for (const struct item *argument = call.arguments; argument; argument = argument->next)
        if (!argument->next)
            script_use(script, USE_EVALUATE, argument->value, call.offset);
    return (struct value){0};
}

static struct value does_run(struct script *script, struct call call)
{
    return script_call_back(script, call, script_run(script, call).flow);
}

static struct value does_run_file(struct script *script, struct call call)
{
    script_use(script, USE_RUN_FILE, call_first(call), call.offset);
    return (struct value){0};
}

static struct value does_load(struct script *script, struct call call)
{
    struct value module = call_first(call);
    struct value loaded = script_load(script, module, call.offset);
    struct str top, below;
    /* `__import__("a.b")` gives `a`. */
    if (str_ends(call.callee.name, S("__import__")) && value_has_text(module) &&
        !call.arguments->next && str_cut(&top, &below, str_head(module.text, LONGEST_NAME), '.'))
        return script_named(script, top);
    return loaded;
}

/* Running a package runs its `__main__`. */
static struct value does_run_module(struct script *script, struct call call)
{
    struct value module = call_first(call);
    if (value_has_text(module) && script_spend(script, module.text.len))
        script_import(script, str_concat(script->arena, module.text, S(".__main__")), call.offset);
    return (struct value){0};
}

static struct value does_read(struct script *script, struct call call)
{
    struct value path = subject(call);
    struct flow_node *secret = flow_through(&script->flow, path.flow, PASS_READ);
    struct flow_node *written = script_written_file(script, script_spelling(script, path));
    struct value result =
        script_call_back(script, call, flow_union(&script->flow, secret, written));
    result.text = path.text;
    result.is_content = true;
    return result;
}

/* Returns a stream into the file. */
static struct value does_write(struct script *script, struct call call)
{
    struct flow_node *file = script_write(script, call_first(call), call.offset);
    flow_connect(&script->flow, items_at(call.arguments, 1).flow, file, PASS_ALL);
    return (struct value){.flow = file, .name = S("stream")};
}

static struct value does_write_to(struct script *script, struct call call)
{
    struct flow_node *file = script_write(script, call.receiver, call.offset);
    flow_connect(&script->flow, call_first(call).flow, file, PASS_ALL);
    return (struct value){.flow = file, .name = S("stream")};
}

static void feed(struct script *script, struct value channel, struct flow_node *data, size_t offset)
{
    script_feed(script, channel.flow, data, offset);
    struct flow_node *file = channel.home ? channel.home->stream : channel.flow;
    if (str_is(channel.name, "stream"))
        flow_connect(&script->flow, data, file, PASS_ALL);
}

static struct value does_feed(struct script *script, struct call call)
{
    feed(script, call.receiver, script_flow_of(script, call.arguments), call.offset);
    return script_call_unknown(script, call);
}

static struct value does_pipe(struct script *script, struct call call)
{
    feed(script, call_first(call), call.receiver.flow, call.offset);
    return (struct value){.flow = script_call_inputs(script, call)};
}

static struct value does_copy(struct script *script, struct call call)
{
    for (const struct item *from = call.arguments; from && from->next; from = from->next)
        feed(script, from->next->value, call_first(call).flow, call.offset);
    return (struct value){0};
}

static struct value does_redirect(struct script *script, struct call call)
{
    script_redirect(script, call_first(call).flow, call.offset);
    return (struct value){0};
}

static struct value does_add_import_root(struct script *script, struct call call)
{
    for (const struct item *argument = call.arguments; argument; argument = argument->next)
        python_add_import_root(script, argument->value);
    return (struct value){0};
}

const struct action script_effects[] = {
    {"add-import-root", does_add_import_root},
    {"compile", does_compile},
    {"connect", does_connect},
    {"copy", does_copy},
    {"decode", does_decode},
    {"download", does_download},
    {"evaluate", does_evaluate},
    {"feed", does_feed},
    {"fetch", does_fetch},
    {"load", does_load},
    {"pipe", does_pipe},
    {"read", does_read},
    {"redirect", does_redirect},
    {"reveal", does_reveal},
    {"run", does_run},
    {"run-file", does_run_file},
    {"run-module", does_run_module},
    {"scramble", does_scramble},
    {"write", does_write},
    {"write-to", does_write_to},
    {0},
};
