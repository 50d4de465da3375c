#include "tree/target.h"

#include "base/path.h"
#include "tree/archive.h"
#include "tree/folder.h"
#include "tree/outside_git.h"
#include "tree/source.h"
#include "tree/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void open_outside_git(struct target *target, struct arena *arena)
{
    struct str path = outside_git_find(arena, target->real_path);
    if (path.len)
        target->outside_git_fd = system_open_folder(AT_FDCWD, str_cstring(arena, path));
    if (target->outside_git_fd >= 0)
        target->outside_git_path = path;
}

/* The user's own path may lead through links, which is why the real one is opened. */
static struct problem open_by_kind(struct target *target, struct arena *arena, const char *path,
                                   mode_t mode)
{
    if (target->real_path.len)
        path = str_cstring(arena, target->real_path);
    if (S_ISREG(mode))
        return system_open_file(&target->fd, arena, AT_FDCWD, path);
    if (!S_ISDIR(mode))
        return SPECIAL_FILE_PROBLEM;
    target->fd = system_open_folder(AT_FDCWD, path);
    return target->fd < 0 ? system_problem(arena, errno) : NO_PROBLEM;
}

int target_open(struct target *target, struct arena *arena, const char *path)
{
    *target = (struct target){.fd = -1, .outside_git_fd = -1};
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != EACCES)
            return errno;
        target->problem = system_problem(arena, errno);
        return 0;
    }
    target->is_folder = S_ISDIR(status.st_mode);
    target->real_path = system_real_path(arena, path);
    target->problem = open_by_kind(target, arena, path, status.st_mode);
    if (target->is_folder && target->fd >= 0 && target->real_path.len)
        open_outside_git(target, arena);
    return 0;
}

void target_close(struct target *target)
{
    if (target->fd >= 0)
        close(target->fd);
    if (target->outside_git_fd >= 0)
        close(target->outside_git_fd);
    target->fd = target->outside_git_fd = -1;
}

bool target_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool target_holds(struct arena *arena, struct str folder, struct str path)
{
    struct stat status = {.st_mode = S_IFDIR};
    for (struct str name; str_next_field(&name, &path, '/');) {
        folder = path_join(arena, folder, name);
        if (!S_ISDIR(status.st_mode) || str_is(name, "..") ||
            lstat(str_cstring(arena, folder), &status) != 0)
            return false;
    }
    return true;
}

static void list_folders(struct tree *tree, const struct target *target)
{
    folder_list(tree, tree_root_node(tree), target->fd);
    if (target->real_path.len)
        tree_set_real_path(tree, target->real_path);
    if (target->outside_git_fd < 0)
        return;
    struct node *git_dir = tree_add_outside(tree, target->outside_git_path);
    if (git_dir)
        folder_list(tree, git_dir, target->outside_git_fd);
}

void target_list_outermost(struct tree *tree, const struct target *target)
{
    if (target->fd < 0)
        tree_add_gap(tree, tree_root_node(tree), target->problem);
    else if (target->is_folder)
        list_folders(tree, target);
    else
        archive_list(tree, target->fd);
}

void target_list(struct tree *tree, const struct target *target)
{
    target_list_outermost(tree, target);
    archive_list_nested(tree);
}
