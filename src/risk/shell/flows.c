/* Commands that bring data in, pass it on, or send it away. */
#include "risk/shell/call.h"

#include "base/path.h"
#include "parse/base64.h"

void flow_send(struct run *run, unsigned origins, bool over_socket)
{
    if (origins & FROM_SECRETS)
        run_signal(run, S("secrets-sent"));
    else if (origins & FROM_TOKEN)
        run_signal(run, S("token-sent"));
    if (over_socket && origins & FROM_PROMPT)
        run_signal(run, S("reverse-shell"));
}

static struct str read_all(struct run *run, struct strs paths)
{
    struct buf content = {.arena = run->frame.scratch};
    VEC_EACH (path, paths) {
        run_print(run, &content, files_read(run, *path));
        run_print(run, &content, S("\n"));
    }
    return buf_str(&content);
}

/* The files that a command is given, or else its input. */
static struct str read_data(const struct call *call)
{
    struct run *run = call->run;
    struct strs paths = call_values(call, "upload");
    VEC_EACH (operand, call->operands) {
        struct str path = *operand;
        str_take(&path, S("if="));
        VEC_PUSH(run->frame.scratch, &paths, path);
    }
    struct str files = read_all(run, paths);
    if (paths.count && str_is(stanza_get(call->stanza, "does"), "print-files"))
        return files;
    /* An operand of a filter need not be a file. */
    return run_spend(run, run->frame.input.len)
               ? str_concat(run->frame.scratch, run->frame.input, files)
               : files;
}

/* To the files that the options or the `writes` pattern name, or else to the output. */
static void put_result(const struct call *call, struct str result)
{
    struct run *run = call->run;
    struct strs paths = call_values(call, "output");
    struct str found;
    VEC_EACH (setting, call->stanza->settings)
        if (str_is(setting->key, "writes") &&
            signatures_search(&found, run->signatures, setting, call->line, 0))
            VEC_PUSH(run->frame.scratch, &paths, found);
    if (!paths.count)
        VEC_PUSH(run->frame.scratch, &paths, S("-"));
    VEC_EACH (path, paths) {
        if (str_is(*path, "-") || str_is(*path, "/dev/stdout")) {
            run_print(run, call->out, result);
            run_print(run, call->out, S("\n"));
        } else {
            files_write(run, *path, result);
        }
    }
}

/* Of the arguments, and of the files among them: `-T file`, `-d @file`, `-F a=@file`. */
static unsigned origins_sent(const struct call *call)
{
    struct run *run = call->run;
    struct strs paths = call_values(call, "upload");
    VEC_EACH (argument, call->arguments) {
        struct str before, path, attributes;
        if (str_cut(&before, &path, *argument, '@') && !str_contains(before, S(":"))) {
            str_cut(&path, &attributes, path, ';');
            VEC_PUSH(run->frame.scratch, &paths, path);
        }
    }
    if (stanza_flag(call->stanza, "files"))
        VEC_EACH (operand, call->operands)
            VEC_PUSH(run->frame.scratch, &paths, *operand);
    run_spend(run, run->frame.input.len);
    return value_origins(call->line) | value_origins(run->frame.input) |
           value_origins(read_all(run, paths));
}

static struct strs urls_of(const struct call *call)
{
    struct strs urls = {0};
    VEC_EACH (operand, call->operands)
        if (signatures_match(call->run->signatures, "url-like", *operand))
            VEC_PUSH(call->run->frame.scratch, &urls, *operand);
    return urls;
}

static void save_under_remote_name(const struct call *call, struct str url, struct str content)
{
    struct str query;
    str_cut(&url, &query, url, '?');
    files_write(call->run, path_name(url), content);
}

void role_download(struct call *call)
{
    struct run *run = call->run;
    struct strs urls = urls_of(call);
    bool known = urls.count && !call_has(call, "reroute");
    VEC_EACH (url, urls)
        known &= signatures_match(run->signatures, "known-installers", *url);
    flow_send(run, origins_sent(call), false);

    struct str content = run_unknown(run, known ? FROM_INSTALLER : FROM_DOWNLOAD);
    /* Only a download that is plainly no release has its address remembered. */
    if (urls.count && !signatures_match(run->signatures, "release-assets", urls.items[0]))
        run_remember(run, &run->meanings, content, urls.items[0]);
    if (!call_has(call, "output") && call_matches(call, "saves"))
        VEC_EACH (url, urls)
            save_under_remote_name(call, *url, content);
    put_result(call, content);
}

void role_send(struct call *call)
{
    flow_send(call->run, origins_sent(call), false);
    put_result(call,
               run_unknown(call->run, stanza_flag(call->stanza, "answers") ? FROM_DOWNLOAD : 0));
}

void role_connect(struct call *call)
{
    flow_send(call->run, origins_sent(call), true);
    put_result(call, run_unknown(call->run, FROM_SOCKET));
}

/* Only a path needs its plain text: decoded code that is run is hostile whatever it says. */
static struct str from_base64(struct arena *arena, struct str text)
{
    struct str plain;
    return base64_read(&plain, arena, text) ? plain : S("");
}

void role_decode(struct call *call)
{
    struct run *run = call->run;
    struct str data = read_data(call);
    unsigned origins = (value_origins(data) & ~(unsigned)FROM_FILE) | FROM_DECODER;
    struct str plain = from_base64(run->frame.scratch, data);
    put_result(call, plain.len ? run_stand_in(run, origins, plain) : run_unknown(run, origins));
}

void role_print_secrets(struct call *call)
{
    put_result(call, run_unknown(call->run, FROM_SECRETS));
}

void role_print_token(struct call *call)
{
    put_result(call, run_unknown(call->run, FROM_TOKEN));
}

void role_print_files(struct call *call)
{
    if (call->out)
        put_result(call, read_data(call));
}

void role_filter(struct call *call)
{
    put_result(call, run_unknown(call->run, value_origins(read_data(call))));
}

void role_copy(struct call *call)
{
    struct run *run = call->run;
    if (call->operands.count < 2)
        return;
    struct str destination = call->operands.items[--call->operands.count];
    VEC_EACH (source, call->operands) {
        struct str content = files_read(run, *source);
        /* The destination may be a folder. */
        files_write(run, destination, content);
        files_write(run, path_join(run->frame.scratch, destination, path_name(*source)), content);
    }
}

void role_link(struct call *call)
{
    struct run *run = call->run;
    if (call->operands.count != 2)
        return;
    files_write(run, call->operands.items[1], S(""));
    run_remember(run, &run->links, files_absolute(run, call->operands.items[1]),
                 call->operands.items[0]);
}

void role_write(struct call *call)
{
    VEC_EACH (path, call->operands)
        files_write(call->run, *path, call->run->frame.input);
    run_print(call->run, call->out, call->run->frame.input);
}
