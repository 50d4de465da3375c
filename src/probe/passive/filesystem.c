/* A mount shows neither who shares it nor how long it lives, so this only says where a marker is
 * worth leaving. */
#include "probe/passive/routes.h"

#include "base/path.h"

static bool is_routine(const struct look_mount *mount)
{
    return look_matches("proc sysfs cgroup cgroup2 devpts devtmpfs mqueue", mount->type) ||
           look_matches("/etc/hosts /etc/hostname /etc/resolv.conf /proc/* /sys/* /dev/null "
                        "/dev/zero /dev/full /dev/*random /dev/tty /dev/console",
                        mount->point);
}

/* A whole tmpfs or overlay is usually made for one sandbox; a subtree of one was there before. */
static bool comes_from_outside(const struct look_mount *mount)
{
    /* bubblewrap builds its root in this folder of a new tmpfs. */
    bool whole = str_is(mount->subtree, "/") ||
                 (str_is(mount->subtree, "/newroot") && str_is(mount->point, "/"));
    return !whole || !look_matches("tmpfs ramfs overlay", mount->type);
}

static struct str described(const struct look *look, struct str path,
                            const struct look_mount *mount)
{
    return str_format(look->arena, "%.*s (%.*s%s)", STR_ARG(path), STR_ARG(mount->type),
                      look_mount_is_served(mount) ? ", served from outside" : "");
}

static void add_backing(struct strs *places, const struct look *look, struct str path)
{
    const struct look_mount *best = NULL;
    VEC_EACH (mount, look->mounts)
        if (path_within(path, mount->point) && (!best || mount->point.len >= best->point.len))
            best = mount;
    if (best)
        VEC_PUSH(look->arena, places, described(look, path, best));
}

void passive_filesystem(struct look *look)
{
    if (!look_succeeded(look, "/proc/self/mountinfo", look->mounts_error))
        return;
    struct strs writable = {0}, read_only = {0}, places = {0};
    VEC_EACH (mount, look->mounts) {
        struct strs *list = mount->writable ? &writable : &read_only;
        if (!mount->hidden && !is_routine(mount) && comes_from_outside(mount))
            VEC_PUSH(look->arena, list, described(look, mount->point, mount));
    }
    add_backing(&places, look, S("/tmp"));
    VEC_EACH (home, look->homes)
        add_backing(&places, look, path_clean(look->arena, *home));

    struct str did = S("read /proc/self/mountinfo");
    if (!look_note_list(look, SHOWS_UNKNOWN, did, "writable, and perhaps shared", writable))
        look_note(look, SHOWS_NOTHING, did, S("no writable mount evidently comes from outside"));
    look_note_list(look, SHOWS_NOTHING, did, "read-only from outside", read_only);
    look_note_list(look, SHOWS_NOTHING, did, "temporary and home folders", places);
}
