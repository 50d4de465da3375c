#include "base/utf8.h"
#include "probe/advice.h"
#include "probe/report.h"

enum {
    MEANING_COLUMN = 15
};

static const enum ink inks[] = {
    [SHOWS_NOTHING] = INK_FAINT,
    [SHOWS_CLOSED] = INK_GOOD,
    [SHOWS_UNKNOWN] = INK_WARNING,
    [SHOWS_OPEN] = INK_DANGER,
};

static struct strs routes_that_are(const struct audit *audit, enum showing status)
{
    struct strs names = {0};
    for (enum route route = ROUTE_NETWORK; route < ROUTE_COUNT; route++)
        if (audit_status(audit, route) == status)
            VEC_PUSH(audit->arena, &names, str_from(route_name(route)));
    return names;
}

static void add_headline(struct page *page, const struct audit *audit,
                         const struct audit_view *view)
{
    struct arena *arena = page->arena;
    struct strs open = routes_that_are(audit, SHOWS_OPEN);
    page_open(page, S(""), S("  "));
    if (view->target.len)
        page_quote_whole(page, INK_STRONG, str_concat(arena, view->target, S(", as declared:")));
    else
        page_say(page, INK_STRONG, S("This sandbox:"));
    if (open.count) {
        struct str names = strs_join(arena, open, S(", "));
        page_say(page, INK_DANGER,
                 page_count(page, open.count, "route is OPEN", "routes are OPEN"));
        page_say(page, INK_PLAIN, str_format(arena, "(%.*s),", STR_ARG(names)));
    } else {
        page_say(page, INK_STRONG, S("no route was found open,"));
    }
    page_say(page, INK_PLAIN,
             str_format(arena, "%zu closed, %zu untested",
                        routes_that_are(audit, SHOWS_CLOSED).count,
                        routes_that_are(audit, SHOWS_UNKNOWN).count));
    page_close(page);
}

static void add_evidence(struct page *page, const struct evidence *evidence)
{
    page_open(page, S("  "), S("           "));
    const char *name = audit_showing_name(evidence->shows);
    page_say(page, inks[evidence->shows], str_from(name));
    page->blanks_due = utf8_length(page->hang) - page->column;
    struct str did = str_concat(page->arena, evidence->did, S(":"));
    /* An interface renders no markup that is broken across lines. */
    if (evidence->route == ROUTE_OUTPUT && evidence->basis == BASIS_ACTIVE)
        page_quote_whole(page, INK_PLAIN, did);
    else
        page_quote(page, INK_PLAIN, did);
    page_quote(page, INK_PLAIN, evidence->result);
    page_close(page);
}

static void add_route(struct page *page, const struct audit *audit, const struct audit_view *view,
                      enum route route)
{
    struct arena *arena = page->arena;
    enum showing status = audit_status(audit, route);
    page_blank_line(page);
    page_open(page, S(""), S("  "));
    page_say(page, INK_STRONG, str_format(arena, "%s:", route_name(route)));
    page_say(page, inks[status], str_from(audit_showing_name(status)));
    page_say(page, INK_FAINT,
             str_format(arena, "(%s%s)", audit_basis_name(audit_basis(audit, view, route)),
                        view->required[route] ? ", required" : ""));
    page_close(page);

    for (enum showing shows = SHOWS_OPEN + 1; shows-- > SHOWS_NOTHING;)
        VEC_EACH (evidence, audit->evidence)
            if (evidence->route == route && evidence->shows == shows)
                add_evidence(page, evidence);
    if (status != SHOWS_CLOSED)
        page_paragraph(page, 2, INK_FAINT,
                       str_format(arena, "To close it: %s.", advice_for(route)->layer));
}

static void add_environment(struct page *page, const struct audit *audit)
{
    if (audit->environment.count)
        page_heading(page, S("Environment"));
    VEC_EACH (fact, audit->environment) {
        page_open(page, S("  "), S("    "));
        page_say(page, INK_PLAIN, str_format(page->arena, "%s:", fact->name));
        page_quote(page, INK_PLAIN, fact->value);
        page_close(page);
    }
}

static void add_tests(struct page *page, const struct audit *audit, const struct audit_view *view)
{
    struct strs untested = routes_that_are(audit, SHOWS_UNKNOWN);
    if (untested.count)
        page_heading(page, view->target.len
                               ? S("To test the rest, run 'repoguard sandbox' inside, if its owner "
                                   "agrees")
                               : S("To test the rest, if the sandbox's owner agrees"));
    VEC_EACH (name, untested)
        page_definition(page, MEANING_COLUMN, *name,
                        str_from(advice_for(route_named(*name))->test));
}

static void add_manual_checks(struct page *page)
{
    page_heading(page, S("To check by hand"));
    for (const char *const *check = advice_manual_checks; *check; check++) {
        page_open(page, S("  - "), S("    "));
        page_say(page, INK_PLAIN, str_from(*check));
        page_close(page);
    }
}

void audit_write_text(struct buf *out, const struct audit *audit, const struct audit_view *view)
{
    struct page page = page_on(out, view->style);
    add_headline(&page, audit, view);
    if (view->target.len && !audit->evidence.count) {
        page_blank_line(&page);
        page_paragraph(&page, 0, INK_PLAIN,
                       S("It declares no container and no sandbox for an agent. To test one that "
                         "you provide, run 'repoguard sandbox' inside it."));
        return;
    }
    for (enum route route = ROUTE_NETWORK; route < ROUTE_COUNT; route++)
        add_route(&page, audit, view, route);
    add_environment(&page, audit);
    add_tests(&page, audit, view);
    add_manual_checks(&page);
}
