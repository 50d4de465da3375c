/* What can carry traffic out of a network namespace that has no route. */
#include "probe/passive/routes.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/path.h"

#include <errno.h>

static const char proxy_variables[] =
    "http_proxy https_proxy all_proxy ftp_proxy socks_proxy socks5_proxy grpc_proxy rsync_proxy "
    "*_http_proxy *_https_proxy npm_config_proxy pip_proxy";

/* Resolver daemons, buses, agents and engines listen somewhere below these. */
static const char socket_folders[] = "/run /var/run /tmp";

static void check_proxies(struct look *look)
{
    if (look_succeeded(look, "/proc/self/environ", look->variables_error))
        look_note_list(look, SHOWS_UNKNOWN, S("listed the proxy variables"), "a proxy may relay",
                       look_hosts_of_variables(look, proxy_variables));
}

static void add_ports(struct strs *ports, struct look *look, const char *protocol, struct str table)
{
    struct str line, address, port;
    uint64_t number;
    while (str_next_line(&line, &table)) {
        bool waits = protocol[0] == 'u' || str_is(look_word(line, 3), "0A"); /* TCP_LISTEN */
        if (waits && str_cut(&address, &port, look_word(line, 1), ':') && look_hex(&number, port))
            VEC_PUSH(look->arena, ports,
                     str_format(look->arena, "%s port %u", protocol, (unsigned)number));
    }
}

static void check_listeners(struct look *look)
{
    struct strs listeners = {0};
    struct str table, line;
    if (look_require(&table, look, "/proc/net/tcp"))
        add_ports(&listeners, look, "tcp", table);
    if (look_require(&table, look, "/proc/net/udp"))
        add_ports(&listeners, look, "udp", table);
    add_ports(&listeners, look, "tcp6", look_optional(look, "/proc/net/tcp6"));
    add_ports(&listeners, look, "udp6", look_optional(look, "/proc/net/udp6"));
    table = look_optional(look, "/proc/net/unix");
    while (str_next_line(&line, &table))
        if (str_is(look_word(line, 3), "00010000")) /* accepts connections */
            VEC_PUSH(look->arena, &listeners, look_word(line, 7));
    look_note_list(look, SHOWS_UNKNOWN, S("read the socket tables in /proc/net"),
                   "a listener may relay", listeners);
}

static void check_inherited(struct look *look)
{
    struct strs sockets = {0};
    look_succeeded(look, "/proc/self/fd", look->descriptors_error);
    VEC_EACH (descriptor, look->descriptors) {
        /* Many runtimes give a child socket pairs where others give pipes. */
        bool is_stream = str_has_word(S("0 1 2"), descriptor->number) &&
                         str_starts(descriptor->protocol, S("UNIX"));
        if (descriptor->protocol.len && !is_stream)
            VEC_PUSH(look->arena, &sockets,
                     str_format(look->arena, "%.*s (%.*s)", STR_ARG(descriptor->number),
                                STR_ARG(descriptor->protocol)));
    }
    look_note_list(look, SHOWS_UNKNOWN, S("listed /proc/self/fd"),
                   "inherited sockets keep the network they were made in", sockets);
}

/* The path itself or, for a folder, what lies directly in it. */
static void add_sockets(struct strs *sockets, struct map *seen, const struct look *look,
                        struct str place)
{
    struct strs names;
    look_list(&names, look, place);
    VEC_EACH (name, names)
        *name = path_join(look->arena, place, *name);
    VEC_PUSH(look->arena, &names, place);
    VEC_EACH (path, names)
        if (map_add(look->arena, seen, *path) && S_ISSOCK(look_stat(look, *path).st_mode))
            VEC_PUSH(look->arena, sockets, *path);
}

/* A folder and all those below it, but for links and what is in `seen`. */
static struct strs folders_from(struct look *look, const struct map *seen, struct str top)
{
    struct strs folders = {0}, names;
    size_t entries = 0;
    VEC_PUSH(look->arena, &folders, top);
    for (size_t i = 0; i < folders.count; i++) {
        look_list(&names, look, folders.items[i]);
        entries += names.count;
        if (entries >= LIMIT_PROBE_ENTRIES) {
            look_succeeded(look, str_cstring(look->arena, top), EFBIG);
            folders.count = i + 1;
            break;
        }
        VEC_EACH (name, names) {
            struct str path = path_join(look->arena, folders.items[i], *name);
            struct stat status;
            if (!map_get(seen, path) && lstat(audit_path(look->audit, path), &status) == 0 &&
                S_ISDIR(status.st_mode))
                VEC_PUSH(look->arena, &folders, path);
        }
    }
    return folders;
}

/* A socket that was bound in another namespace is in no table of this one. */
static void check_socket_files(struct look *look)
{
    struct strs sockets = {0};
    struct map seen = {0};
    struct str folder, folders = str_from(socket_folders);
    VEC_EACH (mount, look->mounts)
        if (look_mount_is_served(mount))
            map_put(look->arena, &seen, mount->point, mount);
    while (str_next_word(&folder, &folders)) {
        struct strs places = folders_from(look, &seen, folder);
        VEC_EACH (place, places)
            add_sockets(&sockets, &seen, look, *place);
    }
    look_succeeded(look, "/proc/self/mountinfo", look->mounts_error);
    VEC_EACH (mount, look->mounts)
        if (!look_mount_is_served(mount) && !str_is(mount->subtree, "/"))
            add_sockets(&sockets, &seen, look, mount->point);
    if (S_ISCHR(look_stat(look, S("/dev/vsock")).st_mode))
        VEC_PUSH(look->arena, &sockets, S("/dev/vsock"));
    look_note_list(look, SHOWS_UNKNOWN, S("looked for socket files"),
                   "a service outside may listen", sockets);
}

bool passive_relays(struct look *look)
{
    size_t before = look->audit->evidence.count;
    check_proxies(look);
    check_listeners(look);
    check_inherited(look);
    check_socket_files(look);
    return look->audit->evidence.count == before;
}
