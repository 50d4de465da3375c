#include "act/git/user_config.h"

#include "base/buf.h"
#include "base/glob.h"
#include "base/limits.h"
#include "base/path.h"
#include "parse/git_config.h"
#include "tree/git/library.h"
#include "tree/outside_git.h"
#include "tree/system.h"

#include <stdlib.h>
#include <sys/stat.h>

struct loader {
    struct arena *arena;
    struct user_config *config;
    struct str home;
    struct str git_dir; /* empty if there is none */
    bool has_started;   /* libgit2 */
};

static void add_file(struct loader *loader, struct str path, size_t depth);

static struct str variable(const char *name)
{
    return str_from(getenv(name));
}

static struct str included_path(const struct loader *loader, struct str includer, struct str path)
{
    if (str_take(&path, S("~/")))
        return path_join(loader->arena, loader->home, path);
    return str_starts(path, S("/")) ? path : path_join(loader->arena, path_folder(includer), path);
}

static struct str real_path(const struct loader *loader, struct str path)
{
    return system_real_path(loader->arena, str_cstring(loader->arena, path));
}

/* libgit2 would decide this only for a repository that it has opened, config and all. */
static bool condition_holds(const struct loader *loader, struct str includer, struct str pattern)
{
    struct arena *arena = loader->arena;
    if (!loader->git_dir.len ||
        !(str_take(&pattern, S("gitdir:")) || str_take(&pattern, S("gitdir/i:"))))
        return false;
    if (str_ends(pattern, S("/")))
        pattern = str_concat(arena, pattern, S("**"));
    if (str_take(&pattern, S("~/")))
        pattern = path_join(arena, real_path(loader, loader->home), pattern);
    else if (str_take(&pattern, S("./")))
        pattern = path_join(arena, path_folder(real_path(loader, includer)), pattern);
    else if (!str_starts(pattern, S("/")))
        pattern = path_join(arena, S("**"), pattern);
    return glob_match_path(pattern, loader->git_dir);
}

/* libgit2 follows plain includes, but tells only how deep an entry lies. So `files` keeps the file
 * that is being read at each depth, from which a conditional include's path starts. */
static void add_entry(struct loader *loader, struct str *files, const git_config_entry *entry,
                      size_t base_depth)
{
    struct user_setting setting = {
        .key = str_copy(loader->arena, str_from(entry->name)),
        .value = str_copy(loader->arena, str_from(entry->value ? entry->value : "true")),
    };
    VEC_PUSH(loader->arena, loader->config, setting);

    size_t depth = base_depth + entry->include_depth;
    struct git_key key = git_key_split(setting.key);
    if (depth >= LIMIT_GIT_INCLUDE_DEPTH || !str_is(key.name, "path"))
        return;
    if (str_is(setting.key, "include.path"))
        files[depth + 1] = included_path(loader, files[depth], setting.value);
    else if (str_is(key.section, "includeif") &&
             condition_holds(loader, files[depth], key.subsection))
        add_file(loader, included_path(loader, files[depth], setting.value), depth + 1);
}

static void add_file(struct loader *loader, struct str path, size_t depth)
{
    const char *name = str_cstring(loader->arena, path);
    struct stat status;
    /* A relative name would be looked up in the repository. */
    if (name[0] != '/' || stat(name, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    libgit2_load();
    if (!loader->has_started)
        loader->has_started = libgit2.git_libgit2_init() > 0;

    struct str files[LIMIT_GIT_INCLUDE_DEPTH + 1] = {0};
    files[depth] = path;
    git_config *file = NULL;
    git_config_iterator *entries = NULL;
    if (loader->has_started && libgit2.git_config_open_ondisk(&file, name) == 0 &&
        libgit2.git_config_iterator_new(&entries, file) == 0)
        for (git_config_entry *entry; libgit2.git_config_next(&entry, entries) == 0;)
            add_entry(loader, files, entry, depth);
    libgit2.git_config_iterator_free(entries);
    libgit2.git_config_free(file);
}

static bool is_true(struct str value)
{
    static const char *const falsehoods[] = {"", "0", "false", "no", "off"};
    for (size_t i = 0; i < COUNT_OF(falsehoods); i++)
        if (str_is_nocase(value, falsehoods[i]))
            return false;
    return true;
}

static void add_system_file(struct loader *loader)
{
    const char *chosen = getenv("GIT_CONFIG_SYSTEM");
    if (!is_true(variable("GIT_CONFIG_NOSYSTEM")))
        add_file(loader, str_from(chosen ? chosen : "/etc/gitconfig"), 0);
}

static void add_global_files(struct loader *loader)
{
    const char *chosen = getenv("GIT_CONFIG_GLOBAL");
    if (chosen) {
        add_file(loader, str_from(chosen), 0);
        return;
    }
    struct str xdg = variable("XDG_CONFIG_HOME");
    if (!xdg.len)
        xdg = path_join(loader->arena, loader->home, S(".config"));
    add_file(loader, path_join(loader->arena, xdg, S("git/config")), 0);
    add_file(loader, path_join(loader->arena, loader->home, S(".gitconfig")), 0);
}

static struct str canonical_key(struct arena *arena, struct str key)
{
    struct git_key parts = git_key_split(key);
    if (!parts.has_subsection)
        return str_lower(arena, key);
    struct str section = str_lower(arena, parts.section), name = str_lower(arena, parts.name);
    return str_format(arena, "%.*s.%.*s.%.*s", STR_ARG(section), STR_ARG(parts.subsection),
                      STR_ARG(name));
}

static void add_variables(struct loader *loader)
{
    struct arena *arena = loader->arena;
    uint64_t count;
    if (!str_to_number(&count, variable("GIT_CONFIG_COUNT")))
        return;
    for (size_t i = 0; i < count; i++) {
        struct str key = variable(str_format(arena, "GIT_CONFIG_KEY_%zu", i).ptr);
        struct str value = variable(str_format(arena, "GIT_CONFIG_VALUE_%zu", i).ptr);
        if (!key.len)
            return;
        VEC_PUSH(arena, loader->config,
                 (struct user_setting){canonical_key(arena, key), str_copy(arena, value)});
    }
}

static struct str git_dir_of(struct arena *arena, struct str top)
{
    if (!top.len)
        return top;
    struct str outside = outside_git_find(arena, top);
    if (outside.len)
        return outside;
    struct str inside =
        system_real_path(arena, str_cstring(arena, path_join(arena, top, S(".git"))));
    return inside.len ? inside : top;
}

struct user_config *user_config_load_for(struct arena *arena, struct str top)
{
    struct loader loader = {
        .arena = arena,
        .config = ARENA_NEW(arena, struct user_config),
        .home = variable("HOME"),
        .git_dir = git_dir_of(arena, top),
    };
    loader.config->arena = arena;
    add_system_file(&loader);
    add_global_files(&loader);
    add_variables(&loader);
    if (loader.has_started)
        libgit2.git_libgit2_shutdown();
    return loader.config;
}

struct strs user_config_values(const struct user_config *config, struct str key)
{
    struct str wanted = canonical_key(config->arena, key);
    struct strs values = {0};
    VEC_EACH (setting, *config)
        if (str_equal(setting->key, wanted))
            VEC_PUSH(config->arena, &values, setting->value);
    return values;
}
