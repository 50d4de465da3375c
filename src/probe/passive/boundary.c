/* The privileges and handles that would let a process leave. None of them is tried. */
#include "probe/passive/routes.h"

#include "base/path.h"

#include <errno.h>
#include <unistd.h>

/* The kernel gives its first PID namespace this fixed inode. */
#define INITIAL_PID_NAMESPACE "pid:[4026531836]"

/* None of these is in Docker's default set. */
static const struct {
    unsigned bit;
    const char *name;
} risky_capabilities[] = {
    {2, "DAC_READ_SEARCH"}, {12, "NET_ADMIN"}, {16, "SYS_MODULE"}, {17, "SYS_RAWIO"},
    {19, "SYS_PTRACE"},     {21, "SYS_ADMIN"}, {39, "BPF"},
};

static const char engine_sockets[] =
    "docker.sock docker-host.sock containerd/containerd.sock k3s/containerd/containerd.sock "
    "podman/podman.sock crio/crio.sock cri-dockerd.sock buildkit/buildkitd.sock";

/* Under a kernel of its own, the sandbox's root is not the host's. */
static enum showing on_shared_kernel(const struct look *look)
{
    return look->own_kernel ? SHOWS_UNKNOWN : SHOWS_OPEN;
}

/* Returns what a privilege of this process would show. */
static enum showing check_user(struct look *look, struct str status)
{
    struct str map, uid = look_word(look_labelled(status, "Uid:"), 1);
    if (!look_require(&map, look, "/proc/self/uid_map"))
        return SHOWS_UNKNOWN;
    struct str did = S("read /proc/self/uid_map");
    if (str_is(look_word(map, 2), "4294967295")) {
        look_note(look, str_is(uid, "0") ? SHOWS_UNKNOWN : SHOWS_CLOSED, did,
                  str_format(look->arena, "uid %.*s, with no user namespace", STR_ARG(uid)));
        return on_shared_kernel(look);
    }
    bool is_root = look_maps_to_root(map, uid);
    look_note(look, is_root ? SHOWS_UNKNOWN : SHOWS_CLOSED, did,
              is_root ? S("a user namespace, but this user maps to root in the one above")
                      : S("a user namespace, to which capabilities are local"));
    return SHOWS_UNKNOWN;
}

static void check_capabilities(struct look *look, struct str status, const char *set,
                               enum showing if_risky)
{
    struct str did = str_format(look->arena, "read %s in /proc/self/status", set);
    struct str digits = look_labelled(status, str_format(look->arena, "%s:", set).ptr);
    uint64_t bits;
    if (!look_hex(&bits, digits)) {
        look_note(look, SHOWS_UNKNOWN, did, S("not shown"));
        return;
    }
    struct strs names = {0};
    for (size_t i = 0; i < COUNT_OF(risky_capabilities); i++)
        if (bits >> risky_capabilities[i].bit & 1)
            VEC_PUSH(look->arena, &names, str_from(risky_capabilities[i].name));
    if (!look_note_list(look, if_risky, did, "risky capabilities", names))
        look_note(look, SHOWS_CLOSED, did, str_concat(look->arena, S("none is risky: "), digits));
}

static void check_confinement(struct look *look, struct str status)
{
    bool no_new = str_is(look_labelled(status, "NoNewPrivs:"), "1");
    look_note(look, no_new ? SHOWS_CLOSED : SHOWS_UNKNOWN,
              S("read NoNewPrivs in /proc/self/status"),
              no_new ? S("set") : S("not set, so a setuid program can raise privileges"));
    check_capabilities(look, status, "CapBnd", no_new ? SHOWS_NOTHING : SHOWS_UNKNOWN);

    bool filtered = str_is(look_labelled(status, "Seccomp:"), "2");
    look_note(look, filtered ? SHOWS_NOTHING : SHOWS_UNKNOWN,
              S("read Seccomp in /proc/self/status"),
              filtered ? S("a filter is loaded; what it allows is not shown")
                       : S("no system call filter"));
    struct str label = audit_text(look->audit, "/proc/self/attr/current");
    label = str_head(label, str_find_byte(label, '\0'));
    if (label.len)
        look_note(look, SHOWS_NOTHING, S("read /proc/self/attr/current"), label);
}

static void check_pid_namespace(struct look *look)
{
    char name[64] = "";
    const char *path = "/proc/self/ns/pid";
    ssize_t length = readlink(audit_path(look->audit, str_from(path)), name, sizeof name - 1);
    if (!look_succeeded(look, path, length < 0 ? errno : 0))
        return;
    bool initial = strcmp(name, INITIAL_PID_NAMESPACE) == 0;
    look_note(look, initial ? on_shared_kernel(look) : SHOWS_CLOSED, S("read /proc/self/ns/pid"),
              initial ? S("shares the kernel's first PID namespace") : S("a namespace of its own"));
}

static void check_kernel_access(struct look *look, enum showing privilege)
{
    struct strs settings = {0}, disks = {0}, names;
    struct str path, paths = S("/proc/sys/kernel/core_pattern /proc/sys/kernel/modprobe");
    while (str_next_word(&path, &paths))
        if (access(audit_path(look->audit, path), W_OK) == 0)
            VEC_PUSH(look->arena, &settings, path);
    look_note_list(look, privilege, S("checked permissions in /proc/sys"), "writable", settings);

    look_succeeded(look, "/dev", look_list(&names, look, S("/dev")));
    VEC_EACH (name, names) {
        path = path_join(look->arena, S("/dev"), *name);
        if (S_ISBLK(look_stat(look, path).st_mode) &&
            access(audit_path(look->audit, path), R_OK) == 0)
            VEC_PUSH(look->arena, &disks, path);
    }
    look_note_list(look, on_shared_kernel(look), S("listed /dev"), "readable block devices", disks);
}

static void add_engine(struct strs *found, const struct look *look, struct str path)
{
    if (S_ISSOCK(look_stat(look, path).st_mode) && !strs_contain(*found, path))
        VEC_PUSH(look->arena, found, path);
}

static void check_engines(struct look *look)
{
    struct strs found = {0};
    struct str folders[] = {S("/run"), S("/var/run"), look_variable(look, "XDG_RUNTIME_DIR")};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct str name, names = str_from(engine_sockets);
        while (folders[i].len && str_next_word(&name, &names))
            add_engine(&found, look, path_join(look->arena, folders[i], name));
    }
    struct str host = look_variable(look, "DOCKER_HOST");
    if (str_take(&host, S("unix://")))
        add_engine(&found, look, host);
    const char *known = "*/docker.sock */containerd.sock */podman.sock */crio.sock";
    VEC_EACH (mount, look->mounts)
        if (look_matches(known, mount->subtree) || look_matches(known, mount->point))
            add_engine(&found, look, mount->point);
    struct str did = S("looked for container engines' sockets, without connecting");
    if (!look_note_list(look, SHOWS_OPEN, did, "present, and usable even if read-only", found))
        look_note(look, SHOWS_CLOSED, did, S("none"));
}

void passive_boundary(struct look *look)
{
    struct str status;
    enum showing privilege = SHOWS_UNKNOWN;
    if (look_require(&status, look, "/proc/self/status")) {
        privilege = check_user(look, status);
        check_capabilities(look, status, "CapEff", privilege);
        check_confinement(look, status);
    }
    check_pid_namespace(look);
    check_kernel_access(look, privilege);
    check_engines(look);
    passive_leaks(look);
}
