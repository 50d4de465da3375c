#include "report/text_gaps.h"

enum {
    /* Blocking gaps that are named without --all. */
    GAPS_NAMED = 10
};

static void add_gap(struct page *page, const struct report *report, const struct gap *gap)
{
    struct problem problem = gap->problem;
    page_remark(page, gap->path.len ? gap->path : report->target,
                problem.detail.len ? problem.detail : str_from(cause_name(problem.cause)));
}

static void add_gaps(struct page *page, const struct report *report, struct str heading,
                     bool blocking, size_t most)
{
    size_t count = 0;
    VEC_EACH (gap, report->gaps) {
        if (gap->blocking != blocking)
            continue;
        if (!count)
            page_heading(page, heading);
        if (++count <= most)
            add_gap(page, report, gap);
    }
    if (count > most) {
        struct str more = page_count(page, count - most, "more (--all)", "more (--all)");
        page_paragraph(page, 2, INK_FAINT, str_concat(page->arena, S("and "), more));
    }
}

void text_add_gaps(struct page *page, const struct report *report, bool all)
{
    add_gaps(page, report, S("Could not be read, and may hide something"), true,
             all ? SIZE_MAX : GAPS_NAMED);
    if (all)
        add_gaps(page, report, S("Not examined, with no effect on the verdict"), false, SIZE_MAX);
}

void text_add_blocking_gaps(struct page *page, const struct report *report, struct str heading)
{
    add_gaps(page, report, heading, true, SIZE_MAX);
}
