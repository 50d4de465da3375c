/* Folders, files and volumes that a container shares with its host or with other containers. */
#include "base/path.h"
#include "surfaces/containers/host.h"
#include "surfaces/containers/run/container.h"

struct mount {
    struct str type, source, target;
};

static bool has_drive(struct str path)
{
    return char_is_letter(str_at(path, 0)) && str_at(path, 1) == ':' &&
           char_in(str_at(path, 2), "/\\");
}

static bool is_relative(struct str path)
{
    return !char_in(str_at(path, 0), "/\\~$%") && !has_drive(path);
}

static struct str after_first_part(struct str path)
{
    return str_skip(path, str_span_until(path, "/\\"));
}

/* Where a relative path leaves the target, by `..` or through a link; empty if it does not. */
static struct str way_outside(const struct match *at, struct str path)
{
    struct scan *scan = at->scan;
    struct str joined = path_clean(scan->arena, path_join(scan->arena, at->project.path, path));
    if (path_within(joined, S("..")))
        return joined;
    struct entries found = match_find(at, path);
    VEC_EACH (entry, found) {
        struct str target;
        if (entry->node->kind == NODE_LINK &&
            scan_read(&target, scan, entry->node).cause == CAUSE_LINK_OUTSIDE &&
            !tree_link_target(&target, scan->tree, entry->node).cause)
            return target;
    }
    return S("");
}

static void add_route(struct container *container, const struct container_value *value,
                      enum route route, enum severity band)
{
    match_add_handoff(container->scan, container_opening(container, value, route, band));
}

static void report_path(struct container *container, const struct container_value *value,
                        struct str path)
{
    /* Any home will do to tell where `~/..` leads. */
    if (str_starts(path, S("~")) || str_starts(path, S("${HOME}")))
        path = str_concat(container->scan->arena, S("/home/user"), after_first_part(path));
    if (is_relative(path))
        path = way_outside(value->at, path);
    if (!path.len)
        return;
    enum route route = host_path_route(container->scan, path);
    bool holds_home = host_path_holds_home(container->scan, path);
    if (route != ROUTE_FILESYSTEM)
        add_route(container, value, route, SEVERITY_MEDIUM);
    if (holds_home) {
        add_route(container, value, ROUTE_CREDENTIALS, SEVERITY_MEDIUM);
        add_route(container, value, ROUTE_FILESYSTEM, SEVERITY_MEDIUM);
    } else if (route == ROUTE_FILESYSTEM) {
        add_route(container, value, route, SEVERITY_LOW);
    }
}

void container_read_host_path(struct container *container, const struct container_value *value)
{
    report_path(container, value, value->text);
    container_report(container, value);
}

static bool names_volume(struct mount mount)
{
    if (char_in(str_at(mount.source, 0), "./\\~") || str_contains(mount.source, S("/")) ||
        has_drive(mount.source))
        return false;
    return mount.type.len ? str_is_nocase(mount.type, "volume") : str_at(mount.source, 0) != '$';
}

/* Compose lets a file of higher rank replace the mount at a target. */
static bool is_replaced(struct container *container, struct mount mount)
{
    struct arena *arena = container->scan->arena;
    return container->in_compose && mount.target.len &&
           !map_add(arena, &container->settled, str_concat(arena, S("mount:"), mount.target));
}

static void report_mount(struct container *container, const struct container_value *value,
                         struct mount mount)
{
    struct container_value shown = {value->setting, value->at,
                                    value->text.len ? value->text : mount.source};
    if (is_replaced(container, mount) || !mount.source.len || str_is_nocase(mount.type, "tmpfs") ||
        str_is_nocase(mount.type, "image"))
        return;
    if (!names_volume(mount))
        report_path(container, &shown, mount.source);
    else if (container->in_compose)
        container_read_definition(container, "volumes", mount.source);
    else if (!str_contains(mount.source, S("${devcontainerId}")))
        add_route(container, &shown, ROUTE_FILESYSTEM, SEVERITY_LOW);
}

static struct str field_of(struct container *container, const struct match *at, const char *key)
{
    return container_expand(container, at, doc_text(doc_get(at->value, key)));
}

static struct mount mount_of_map(struct container *container, const struct match *at)
{
    return (struct mount){field_of(container, at, "type"), field_of(container, at, "source"),
                          field_of(container, at, "target")};
}

/* "type=bind,source=/a,target=/b". A volume with a device is a bind by another name. */
static struct mount mount_of_fields(struct str text)
{
    struct mount mount = {0};
    struct str device = {0};
    for (struct str field; str_next_field(&field, &text, ',');) {
        struct str key;
        struct str value;
        field = str_trim(field);
        if (str_take(&field, S("\"")) && str_ends(field, S("\"")))
            field.len--;
        str_cut(&key, &value, field, '=');
        if (str_is_nocase(key, "type"))
            mount.type = value;
        else if (str_is_nocase(key, "source") || str_is_nocase(key, "src"))
            mount.source = value;
        else if (str_is_nocase(key, "volume-opt") && str_take(&value, S("device=")))
            device = value;
    }
    if (str_starts(device, S("/")) || str_starts(device, S("$")))
        return (struct mount){.type = S("bind"), .source = device};
    return mount;
}

/* "SOURCE:TARGET:OPTIONS", or a target alone. */
static struct mount mount_of_parts(struct str text)
{
    struct mount mount = {0};
    struct str rest;
    size_t drive = has_drive(text) ? 2 : 0;
    if (!str_cut(&mount.source, &rest, str_skip(text, drive), ':'))
        return (struct mount){.target = text};
    mount.source = str_head(text, drive + mount.source.len);
    str_next_field(&mount.target, &rest, ':');
    return mount;
}

void container_read_mount(struct container *container, const struct container_value *value)
{
    report_mount(container, value,
                 doc_is(value->at->value, DOC_MAP) ? mount_of_map(container, value->at)
                                                   : mount_of_fields(value->text));
}

void container_read_volume(struct container *container, const struct container_value *value)
{
    report_mount(container, value,
                 doc_is(value->at->value, DOC_MAP) ? mount_of_map(container, value->at)
                                                   : mount_of_parts(value->text));
}
