#include "support/testing.h"

#include "base/limits.h"
#include "parse/xml.h"
#include "support/documents.h"

static struct parsed parse(const char *text)
{
    return xml_parse(test_arena(), str_from(text));
}

TEST(elements_are_maps)
{
    struct parsed parsed = parse("<x:a K='&lt;'>\n <b/><b>\n  o<!-- -->n<![CDATA[e]]>\n</b></x:a>");
    assert_read_as(parsed, "[{'a': {'@K': '<', 'b': {}, 'b': {'#text': 'one'}}}]");
    const struct doc *top = doc_get(parsed.roots.items[0], "a");
    assert_str(xml_attribute(top, "k"), "<");
    assert_position(doc_get(doc_get(top, "b"), "#text"), 3, 3);
    assert_read_as(parse(" \n"), "[]");
}

TEST(the_bytes_decide_the_encoding)
{
    assert_read_as(parse("<?xml version='1.0' encoding='Windows-1252'?><a>\x80\xe9</a>"),
                   "[{'a': {'#text': '€é'}}]");
    assert_read_as(parse("<?xml version='1.0' encoding='utf-16'?><a/>"), "[{'a': {}}]");
    assert_read_as(xml_parse(test_arena(), S("<\0a\0/\0>\0")), "[{'a': {}}]");
    assert_problem(parse("<?xml version='1.0' encoding='UTF-7'?><a/>"), CAUSE_UNSUPPORTED, "UTF-7");
}

TEST(no_entity_is_defined_or_loaded)
{
    assert_problem(parse("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>"), CAUSE_UNSUPPORTED, "DOCTYPE");
    assert_problem(parse("<!DOCTYPE a SYSTEM 'a.dtd'><a b='&c;'/>"), CAUSE_UNSUPPORTED, "DOCTYPE");
    assert_problem(parse("<!DOCTYPE a PUBLIC 'a' 'a.dtd'><a/>"), CAUSE_UNSUPPORTED, "DOCTYPE");
    assert_read_as(parse("<!DOCTYPE xml><a/>"), "[{'a': {}}]");
    assert_read_as(parse("<a>b&nbsp;c</a>"), "[{'a': {'#text': 'bc'}}]");
}

TEST(a_problem_keeps_what_came_before_it)
{
    struct parsed parsed = parse("<a>\n<b>c</a>");
    assert_problem(parsed, CAUSE_SYNTAX, "line 2");
    assert_roots(parsed, "[{'a': {'b': {'#text': 'c'}}}]");
    assert_problem(xml_parse(test_arena(), text_repeated("<a>", LIMIT_NESTING)), CAUSE_LIMIT,
                   "LIMIT_NESTING");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_are_maps),
        cmocka_unit_test(the_bytes_decide_the_encoding),
        cmocka_unit_test(no_entity_is_defined_or_loaded),
        cmocka_unit_test(a_problem_keeps_what_came_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
