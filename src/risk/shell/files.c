/* Paths, and the files that a script reads and writes. */
#include "risk/shell/run.h"

#include "base/glob.h"
#include "base/limits.h"
#include "base/path.h"

#define PIPE_FOLDER "/@pipes/"

enum {
    LOOKUP_WORK = 64,
    GLOB_WORK = 16 * 1024,
};

struct str files_path_of(struct run *run, const struct node *node)
{
    struct arena *scratch = run->frame.scratch;
    struct strs names = {0};
    for (; node && node != run->root.node; node = node->parent)
        VEC_PUSH(scratch, &names, node->name);
    struct buf path = {.arena = scratch};
    buf_add(&path, S(VALUE_ROOT));
    while (names.count) {
        buf_add_byte(&path, '/');
        buf_add(&path, names.items[--names.count]);
    }
    return buf_str(&path);
}

/* The time goes by the names in a path, and each `cd` can add one. */
static struct str cleaned(struct run *run, struct str path)
{
    size_t names = 0;
    for (size_t i = 0; i < path.len; i++)
        names += path.ptr[i] == '/';
    run_pay(run, names * 2 * COST_OF_STEP);
    return path_clean(run->frame.scratch, path);
}

static struct str absolute_from(struct run *run, struct str folder, struct str path)
{
    struct buf whole = {.arena = run->frame.scratch};
    run_pay(run, COST_OF_COMMAND);
    path = run_reveal(run, path);
    if (str_take(&path, S("/proc/self/cwd")) ||
        (!char_in(str_at(path, 0), "/~") && !value_leading_placeholder(path).len)) {
        run_print(run, &whole, folder);
        buf_add_byte(&whole, '/');
    }
    run_spend(run, path.len);
    for (size_t i = 0; i < path.len; i++)
        buf_add_byte(&whole, (char)(path.ptr[i] == '\\' ? '/' : path.ptr[i]));
    return cleaned(run, buf_str(&whole));
}

struct str files_absolute(struct run *run, struct str path)
{
    return absolute_from(run, run->folder, path);
}

static struct entries find_absolute(struct run *run, struct str path)
{
    if (!run_spend(run, LOOKUP_WORK) || !path_within(path, S(VALUE_ROOT)))
        return str_starts(path, S("/")) && !run->stopped
                   ? tree_lookup(run->tree, run->root, path).found
                   : (struct entries){0};
    path = str_skip(path, S(VALUE_ROOT "/").len);
    struct entries found = tree_lookup(run->tree, run->root, path.len ? path : S(".")).found;
    if (!found.count && glob_has_wildcard(path) && run_spend(run, GLOB_WORK))
        found = tree_glob(run->tree, run->root, path);
    run_spend(run, found.count * LOOKUP_WORK);
    return found;
}

static struct str without_backslashes(struct arena *arena, struct str path)
{
    struct buf plain = {.arena = arena};
    for (struct str piece; str_next_field(&piece, &path, '\\');)
        buf_add(&plain, piece);
    return buf_str(&plain);
}

/* Where the start of a path is unknown, or a `cd` in some branch may not have happened, scripts
 * mostly mean the folder in which they started, their own, or the project's. */
static struct entries find_from_usual_folders(struct run *run, struct str path)
{
    const struct launch *launch = &run->reading->launch;
    struct str start = value_leading_placeholder(path);
    if (start.len ? str_at(path, start.len) != '/' : char_in(str_at(path, 0), "/~"))
        return (struct entries){0};
    path = str_skip(path, start.len ? start.len + 1 : 0);
    const struct node *folders[] = {launch->folder.node, launch->file.node->parent,
                                    launch->project.node};
    size_t count = start.len || !value_is_known(run->folder) ? COUNT_OF(folders) : 1;
    struct entries found = {0};
    for (size_t i = 0; i < count && !found.count && !glob_has_wildcard(path); i++)
        found = find_absolute(run, absolute_from(run, files_path_of(run, folders[i]), path));
    return found;
}

struct entries files_find(struct run *run, struct str path)
{
    if (!path.len)
        return (struct entries){0};
    struct entries found = find_absolute(run, files_absolute(run, path));
    if (!found.count && str_contains(path, S("\\")))
        found =
            find_absolute(run, files_absolute(run, without_backslashes(run->frame.scratch, path)));
    return found.count ? found : find_from_usual_folders(run, path);
}

/* The absolute path, through the links that the script has made. */
static struct str resolve(struct run *run, struct str path)
{
    path = files_absolute(run, path);
    const struct str *target = map_get(&run->links, path);
    for (size_t hops = 0; target && hops < LIMIT_LINK_HOPS; hops++) {
        path = files_absolute(run, *target);
        target = map_get(&run->links, path);
    }
    return path;
}

static bool is_socket(struct str path)
{
    return str_starts(path, S("/dev/tcp/")) || str_starts(path, S("/dev/udp/"));
}

bool files_written(struct str *content, struct run *run, struct str path)
{
    const struct buf *file = run->files.count ? map_get(&run->files, resolve(run, path)) : NULL;
    *content = file ? buf_str(file) : S("");
    return file && run_spend(run, file->len);
}

/* Where a shipped link leads, if the path is one or lies behind one; otherwise nothing. */
static struct str link_destination(struct run *run, struct str path)
{
    struct entries found =
        path_within(path, S(VALUE_ROOT)) ? find_absolute(run, path) : (struct entries){0};
    if (!found.count || glob_has_wildcard(path))
        return S("");
    const struct node *node = found.items[0].node;
    struct str own = files_path_of(run, node), target;
    if (node->kind != NODE_LINK)
        return str_equal_nocase(own, path) ? S("") : own;
    if (tree_link_target(&target, run->tree, node).cause)
        return S("");
    if (!str_starts_nocase(path, own))
        return target;
    return str_concat(run->frame.scratch, target, str_skip(path, own.len));
}

bool files_is_input(struct str path)
{
    return str_is(path, "-") || str_is(path, "/dev/stdin") || str_is(path, "/dev/fd/0");
}

struct str files_read(struct run *run, struct str path)
{
    if (files_is_input(path))
        return run->frame.input;
    path = resolve(run, path);
    if (is_socket(path))
        return run_unknown(run, FROM_SOCKET);
    if (str_is(path, "/dev/null"))
        return S("");
    /* A project's own `.ssh` folder holds nothing of the user's. */
    struct str outside = path_within(path, S(VALUE_ROOT)) ? link_destination(run, path) : path;
    if (!path_within(outside, S(VALUE_ROOT)) &&
        signatures_match(run->signatures, "credential-stores", outside))
        return run_unknown(run, FROM_SECRETS);
    struct str content;
    return files_written(&content, run, path) ? content : run_stand_in(run, FROM_FILE, path);
}

static bool is_obeyed(struct run *run, struct str path)
{
    return signatures_match(run->signatures, "startup-files", path) ||
           signatures_match(run->signatures, "agent-settings", path);
}

static void judge_write(struct run *run, struct str written, struct str path)
{
    bool hidden =
        value_origins(written) & FROM_DECODER ||
        (!str_equal(path, files_absolute(run, written)) && !str_starts(written, S("/dev/fd/")));
    struct str destination = link_destination(run, path);
    if (hidden ? is_obeyed(run, path) : is_obeyed(run, destination) && !is_obeyed(run, path))
        run_signal(run, S("startup-write"));
    else if (!path_within(path, S(VALUE_ROOT)) &&
             signatures_match(run->signatures, "startup-files", path))
        run_signal(run, S("startup-append"));
}

/* Any write may be in a branch that is not taken, so each one adds to the file. */
void files_write(struct run *run, struct str path, struct str content)
{
    struct str whole = resolve(run, path);
    if (is_socket(whole))
        flow_send(run, value_origins(content), true);
    if (str_starts(whole, S("/dev/")) && !str_starts(whole, S("/dev/shm/")))
        return;
    judge_write(run, path, whole);
    if (value_origins(content) & (FROM_DOWNLOAD | FROM_INSTALLER) &&
        !str_starts(whole, S(PIPE_FOLDER)))
        run_signal(run, S("download"));

    struct buf *file = map_get(&run->files, whole);
    if (!file) {
        file = ARENA_NEW(run->lasting, struct buf);
        file->arena = run->lasting;
        map_put(run->lasting, &run->files, str_copy(run->lasting, whole), file);
    }
    run_print(run, file, content);
    run_print(run, file, S("\n"));
}

struct str files_pipe(struct run *run, struct str content)
{
    struct str path = str_format(run->frame.scratch, PIPE_FOLDER "%zu", ++run->serial);
    files_write(run, path, content);
    return path;
}
