/* The order of the folders in docs/architecture.md, against what src/ includes. */
#include "support/scratch.h"
#include "support/testing.h"

#include <limits.h>
#include <unistd.h>

/* The rows of the table start as "| `base/` |". */
static struct strs folders_in_order(void)
{
    struct strs folders = {0};
    struct str page = scratch_read(".", "docs/architecture.md");
    for (struct str line, name; str_next_line(&line, &page);)
        if (str_take(&line, S("| `")) && str_cut(&name, &line, line, '/') &&
            str_starts(line, S("` |")))
            VEC_PUSH(test_arena(), &folders, name);
    return folders;
}

static size_t place_of(struct strs folders, struct str path)
{
    struct str folder = str_head(path, str_find_byte(path, '/'));
    for (size_t i = 0; i < folders.count; i++)
        if (str_equal(folders.items[i], folder))
            return i;
    fail_msg("docs/architecture.md has no row for the folder of %.*s", STR_ARG(path));
    return 0;
}

TEST(each_folder_includes_only_those_above_it)
{
    struct strs folders = folders_in_order();
    char top[PATH_MAX];
    assert_non_null(getcwd(top, sizeof top));
    struct str lines =
        scratch_must(scratch_folder(), "cd '%s/src' && grep -r '^#include \"' *", top);
    assert_true(lines.len > 0);
    for (struct str line, file, header; str_next_line(&line, &lines);) {
        str_cut(&file, &header, line, ':');
        str_take(&header, S("#include \""));
        if (place_of(folders, header) > place_of(folders, file))
            fail_msg("a folder includes a later one: src/%.*s", STR_ARG(line));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_folder_includes_only_those_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
