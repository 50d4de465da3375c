#include "support/samples.h"

#include "support/examine_text.h"
#include "support/fixture_files.h"
#include "support/testing.h"

enum {
    MOST_BYTES = 8 * 1024
};

struct strs sample_finding_lines(struct report report, finding_identity *identity)
{
    struct strs lines = {0};
    VEC_EACH (each, report.findings)
        if (identity(each).len)
            VEC_PUSH(test_arena(), &lines,
                     str_format(test_arena(), "%.*s %d %.*s %.*s", STR_ARG(each->rule), each->score,
                                STR_ARG(each->path), STR_ARG(identity(each))));
    return lines;
}

struct strs sample_findings_in_memory(struct memory_files files, finding_identity *identity)
{
    struct arena arena = {0};
    struct strs lines =
        sample_finding_lines(examine_fixture(&arena, (struct fixture){.files = files}), identity);
    arena_release(&arena);
    return lines;
}

struct samples samples_load(finding_identity *identity)
{
    struct samples samples = {0};
    struct strs paths = fixture_paths();
    VEC_EACH (path, paths) {
        struct memory_files files = fixture_load(test_arena(), *path).files;
        size_t bytes = 0;
        VEC_EACH (file, files)
            bytes += file->content.len;
        if (bytes <= MOST_BYTES)
            VEC_PUSH(test_arena(), &samples,
                     (struct sample){*path, files, sample_findings_in_memory(files, identity)});
    }
    return samples;
}

/* Those of the first list that the second lacks, one on each line. */
static void add_missing(struct buf *out, const char *label, struct strs these, struct strs those)
{
    VEC_EACH (line, these)
        if (!strs_contain(those, *line))
            buf_format(out, "  %s %.*s\n", label, STR_ARG(*line));
}

void sample_compare(struct buf *differences, const struct sample *sample, struct strs findings)
{
    struct buf lines = {.arena = test_arena()};
    add_missing(&lines, "lost", sample->findings, findings);
    add_missing(&lines, "gained", findings, sample->findings);
    if (lines.len || sample->findings.count != findings.count)
        buf_format(differences, "%.*s\n%.*s", STR_ARG(sample->path), STR_ARG(buf_str(&lines)));
}
