#include "cli/audit_output.h"

#include "cli/console.h"
#include "cli/screen_options.h"
#include "cli/suggest.h"

static const char *format_choice(size_t index)
{
    static const char *const choices[] = {"text", "json"};
    return index < COUNT_OF(choices) ? choices[index] : NULL;
}

const struct option option_audit_format = {
    .name = "--format",
    .value = "FORMAT",
    .help = "How to write the report",
    .fallback = "text",
    .choice = format_choice,
};

const struct option option_require = {
    .name = "--require",
    .value = "ROUTE,...",
    .help = "Exit 3 if one of these routes is unknown",
    .completion = COMPLETE_ROUTES,
};

static struct str no_such_route(struct arena *arena, struct str name)
{
    struct strs names = {0};
    for (enum route route = ROUTE_NETWORK; route < ROUTE_COUNT; route++)
        VEC_PUSH(arena, &names, str_from(route_name(route)));
    if (suggest_closest(arena, name, names).len)
        return suggest_for_unknown(arena, "route", name, names);
    struct str list = strs_join(arena, names, S(", "));
    return str_format(arena, "--require takes some of %.*s, not '%.*s'", STR_ARG(list),
                      STR_ARG(name));
}

bool audit_view_from(struct audit_view *view, struct str *error, struct arena *arena,
                     const struct arguments *arguments)
{
    *view = (struct audit_view){.style = options_style(arguments, CONSOLE_OUTPUT)};
    struct str list = strs_join(arena, arguments_values(arena, arguments, &option_require), S(","));
    for (struct str name; str_next_field(&name, &list, ',');) {
        enum route route = route_named(str_trim(name));
        if (route == ROUTE_NONE) {
            *error = no_such_route(arena, name);
            return false;
        }
        view->required[route] = true;
    }
    return true;
}

int audit_print(const struct audit *audit, const struct audit_view *view,
                const struct arguments *arguments)
{
    struct buf out = {.arena = audit->arena};
    if (str_is(arguments_value(arguments, &option_audit_format), "json"))
        audit_write_json(&out, audit, view);
    else
        audit_write_text(&out, audit, view);
    if (!console_print(audit->arena, buf_str(&out)))
        return STATUS_ERROR;
    return (int)audit_exit_status(audit, view);
}
