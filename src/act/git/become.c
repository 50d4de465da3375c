#include "act/git/become.h"

#include "act/argv.h"
#include "base/buf.h"
#include "base/path.h"
#include "tree/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool lies_in(struct arena *arena, struct str path, struct str top)
{
    struct str real = system_real_path(arena, str_cstring(arena, path));
    return top.len && (path_within(real, top) || path_within(path_clean(arena, path), top));
}

/* An empty entry means the current folder, so it is relative too. */
static struct str trusted_path(struct arena *arena, struct str top)
{
    /* A repository around the home folder is the user's own, and so is ~/bin. */
    if (lies_in(arena, str_from(getenv("HOME")), top))
        top = S("");
    struct strs kept = {0};
    struct str rest = str_from(getenv("PATH"));
    for (struct str entry; str_next_field(&entry, &rest, ':');)
        if (str_starts(entry, S("/")) && !lies_in(arena, entry, top))
            VEC_PUSH(arena, &kept, entry);
    return strs_join(arena, kept, S(":"));
}

static bool set_variable(struct arena *arena, struct str name, struct str value)
{
    return setenv(str_cstring(arena, name), str_cstring(arena, value), true) == 0;
}

static struct strs command_line(struct arena *arena, const struct git_invocation *invocation,
                                const struct git_words *words)
{
    const struct strs parts[] = {words->options, invocation->args, words->command};
    struct strs line = {0};
    VEC_PUSH(arena, &line, S("git"));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        VEC_EACH (word, parts[i])
            VEC_PUSH(arena, &line, *word);
    return line;
}

struct str git_become(struct arena *arena, const struct git_invocation *invocation,
                      const struct git_words *words)
{
    struct str path = trusted_path(arena, invocation->top);
    if (!path.len)
        return S("cannot run git: PATH names no folder outside the repository");
    bool is_ready = set_variable(arena, S("PATH"), path);
    VEC_EACH (variable, invocation->env)
        is_ready = is_ready && set_variable(arena, variable->name, variable->value);
    if (is_ready)
        execvp("git", argv_of(arena, command_line(arena, invocation, words)));
    return str_format(arena, "cannot run git: %s", strerror(errno));
}
