#include "base/limits.h"
#include "parse/code.h"
#include "support/testing.h"

/* Strings are shown decoded in <>, literals as #, and the start of a Python line as its depth. */
static struct str shown(const char *text, enum code_syntax syntax)
{
    struct code code = code_tokenize(test_arena(), str_from(text), syntax);
    struct strs words = {0};
    for (size_t i = 0; i < code.tokens.count; i++) {
        struct code_token token = code_at(&code, i);
        struct str word = code_value(test_arena(), &code, i);
        if (token.kind == CODE_STRING)
            word = str_format(test_arena(), "<%.*s>", STR_ARG(word));
        else if (token.kind == CODE_LITERAL)
            word = S("#");
        else if (token.kind == CODE_LINE)
            word = str_format(test_arena(), "@%u", token.len);
        VEC_PUSH(test_arena(), &words, word);
    }
    return strs_join(test_arena(), words, S(" "));
}

#define assert_javascript(text, tokens) assert_str(shown(text, SYNTAX_JAVASCRIPT), tokens)
#define assert_python(text, tokens) assert_str(shown(text, SYNTAX_PYTHON), tokens)

TEST(comments_give_no_tokens)
{
    assert_javascript("#!/bin/node\na // it's\n/* b */ c /*/ d", "a c");
    assert_javascript("// a\xe2\x80\xa8z // b\ry", "z y");
    assert_python("a # it's\n\n  # b\nc // d", "@0 a @0 c / / d");
}

TEST(a_slash_divides_only_after_a_value)
{
    assert_javascript("a / b / c", "a / b / c");
    assert_javascript("f(a) / b[0] / c++ / d.return / e",
                      "f ( a ) / b [ # ] / c ++ / d . return / e");
    assert_javascript("x = {} / a / b", "x = { } / a / b");
    assert_javascript("x = /[/']\\//g; return /\"/", "x = # ; return #");
    assert_javascript("if (a) /'/.test(b)", "if ( a ) # . test ( b )");
    assert_javascript("<a></a>/", "< a > < / a > /");
}

TEST(escapes_are_decoded)
{
    assert_javascript("'\\x41\\u0042\\u{43}\\104\\q\\'\\\n'", "<ABCDq'>");
    assert_javascript("\\u0065val", "eval");
    assert_python("'\\x41\\q' r'\\x41\\'' b\"\\n\"", "@0 <A\\q> <\\x41\\'> <\n>");
}

TEST(python_names_are_normalised)
{
    assert_python("\uff45x\U0001d41e\U0001d41c", "@0 exec");
    assert_python("\u212f\u02e3\u2091\u217d \u2167\ufe4d\ufb03\U0001d7ff", "@0 exec VIII_ffi9");
    assert_python("\u00e9\u1d2d\u03c0", "@0 \u00e9\u1d2d\u03c0");
}

TEST(placeholders_are_code)
{
    assert_javascript("`a${b + `${c}`}\\${d}`", "` <a> ${ b + ` ${ c } ` } <${d}> `");
    assert_python("f'a{b[\"c\"]:#x}{{d}}' e", "@0 f' <a> { b [ <c> ] } <{{d}}> ' e");
}

TEST(only_long_strings_cross_lines)
{
    assert_javascript("'a\nb", "<a> b");
    assert_python("'''a'\n''' b", "@0 <a'\n> b");
}

TEST(python_lines_are_logical)
{
    assert_python("\xef\xbb\xbfif a:\r\n  b(\r\n c) \\\r\n d\r\n", "@0 if a : @2 b ( c ) d");
}

TEST(nesting_is_bounded)
{
    struct buf text = {.arena = test_arena()};
    for (size_t i = 0; i < LIMIT_CODE_NESTING; i++)
        buf_add_byte(&text, '(');
    assert_false(code_tokenize(test_arena(), buf_str(&text), SYNTAX_PYTHON).too_deep);
    buf_add_byte(&text, '(');
    assert_true(code_tokenize(test_arena(), buf_str(&text), SYNTAX_PYTHON).too_deep);
}

TEST(the_number_of_tokens_is_bounded)
{
    struct buf text = {.arena = test_arena()};
    for (size_t i = 0; i < LIMIT_CODE_TOKENS; i++)
        buf_add_byte(&text, ';');
    assert_false(code_tokenize(test_arena(), buf_str(&text), SYNTAX_JAVASCRIPT).too_long);
    buf_add(&text, S(";;;"));
    struct code code = code_tokenize(test_arena(), buf_str(&text), SYNTAX_JAVASCRIPT);
    assert_true(code.too_long);
    assert_int_equal(code.tokens.count, LIMIT_CODE_TOKENS + 1);
}

static void assert_well_formed(const struct code *code)
{
    for (size_t i = 0; i < code->tokens.count; i++) {
        struct code_token token = code_at(code, i);
        assert_true(token.offset + token.len <= code_at(code, i + 1).offset);
        if (token.kind == CODE_OPEN || token.kind == CODE_TEMPLATE)
            assert_int_equal(code_at(code, token.partner).kind, CODE_CLOSE);
        else
            assert_int_equal(token.partner, i);
    }
}

TEST(any_text_gives_ordered_tokens_and_paired_brackets)
{
    static const char alphabet[] = "fr1 \n\r'\"`\\/*#${}()[]:=<\xe2";
    uint64_t seed = 1;
    for (int round = 0; round < 4000; round++) {
        struct buf text = {.arena = test_arena()};
        for (size_t left = test_random(&seed, 40); left; left--)
            buf_add_byte(&text, alphabet[test_random(&seed, sizeof alphabet)]);
        struct code code = code_tokenize(test_arena(), buf_str(&text),
                                         round % 2 ? SYNTAX_PYTHON : SYNTAX_JAVASCRIPT);
        assert_well_formed(&code);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_give_no_tokens),
        cmocka_unit_test(a_slash_divides_only_after_a_value),
        cmocka_unit_test(escapes_are_decoded),
        cmocka_unit_test(python_names_are_normalised),
        cmocka_unit_test(placeholders_are_code),
        cmocka_unit_test(only_long_strings_cross_lines),
        cmocka_unit_test(python_lines_are_logical),
        cmocka_unit_test(nesting_is_bounded),
        cmocka_unit_test(the_number_of_tokens_is_bounded),
        cmocka_unit_test(any_text_gives_ordered_tokens_and_paired_brackets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
