#include "report/text.h"

#include "base/path.h"
#include "gate/verdict.h"
#include "report/text_findings.h"
#include "report/text_headline.h"

enum {
    /* Blocking gaps that are named without --all. */
    GAPS_NAMED = 10
};

/* For a project that somebody sent, and for a comparison of the user's own. */
static const struct {
    const char *received, *compared;
} next_steps[VERDICT_COUNT] = {
    [VERDICT_CLEAR] =
        {"Not checked: its dependencies, and application code that no hook, task or "
         "setting reaches. Read those before you install, build or run it.",
         "Not checked: dependencies, and code that no hook, task or setting reaches."},
    [VERDICT_INCOMPLETE] = {"Do not open it yet: what was not read may run something. Remove the "
                            "cause or get a new copy, and scan again.",
                            "What was not read may hide a change, and cannot be accepted. Remove "
                            "the cause and check again."},
    [VERDICT_REVIEW] =
        {"Before you open it, read the files above in a plain viewer such as less.",
         "Read what has changed. Accept what is meant to be there, and undo the rest."},
    [VERDICT_DANGEROUS] = {"Do not open it in an editor or agent, or run git in it. If you already "
                           "have, assume that its code ran.",
                           "Find out who made this change and why, before any tool acts on it. "
                           "Fix it or undo it, unless it is meant to be there."},
};

static void add_gap(struct page *page, const struct report *report, const struct gap *gap)
{
    struct problem problem = gap->problem;
    page_open(page, S("  "), S("    "));
    page_place(page, gap->path.len ? gap->path : report->target, 0);
    page_next_field(page);
    page_quote(page, INK_PLAIN,
               problem.detail.len ? problem.detail : str_from(cause_name(problem.cause)));
    page_close(page);
}

static void add_gaps(struct page *page, const struct report *report, bool blocking, size_t most)
{
    size_t count = 0;
    VEC_EACH (gap, report->gaps) {
        if (gap->blocking != blocking)
            continue;
        if (!count) {
            page_blank_line(page);
            page_paragraph(page, 0, INK_STRONG,
                           blocking ? S("Could not be read, and may hide something")
                                    : S("Not examined, with no effect on the verdict"));
        }
        if (++count <= most)
            add_gap(page, report, gap);
    }
    if (count > most) {
        struct str more = page_count(page, count - most, "more (--all)", "more (--all)");
        page_paragraph(page, 2, INK_FAINT, str_concat(page->arena, S("and "), more));
    }
}

static void add_count(struct strs *parts, const struct page *page, size_t count, const char *one,
                      const char *many)
{
    if (count)
        VEC_PUSH(page->arena, parts, page_count(page, count, one, many));
}

static void add_folded(struct page *page, const struct tally *tally)
{
    struct strs parts = {0};
    add_count(&parts, page, tally->shortened, "finding's details", "findings' details");
    add_count(&parts, page, tally->folded, "lesser finding", "lesser findings");
    add_count(&parts, page, tally->folded_samples, "finding among tests or examples",
              "findings among tests or examples");
    add_count(&parts, page, tally->folded_gaps, "minor gap", "minor gaps");
    if (!parts.count)
        return;
    struct str list = strs_join(page->arena, parts, S(", "));
    page_say(page, INK_PLAIN, str_format(page->arena, "Add --all for %.*s.", STR_ARG(list)));
}

static void add_commits(struct page *page, const struct report *report)
{
    if (report->rev.len) {
        page_say(page, INK_PLAIN, S("Scanned"));
        page_quote_whole(page, INK_PLAIN, report->rev);
        page_say(page, INK_PLAIN, S("and the git directory, not the work tree."));
    }
    if (report->branches_scanned)
        page_say(
            page, INK_PLAIN,
            page_count(page, report->branches_scanned, "branch scanned.", "branches scanned."));
    if (!report->branches_not_scanned)
        return;
    page_say(page, INK_PLAIN, page_count(page, report->branches_not_scanned, "branch", "branches"));
    page_say(page, INK_PLAIN,
             report->branches_scanned ? S("not scanned.") : S("not scanned (--all-refs)."));
}

static void add_summary(struct page *page, const struct report *report, const struct tally *tally)
{
    struct str entries = page_count(page, report->entries, "entry", "entries");
    page_open(page, S(""), S(""));
    page_say(
        page, INK_PLAIN,
        str_format(page->arena, "Listed %.*s%s.", STR_ARG(entries),
                   report->gaps.count || report->branches_not_scanned ? "" : "; nothing skipped"));
    add_commits(page, report);
    if (tally->known)
        page_say(page, INK_PLAIN,
                 page_count(page, tally->known, "known finding does not count.",
                            "known findings do not count."));
    add_folded(page, tally);
    if (tally->open_routes)
        page_say(page, INK_PLAIN,
                 S("For the ways out of its sandbox: repoguard sandbox declared."));
    page_close(page);
    if (!report->confined)
        page_paragraph(page, 0, INK_WARNING,
                       S("The scan ran unconfined: this system could not sandbox its reader."));
}

/* Otherwise the exit status would seem to contradict the verdict. */
static void add_threshold(struct page *page, const struct tally *tally, enum severity fail_on)
{
    if ((tally->failing > 0) == (tally->high > 0))
        return;
    struct str failing = tally->failing
                             ? page_count(page, tally->failing, "finding fails", "findings fail")
                             : S("No finding fails");
    page_paragraph(page, 0, INK_PLAIN,
                   str_format(page->arena, "%.*s with --fail-on %s.", STR_ARG(failing),
                              severity_name(fail_on)));
}

/* "in/app.tar.gz" gives "app-copy". A target such as "." has no name, and cannot hold its copy. */
static struct str copy_name(struct arena *arena, struct str target)
{
    struct str name = path_name(path_clean(arena, target));
    name = str_head(name, str_find_byte(name, '.'));
    return name.len ? str_concat(arena, name, S("-copy")) : S("../project-copy");
}

static void add_unpack_step(struct page *page, struct str target)
{
    struct str source = format_path_argument(page->arena, target);
    struct str copy = format_path_argument(page->arena, copy_name(page->arena, target));
    page_open(page, S(""), S("  "));
    page_say(page, INK_PLAIN, S("To read it without these:"));
    page_quote_whole(
        page, INK_PLAIN,
        str_format(page->arena, "repoguard unpack %.*s %.*s", STR_ARG(source), STR_ARG(copy)));
    page_close(page);
}

/* A blocking gap may hide something that does run here. */
static bool concerns_only_ci(const struct report *report, const struct tally *tally)
{
    return tally->high && tally->high == tally->high_in_ci && !verdict_has_blocking_gap(report);
}

static struct str advice_for(const struct report *report, const struct tally *tally,
                             const struct report_options *options)
{
    if (tally->failing && options->next_step)
        return str_from(options->next_step);
    enum verdict verdict = verdict_of(report);
    if (options->compared) {
        bool fails_below_high = tally->failing && verdict == VERDICT_CLEAR;
        return str_from(next_steps[fails_below_high ? VERDICT_REVIEW : verdict].compared);
    }
    if (concerns_only_ci(report, tally))
        return S("The risk is to its CI and what that publishes, not to opening it. Fix these, or "
                 "tell its maintainers in private.");
    return str_from(next_steps[verdict].received);
}

static void add_next_step(struct page *page, const struct report *report, const struct tally *tally,
                          const struct report_options *options)
{
    page_paragraph(page, 0, INK_STRONG, advice_for(report, tally, options));
    if (!tally->high)
        return;
    if (tally->high > tally->high_in_ci && !options->compared && !options->next_step)
        add_unpack_step(page, report->target);
    page_open(page, S(""), S("  "));
    page_say(page, INK_PLAIN, S("What to do about the first:"));
    page_quote_whole(page, INK_PLAIN,
                     str_concat(page->arena, S("repoguard explain "), tally->worst->rule));
    page_close(page);
}

void report_write_text(struct buf *out, const struct report *report,
                       const struct report_options *options)
{
    struct page page = page_on(out, options->style);
    struct tally tally = text_tally(report, options);
    text_add_headline(&page, report, &tally, options);
    tally.shortened = text_add_findings(&page, report->findings, options);
    text_add_removed(&page, report->removed);
    add_gaps(&page, report, true, options->all ? SIZE_MAX : GAPS_NAMED);
    if (options->all)
        add_gaps(&page, report, false, SIZE_MAX);
    page_blank_line(&page);
    add_summary(&page, report, &tally);
    add_threshold(&page, &tally, options->fail_on);
    add_next_step(&page, report, &tally, options);
}
