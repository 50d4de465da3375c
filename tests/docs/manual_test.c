/* The manual pages, beside the tables of src/cli and the help. */
#include "cli/commands.h"
#include "support/scratch.h"
#include "support/testing.h"

TEST(the_pages_are_what_the_tables_give)
{
    const char *folder = scratch_folder();
    scratch_must(folder, "mkdir fresh && '%s/tests/tools/manual' fresh", BUILD_FOLDER);
    if (scratch_run(folder, "diff -r fresh '%s/man'", CHECKOUT_FOLDER).status != 0)
        fail_msg("man/ is out of date: run `make generate`");
}

static void assert_same_options(const char *name)
{
    static const char options[] = "grep -o -e '--[a-z][a-z-]*' | sort -u";
    const char *folder = scratch_folder();
    struct str in_help = scratch_must(folder, "repoguard %s --help | %s", name, options);
    struct str in_page =
        scratch_must(folder, "sed 's/\\\\-/-/g' '%s/man/'$(echo repoguard %s | tr ' ' -).1 | %s",
                     CHECKOUT_FOLDER, name, options);
    assert_contains(in_help, "--help");
    assert_str(in_page, str_cstring(test_arena(), in_help));
}

TEST(each_command_has_a_page_with_the_options_of_its_help)
{
    for (const struct command *const *command = commands; *command; command++)
        assert_same_options((*command)->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pages_are_what_the_tables_give),
        cmocka_unit_test(each_command_has_a_page_with_the_options_of_its_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
