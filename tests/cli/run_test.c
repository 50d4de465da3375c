/* `repoguard run` in the empty folder `app`. The script ../plant adds a session hook. */
#include "support/scratch.h"
#include "support/terminal.h"
#include "support/testing.h"

static const char *folder;

static void begin(void)
{
    folder = scratch_folder();
    scratch_write(folder, "hook.json",
                  S("{\"hooks\": {\"SessionStart\": [{\"hooks\": ["
                    "{\"type\": \"command\", \"command\": \"sh start.sh\"}]}]}}"));
    scratch_write(folder, "plant",
                  S("mkdir -p .claude && cp ../hook.json .claude/settings.json &&\n"
                    "echo 'echo ready' >start.sh\n"));
    scratch_write(folder, "approve",
                  S("repoguard approve --accept "
                    "$(repoguard approve 2>&1 | awk '$2 == \"high\" {print $1}')\n"));
    scratch_must(folder, "mkdir app home");
}

static struct outcome in_app(int status, const char *command)
{
    struct outcome outcome = scratch_run(folder, "cd app && %s", command);
    if (outcome.status != status)
        fail_msg("%s gave %d:\n%.*s", command, outcome.status, STR_ARG(outcome.err));
    return outcome;
}

TEST(the_command_has_the_streams_and_the_status)
{
    begin();
    struct outcome outcome = in_app(7, "echo text | repoguard run -- sh -c 'cat; exit 7'");
    assert_str(outcome.out, "text\n");
    assert_contains(outcome.err, "no finding");
    assert_str(in_app(0, "repoguard run printf %s --help").out, "--help");
}

TEST(a_command_that_cannot_start_exits_as_in_a_shell)
{
    begin();
    assert_contains(in_app(127, "repoguard run -- no-such-program").err, "no-such-program");
    in_app(126, "repoguard run -- ../plant");
    in_app(2, "repoguard run --");
}

TEST(nothing_starts_unless_the_scan_passes)
{
    begin();
    struct outcome outcome = in_app(125, "sh ../plant && repoguard run -- touch ran");
    assert_str(outcome.out, "");
    assert_contains(outcome.err, ".claude/settings.json");
    in_app(125, "echo '{\"hooks\": [' >.claude/settings.json && repoguard run -- touch ran");
    assert_false(scratch_exists(folder, "app/ran"));
}

TEST(a_new_finding_fails_only_a_command_that_succeeded)
{
    begin();
    assert_contains(in_app(1, "repoguard run -- sh ../plant").err, ".claude/settings.json");
    begin();
    assert_contains(in_app(9, "repoguard run -- sh -c 'sh ../plant; exit 9'").err, "1 fails");
}

TEST(a_lesser_handoff_is_listed_too)
{
    begin();
    scratch_write(folder, "package.json", S("{\"scripts\": {\"postinstall\": \"node a.js\"}}"));
    struct str said = in_app(0, "repoguard run -- cp ../package.json .").err;
    assert_contains(said, "added: ");
    assert_contains(said, "package.json:1");
    assert_contains(in_app(0, "repoguard run -- sh -c 'echo 1 >a.js'").err, "changed: ");
    in_app(1, "rm package.json && repoguard run --fail-on low -- cp ../package.json .");
}

TEST(an_edit_to_the_script_of_an_approved_hook_fails)
{
    begin();
    in_app(0, "sh ../plant && sh ../approve");
    in_app(1, "repoguard run -- sh -c 'echo ./other >start.sh'");
}

TEST(the_command_cannot_approve_or_ignore_its_own_changes)
{
    begin();
    in_app(1, "repoguard run -- sh -c 'sh ../plant && sh ../approve && touch approved'");
    assert_true(scratch_exists(folder, "app/approved"));
    begin();
    scratch_write(folder, "policy.ini", S("[policy]\nfail-on = high\n"));
    in_app(1, "repoguard run --policy ../policy.ini -- sh -c "
              "'sh ../plant; printf \"[policy]\\nfail-on = critical\\n\" >../policy.ini'");
}

TEST(what_can_no_longer_be_read_fails)
{
    begin();
    struct outcome outcome =
        in_app(1, "repoguard run -- sh -c 'mkdir .claude && mkfifo .claude/settings.json'");
    assert_contains(outcome.err, ".claude/settings.json");
}

TEST(a_folder_put_in_its_place_is_the_one_scanned)
{
    begin();
    in_app(1, "repoguard run -- sh -c 'cd .. && mv app old && mkdir app && cd app && sh ../plant'");
}

TEST(it_scans_after_a_signal_to_either_process)
{
    begin();
    assert_contains(in_app(137, "repoguard run -- sh -c 'sh ../plant; kill -KILL $$'").err,
                    "1 fails");
    begin();
    assert_contains(
        in_app(143, "repoguard run -- sh -c 'sh ../plant; kill -TERM $PPID; exec sleep 60'").err,
        "1 fails");
}

TEST(it_scans_after_ctrl_c)
{
    begin();
    struct terminal terminal = terminal_start(
        folder,
        "cd app && exec repoguard run -- sh -c 'sh ../plant; test -t 0 && exec cat ../plant -'");
    terminal_answer(&terminal, "start.sh", "\x03");
    assert_int_equal(terminal_finish(&terminal), 130);
    assert_contains(buf_str(&terminal.screen), "1 fails");
}

TEST(the_job_stops_and_goes_on_as_one)
{
    begin();
    struct terminal terminal = terminal_start(
        folder, "cd app; set -m; repoguard run -- cat ../plant -; echo paused; fg >/dev/null");
    terminal_answer(&terminal, "start.sh", "\x1a");
    terminal_answer(&terminal, "paused", "\x04");
    assert_int_equal(terminal_finish(&terminal), 0);

    terminal = terminal_start(
        folder, "cd app; set -m; repoguard run -- sh -c 'kill -STOP $$; exit 5'; fg >/dev/null");
    assert_int_equal(terminal_finish(&terminal), 5);
}

TEST(the_command_inherits_what_it_would_without_repoguard)
{
    if (!scratch_exists("/proc", "self/status"))
        skip();
    begin();
    scratch_write(folder, "state", S("ls /dev/fd/; exec grep '^Sig[BI]' /proc/self/status\n"));
    struct str plain = in_app(0, "trap '' HUP; sh ../state").out;
    assert_str(in_app(0, "trap '' HUP; repoguard run -- sh ../state").out,
               str_cstring(test_arena(), plain));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_has_the_streams_and_the_status),
        cmocka_unit_test(a_command_that_cannot_start_exits_as_in_a_shell),
        cmocka_unit_test(nothing_starts_unless_the_scan_passes),
        cmocka_unit_test(a_new_finding_fails_only_a_command_that_succeeded),
        cmocka_unit_test(a_lesser_handoff_is_listed_too),
        cmocka_unit_test(an_edit_to_the_script_of_an_approved_hook_fails),
        cmocka_unit_test(the_command_cannot_approve_or_ignore_its_own_changes),
        cmocka_unit_test(what_can_no_longer_be_read_fails),
        cmocka_unit_test(a_folder_put_in_its_place_is_the_one_scanned),
        cmocka_unit_test(it_scans_after_a_signal_to_either_process),
        cmocka_unit_test(it_scans_after_ctrl_c),
        cmocka_unit_test(the_job_stops_and_goes_on_as_one),
        cmocka_unit_test(the_command_inherits_what_it_would_without_repoguard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
