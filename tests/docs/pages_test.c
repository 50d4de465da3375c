/* The pages that are written by hand: their links lead somewhere, and their examples are true. */
#include "base/path.h"
#include "parse/markdown.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <glob.h>

static struct str read_page(struct str path)
{
    return scratch_read(".", str_cstring(test_arena(), path));
}

static struct strs files_matching(const char *pattern)
{
    glob_t found = {0};
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    struct strs paths = {0};
    for (size_t i = 0; i < found.gl_pathc; i++)
        VEC_PUSH(test_arena(), &paths, str_copy(test_arena(), str_from(found.gl_pathv[i])));
    globfree(&found);
    return paths;
}

/* As GitHub derives it from a heading. */
static struct str anchor_of(struct str heading)
{
    struct buf anchor = {.arena = test_arena()};
    for (size_t i = 0; i < heading.len; i++)
        if (char_is_word(heading.ptr[i]) || char_in(heading.ptr[i], "- "))
            buf_add_byte(&anchor, (char)(heading.ptr[i] == ' ' ? '-' : char_lower(heading.ptr[i])));
    return buf_str(&anchor);
}

static bool has_anchor(struct str page, struct str anchor)
{
    for (struct str line, marks; str_next_line(&line, &page);)
        if (str_starts(line, S("#")) && str_next_word(&marks, &line) &&
            str_equal(anchor_of(str_trim(line)), anchor))
            return true;
    return false;
}

static void check_links(struct str page)
{
    for (struct str link, rest = read_page(page); markdown_next_link(&link, &rest);) {
        struct str file, anchor;
        str_cut(&file, &anchor, link, '#');
        file = file.len ? path_join(test_arena(), path_folder(page), file) : page;
        if (!str_contains(link, S("://")) &&
            (!scratch_exists(".", str_cstring(test_arena(), file)) ||
             (anchor.len && !has_anchor(read_page(file), anchor))))
            fail_msg("%s links to %.*s, which is not there", page.ptr, STR_ARG(link));
    }
}

TEST(every_link_leads_somewhere)
{
    static const char *const patterns[] = {"*.md", "docs/*.md", "tests/*/*.md"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct strs pages = files_matching(patterns[i]);
        VEC_EACH (page, pages)
            check_links(*page);
    }
}

TEST(the_readme_lists_every_page)
{
    struct strs pages = files_matching("docs/*.md");
    VEC_EACH (page, pages)
        assert_contains(read_page(S("README.md")), page->ptr);
}

TEST(the_readme_shows_real_output)
{
    const char *folder = scratch_folder();
    scratch_write(folder, "received.txt", read_page(S("tests/fixtures/demo/received.txt")));
    scratch_must(folder, "'%s/tests/tools/zip_fixture' received.txt received.zip", BUILD_FOLDER);
    struct str shown = scratch_must(folder, "repoguard scan received.zip | sed 's/^./    &/'");
    assert_contains(shown, "DANGEROUS");
    assert_contains(read_page(S("README.md")), str_cstring(test_arena(), shown));
}

static struct str fenced(struct str page, struct str opening)
{
    struct str rest = str_skip(page, str_find(page, opening));
    assert_true(str_take(&rest, opening));
    return str_head(rest, str_find(rest, S("```")));
}

TEST(the_page_on_ci_shows_real_output)
{
    struct str page = read_page(S("docs/ci.md"));
    const char *folder = scratch_folder();
    scratch_write(folder, "app/.github/workflows/welcome.yml",
                  fenced(page, S("welcome.yml`:\n\n```yaml\n")));
    scratch_write(folder, "app/.github/workflows/release.yml",
                  fenced(page, S("release.yml`:\n\n```yaml\n")));
    assert_str(scratch_run(folder, "repoguard scan app").out,
               str_cstring(test_arena(), fenced(page, S("$ repoguard scan app\n"))));
}

TEST(the_tool_that_contributing_adds_is_found)
{
    struct str page = read_page(S("CONTRIBUTING.md"));
    const char *folder = scratch_folder();
    scratch_write(folder, "own/sprocket.ini", fenced(page, S("```ini\n")));
    scratch_write(folder, "sprocket.txt", fenced(page, S("```text\n")));
    /* Whoever has followed the page has the tool built in, and its name taken. */
    scratch_must(folder, "sed -i.old s/sprocket/cog/g own/sprocket.ini sprocket.txt");
    scratch_must(folder, "'%s/tests/tools/zip_fixture' sprocket.txt sprocket.zip", BUILD_FOLDER);
    struct outcome scan = scratch_run(
        folder,
        "repoguard scan --all --format brief --signatures own sprocket.zip | cut -d: -f2,4");
    assert_str(scan.out, "3: high agent-hook\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_link_leads_somewhere),
        cmocka_unit_test(the_readme_lists_every_page),
        cmocka_unit_test(the_readme_shows_real_output),
        cmocka_unit_test(the_page_on_ci_shows_real_output),
        cmocka_unit_test(the_tool_that_contributing_adds_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
