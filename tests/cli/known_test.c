/* `scan` with --accept, --baseline, --policy and approvals, used from a shell. */
#include "support/scratch.h"
#include "support/testing.h"

#define HOOK_ID "e20b1dda875c40bdff46a3facd10e009"
#define INSTALL_SCRIPT S("{\"scripts\": {\"postinstall\": \"node a.js\"}}")

/* The project `p`, and in b.json the report that the first release stored of it. */
static const char *project(void)
{
    const char *folder = scratch_folder();
    scratch_write(folder, "p/.claude/settings.json",
                  S("{\"hooks\": {\"SessionStart\": [{\"hooks\": "
                    "[{\"type\": \"command\", \"command\": \"sh tools/s.sh\"}]}]}}"));
    scratch_write(folder, "p/tools/s.sh", S("touch a\n"));
    scratch_write(folder, "b.json", scratch_read(".", "tests/gate/stored/baseline-1.json"));
    return folder;
}

TEST(a_stored_baseline_of_schema_1_still_covers_its_finding)
{
    const char *folder = project();
    assert_contains(scratch_must(folder, "repoguard scan --baseline b.json p"),
                    "CLEAR, no finding added or changed");
    assert_contains(scratch_must(folder, "repoguard scan --baseline b.json --format json p"),
                    "\"known\":true");
    assert_str(scratch_must(folder, "repoguard scan --baseline b.json --format brief p"), "");
}

TEST(a_baseline_is_read_as_people_save_it)
{
    static const char *const ways[] = {
        "printf '\\357\\273\\277'; cat b.json",
        "sed 's/,\"/,\\r\\n  \"/g' b.json",
        "iconv -f UTF-8 -t UTF-16 b.json",
        "echo '{\"schema\":1,\"target\":\"\\\"}\",\"findings\":[],\"gaps\":[]}'; cat b.json",
    };
    const char *folder = project();
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        assert_contains(
            scratch_must(folder, "(%s) >c.json && repoguard scan --baseline c.json ./p/", ways[i]),
            "1 known finding");
}

TEST(one_targets_baseline_does_not_cover_another)
{
    struct outcome outcome = scratch_run(project(), "mkdir q && repoguard scan --format json p q "
                                                    ">c.json; cp -R p/. q && "
                                                    "repoguard scan --baseline c.json p q");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "p: CLEAR");
    assert_contains(outcome.out, "q: REVIEW, 1 finding added");
}

TEST(a_baseline_lists_every_change_whatever_its_severity)
{
    const char *folder = project();
    scratch_write(folder, "p/tools/s.sh", S("touch b\n"));
    scratch_write(folder, "p/package.json", INSTALL_SCRIPT);
    struct outcome outcome = scratch_run(folder, "repoguard scan --baseline b.json p");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "settings.json:1 (changed)");
    assert_contains(outcome.out, "package.json:1 (added)");

    scratch_must(folder, "rm -r p/.claude");
    assert_contains(scratch_must(folder, "repoguard scan --baseline b.json p"), "Removed\n  high");
    assert_contains(scratch_must(folder, "repoguard scan --baseline b.json --format json p"),
                    "\"removed\":[{\"id\":\"" HOOK_ID);
}

TEST(a_gap_in_the_baseline_still_blocks)
{
    struct outcome outcome =
        scratch_run(scratch_folder(), "echo x >a.zip; repoguard scan --format json a.zip >b.json; "
                                      "repoguard scan --baseline b.json a.zip");
    assert_int_equal(outcome.status, 3);
}

TEST(a_faulty_baseline_or_policy_exits_2_and_is_named)
{
    static const char *const cases[][2] = {
        {"repoguard scan --baseline none p", "--baseline none: "},
        {": >c; repoguard scan --baseline c p", "c:1: "},
        {"(cat b.json; head -c 99 b.json) >c; repoguard scan --baseline c p", "c:2: "},
        {"repoguard scan --policy b.json p", "b.json:1: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = scratch_run(project(), "%s", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

TEST(the_printed_way_to_accept_works)
{
    const char *folder = project();
    assert_contains(scratch_run(folder, "repoguard scan --fail-on high p").out,
                    "add --accept " HOOK_ID ":high\n");
    struct outcome outcome = scratch_run(folder, "repoguard scan --accept " HOOK_ID ":high p");
    assert_int_equal(outcome.status, 0);
    assert_str(outcome.err, "");

    scratch_must(folder, "repoguard scan --all p | sed -n 's/^ *to accept: //p' | sh");
    assert_contains(scratch_must(folder, "repoguard scan p"), "1 known finding");
}

TEST(the_printed_way_to_read_a_finding_in_a_commit_works)
{
    const char *folder = project();
    scratch_must(folder, "(cd p && git init -q && git add . && git commit -qm one) && git clone -q "
                         "--no-checkout p 'a b'");
    struct str text = scratch_run(folder, "repoguard scan 'a b'").out;
    assert_contains(text, "before you check one out");
    assert_false(str_contains(text, S("repoguard unpack")));
    assert_contains(
        scratch_must(folder, "repoguard scan 'a b' | grep -o 'repoguard git [^|]*' | sh"),
        "SessionStart");
}

TEST(a_received_archive_is_not_offered_for_accepting)
{
    struct str text = scratch_run(project(), "tar cf p.tar p && repoguard scan p.tar").out;
    assert_contains(text, "REVIEW");
    assert_false(str_contains(text, S("--accept")));
}

TEST(an_id_that_matches_nothing_gives_a_warning)
{
    struct outcome outcome = scratch_run(project(), "repoguard scan --accept 1234 p");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "--accept 1234 matches no finding; it may have changed");
    assert_contains(scratch_run(project(), "repoguard scan --accept agent-hook p").err,
                    "no finding's id");
    assert_contains(scratch_run(project(), "repoguard scan --accept " HOOK_ID ":hihg p").err,
                    "no severity");
    assert_contains(scratch_run(project(), "cd p && repoguard run --accept 1234 -- true").err,
                    "--accept 1234 matches no finding");
}

TEST(an_explicit_fail_on_wins_over_the_policy)
{
    const char *folder = project();
    scratch_write(folder, "p/package.json", INSTALL_SCRIPT);
    scratch_write(folder, "a.ini", S("[policy]\nfail-on = low\n[ignore]\nagent-hook = **\n"));
    assert_int_equal(scratch_run(folder, "repoguard scan --policy a.ini p").status, 1);
    scratch_must(folder, "repoguard scan --fail-on high --policy a.ini p");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_baseline_of_schema_1_still_covers_its_finding),
        cmocka_unit_test(a_baseline_is_read_as_people_save_it),
        cmocka_unit_test(one_targets_baseline_does_not_cover_another),
        cmocka_unit_test(a_baseline_lists_every_change_whatever_its_severity),
        cmocka_unit_test(a_gap_in_the_baseline_still_blocks),
        cmocka_unit_test(a_faulty_baseline_or_policy_exits_2_and_is_named),
        cmocka_unit_test(the_printed_way_to_accept_works),
        cmocka_unit_test(the_printed_way_to_read_a_finding_in_a_commit_works),
        cmocka_unit_test(a_received_archive_is_not_offered_for_accepting),
        cmocka_unit_test(an_id_that_matches_nothing_gives_a_warning),
        cmocka_unit_test(an_explicit_fail_on_wins_over_the_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
