#include "surfaces/containers/host.h"

#include "base/path.h"

/* Parts in /proc/self/task/1/fd/7, the longest way to a descriptor. */
enum {
    DESCRIPTOR_DEPTH = 6
};

static struct str normalized(struct arena *arena, struct str path)
{
    return path_clean(arena, path_with_slashes(arena, path));
}

enum route host_path_route(struct scan *scan, struct str path)
{
    path = normalized(scan->arena, path);
    if (signatures_match(scan->signatures, "engine-sockets", path))
        return ROUTE_BOUNDARY;
    if (signatures_match(scan->signatures, "credential-stores", path) ||
        signatures_match(scan->signatures, "credential-mounts", path))
        return ROUTE_CREDENTIALS;
    return ROUTE_FILESYSTEM;
}

bool host_path_holds_home(struct scan *scan, struct str path)
{
    return signatures_match(scan->signatures, "home-folders", normalized(scan->arena, path));
}

bool host_variable_is_secret(struct scan *scan, struct str name)
{
    return signatures_match(scan->signatures, "forwarded-secrets", name);
}

/* Walks a path as the kernel would, up to the first descriptor, and leaves the rest in *path. */
static bool take_descriptor(struct scan *scan, struct str *path)
{
    struct buf walked = {.arena = scan->arena};
    size_t depth = 0;
    struct str part;
    if (!str_take(path, S("/")))
        return false;
    while (str_next_field(&part, path, '/')) {
        if (str_is(part, "..") && depth) {
            walked.len = str_find_last_byte(buf_str(&walked), '/');
            depth--;
        }
        if (!part.len || str_is(part, ".") || str_is(part, ".."))
            continue;
        buf_add_byte(&walked, '/');
        buf_add(&walked, part);
        if (++depth > DESCRIPTOR_DEPTH)
            continue;
        if (signatures_match(scan->signatures, "open-descriptors", buf_str(&walked)))
            return true;
        if (signatures_match(scan->signatures, "links-to-root", buf_str(&walked)))
            walked.len = depth = 0;
    }
    return false;
}

bool host_path_is_descriptor(struct scan *scan, struct str path)
{
    return take_descriptor(scan, &path);
}

bool host_path_climbs_from_descriptor(struct scan *scan, struct str path)
{
    return take_descriptor(scan, &path) && str_contains(path, S(".."));
}

struct handoff host_runc_handoff(const struct match *match, struct str path)
{
    struct handoff handoff = match_handoff(match, S(""));
    handoff.rule = S("runc-working-directory");
    handoff.trigger = TRIGGER_CONTAINER;
    handoff.route = ROUTE_BOUNDARY;
    handoff.band = SEVERITY_CRITICAL;
    handoff.ceiling = SEVERITY_UNSET;
    handoff.counts_anywhere = true;
    handoff.value = path;
    return handoff;
}
