/* The host's variables in a container's settings. */
#include "surfaces/containers/host.h"
#include "surfaces/containers/run/container.h"

struct reference {
    struct str name;
    bool braced;
    bool of_host;
};

/* Takes what follows a `$`, up to the end of the name. */
static struct reference take_reference(const struct container *container, struct str *rest)
{
    struct reference reference = {.braced = str_take(rest, S("{"))};
    reference.of_host =
        container->in_compose ||
        (reference.braced && (str_take(rest, S("localEnv:")) || str_take(rest, S("env:"))));
    reference.name = str_take_name(rest, "");
    return reference;
}

/* Moves past the next `$` that is not escaped. */
static bool take_until_reference(struct str *rest, const struct container *container)
{
    for (struct str before; str_cut(&before, rest, *rest, '$');)
        if (!container->in_compose || !str_take(rest, S("$")))
            return true;
    return false;
}

static void skip_to_closing_brace(struct str *rest)
{
    size_t length = 0;
    for (size_t open = 1; open && length < rest->len; length++) {
        if (rest->ptr[length] == '{')
            open++;
        else if (rest->ptr[length] == '}')
            open--;
    }
    *rest = str_skip(*rest, length);
}

static bool take_default_sign(const struct container *container, struct str *rest)
{
    if (!container->in_compose)
        return str_take(rest, S(":"));
    return str_take(rest, S(":-")) || str_take(rest, S("-")) || str_take(rest, S(":+")) ||
           str_take(rest, S("+"));
}

/* True if a default follows and stands for the variable, so that its brace is still open. */
static bool expand_reference(struct buf *out, const struct container *container, struct str *rest)
{
    struct signatures *signatures = container->scan->signatures;
    struct reference reference = take_reference(container, rest);
    const struct str *known =
        container->variables ? map_get(container->variables, reference.name) : NULL;
    bool replaced = str_starts(*rest, S(":+")) || str_starts(*rest, S("+"));
    bool is_set = (known && known->len) ||
                  signatures_listed(signatures, "variables-of-every-host", reference.name);
    if (reference.braced && reference.of_host && (replaced || !is_set) &&
        take_default_sign(container, rest))
        return true;
    if (reference.braced)
        skip_to_closing_brace(rest);
    if (signatures_listed(signatures, "workspace-variables", reference.name))
        buf_add(out, S("."));
    else if (known)
        buf_add(out, *known);
    else
        buf_format(out, "${%.*s}", STR_ARG(reference.name));
    return false;
}

struct str container_expand(const struct container *container, const struct match *at,
                            struct str text)
{
    struct buf out = {.arena = container->scan->arena};
    size_t open_defaults = 0;
    if (!container_spend(at, text.len))
        return S("");
    while (text.len) {
        char c = text.ptr[0];
        text = str_skip(text, 1);
        if (c == '}' && open_defaults) {
            open_defaults--;
        } else if (c == '$' && !str_take(&text, S("$"))) {
            size_t before = out.len;
            open_defaults += expand_reference(&out, container, &text);
            if (!container_spend(at, out.len - before))
                return S("");
        } else {
            buf_add_byte(&out, c);
        }
    }
    return buf_str(&out);
}

/* An ordinary stack takes most of its settings from variables, so there only secrets count. */
static void report_variable(struct container *container, const struct match *at, struct str name)
{
    struct scan *scan = container->scan;
    bool counts = host_variable_is_secret(scan, name) ||
                  (container->for_development &&
                   !signatures_listed(scan->signatures, "plain-host-variables", name));
    const struct stanza *setting =
        signatures_require(scan->signatures, "container-setting", S("forwarded-variable"));
    if (name.len && counts)
        match_add_handoff(scan,
                          container_opening(container, &(struct container_value){setting, at, name},
                                            ROUTE_CREDENTIALS, SEVERITY_LOW));
}

static void report_references(struct container *container, const struct match *at)
{
    struct str rest = doc_text(at->value);
    while (take_until_reference(&rest, container)) {
        struct reference reference = take_reference(container, &rest);
        if (reference.of_host && container_spend(at, reference.name.len))
            report_variable(container, at, reference.name);
    }
}

void container_report_variables(struct container *container, const struct match *match)
{
    report_references(container, match);
    VEC_EACH (member, match->value->members) {
        if (!container_spend(match, match->key.len))
            return;
        struct match inner = match_member(match, member);
        container_report_variables(container, &inner);
    }
}

void container_read_variable(struct container *container, const struct container_value *value)
{
    if (!str_contains(value->text, S("=")))
        report_variable(container, value->at, value->text);
    else if (container->in_compose)
        report_references(container, value->at);
}
