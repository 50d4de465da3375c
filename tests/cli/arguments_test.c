#include "cli/arguments.h"

#include "cli/suggest.h"
#include "support/testing.h"

static const char *shape_choice(size_t index)
{
    static const char *const choices[] = {"round", "square"};
    return index < COUNT_OF(choices) ? choices[index] : NULL;
}

static const struct option shape = {
    .name = "--shape", .value = "SHAPE", .fallback = "round", .choice = shape_choice};
static const struct option label = {.name = "--label", .value = "TEXT"};
static const struct option quiet = {.name = "--quiet", .alias = "-q"};
static const struct option *const options[] = {&shape, &label, &quiet, NULL};

static const struct command many = {.operand = "X", .operand_repeats = true, .options = options};
static const struct command one = {.operand = "X", .options = options};
static const struct command none = {.options = options};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static struct arguments parsed(const char *const *words)
{
    struct arguments arguments;
    struct str error = {0};
    if (!arguments_parse(&arguments, &error, test_arena(), &many, words))
        fail_msg("%.*s", STR_ARG(error));
    return arguments;
}

static struct str refusal(const struct command *command, const char *const *words)
{
    struct arguments arguments;
    struct str error = {0};
    assert_false(arguments_parse(&arguments, &error, test_arena(), command, words));
    return error;
}

static struct str listed(struct strs words)
{
    return strs_join(test_arena(), words, S("|"));
}

TEST(options_stand_before_between_or_after_operands)
{
    struct arguments arguments = parsed(WORDS("-q", "a", "--shape", "square", "b", "--label=x=y"));
    assert_str(listed(arguments.operands), "a|b");
    assert_true(arguments_have(&arguments, &quiet));
    assert_str(arguments_value(&arguments, &shape), "square");
    assert_str(arguments_value(&arguments, &label), "x=y");
}

TEST(an_absent_option_has_its_fallback)
{
    struct arguments arguments = parsed(WORDS("a"));
    assert_false(arguments_have(&arguments, &shape));
    assert_str(arguments_value(&arguments, &shape), "round");
    assert_str(arguments_value(&arguments, &label), "");
}

TEST(a_repeated_option_keeps_every_value_and_the_last_wins)
{
    struct arguments arguments = parsed(WORDS("--label", "a", "--quiet", "--label", "--b"));
    assert_str(listed(arguments_values(test_arena(), &arguments, &label)), "a|--b");
    assert_str(arguments_value(&arguments, &label), "--b");
}

TEST(another_programs_words_are_passed_on_as_they_are)
{
    struct command wrapper = many;
    wrapper.passes_on = wrapper.passes_options = true;
    const char *const *const lines[] = {WORDS("--label=a", "-C", "--", "-q"),
                                        WORDS("--label", "a", "--", "-C", "--", "-q")};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct arguments arguments;
        struct str error;
        assert_true(arguments_parse(&arguments, &error, test_arena(), &wrapper, lines[i]));
        assert_str(listed(arguments.operands), "-C|--|-q");
        assert_str(arguments_value(&arguments, &label), "a");
    }
}

TEST(two_dashes_end_the_options)
{
    struct arguments arguments = parsed(WORDS("-", "--", "--quiet", "--"));
    assert_str(listed(arguments.operands), "-|--quiet|--");
    assert_false(arguments_have(&arguments, &quiet));
}

TEST(mistakes_are_named)
{
    assert_str(refusal(&many, WORDS("--shpae=round")),
               "unknown option '--shpae'; did you mean '--shape'?");
    assert_str(refusal(&many, WORDS("-z")), "unknown option '-z'");
    assert_str(refusal(&many, WORDS("--shape", "sqare")),
               "unknown --shape value 'sqare'; did you mean 'square'?");
    assert_str(refusal(&many, WORDS("--shape", "flat")),
               "--shape takes one of round, square, not 'flat'");
    assert_str(refusal(&many, WORDS("--label")), "--label needs a value: --label TEXT");
    assert_str(refusal(&many, WORDS("--label=", "a")), "--label needs a value: --label TEXT");
    assert_str(refusal(&many, WORDS("--quiet=no")), "--quiet takes no value");
    assert_str(refusal(&one, WORDS("a", "b")), "one word too many: 'b'");
    assert_str(refusal(&none, WORDS("a")), "one word too many: 'a'");
}

TEST(only_close_words_are_suggested)
{
    static const char *const cases[][2] = {
        {"scna", "scan"},  {"SCAN", "scan"},
        {"sca", "scan"},   {"explian", "explain"},
        {"xplan", ""},     {"monitor", "git-fsmonitor"},
        {"-scan", "scan"}, {"s", ""},
        {"install", ""},   {"", ""},
    };
    struct str words[] = {S("scan"), S("explain"), S("git-fsmonitor")};
    struct strs known = {.items = words, .count = COUNT_OF(words)};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_str(suggest_closest(test_arena(), str_from(cases[i][0]), known), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_stand_before_between_or_after_operands),
        cmocka_unit_test(an_absent_option_has_its_fallback),
        cmocka_unit_test(a_repeated_option_keeps_every_value_and_the_last_wins),
        cmocka_unit_test(another_programs_words_are_passed_on_as_they_are),
        cmocka_unit_test(two_dashes_end_the_options),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(only_close_words_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
