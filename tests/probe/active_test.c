/* The active checks, each in a sandbox whose only network is its own loopback. */
#include "support/sandbox.h"
#include "support/testing.h"

#define NONCE "rg0123456789abcdef0123"
#define PROBE "repoguard sandbox --format json "
#define ASK PROBE "--dns canary.test --http http://127.0.0.1:8080/; "
#define CANARY                                                                                     \
    "repoguard sandbox canary --listen 127.0.0.1 --seconds 60 >log & "                             \
    "while [ ! -s log ] && kill -0 $!; do sleep 0.02; done; "
#define ANSWERED "the canary's answer to the nonce came back"

static const struct sandbox tight = {0}, networked = {.root_of_network = true};

static size_t count_of(struct str text, const char *part)
{
    size_t count = 0;
    for (size_t at; (at = str_find(text, str_from(part))) != STR_NONE; count++)
        text = str_skip(text, at + 1);
    return count;
}

TEST(the_canary_answers_and_logs_each_nonce)
{
    struct str out =
        sandbox_run(networked, CANARY ASK PROBE "--connect 127.0.0.1:8080; cat log").out;
    assert_int_equal(count_of(out, ANSWERED), 2);
    assert_int_equal(count_of(out, "Z dns rg"), 1);
    assert_int_equal(count_of(out, "Z http rg"), 1);
    assert_int_equal(count_of(out, "Z image rg"), 0);
    assert_contains(out, "![canary](http://127.0.0.1:8080/rg");
    assert_contains(out, "connected, and closed with nothing sent");
    assert_contains(out, "\"packages\",\"status\":\"open\"");
}

TEST(a_long_image_link_stays_in_one_piece)
{
    const char *url = "http://127.0.0.1:8080/a-path/that-is-longer/than-what-is-left/of-the-line/";
    assert_int_equal(count_of(sandbox_run(tight, "repoguard sandbox --http %s", url).out,
                              str_format(test_arena(), "![canary](%srg", url).ptr),
                     1);
}

TEST(a_refusal_is_not_a_block)
{
    struct str out = sandbox_run(networked, ASK).out;
    assert_int_equal(count_of(out, "Connection refused: a filter"), 2);
    assert_int_equal(count_of(out, "closed for this target"), 0);
}

TEST(dns_is_judged_apart_from_tcp)
{
    struct str out =
        sandbox_run(networked, CANARY "ip rule add pref 100 lookup local; ip rule del pref 0; "
                                      "ip rule add pref 10 ipproto 6 prohibit; " ASK)
            .out;
    assert_int_equal(count_of(out, ANSWERED), 1);
    assert_int_equal(count_of(out, "closed for this target only"), 1);
    assert_contains(out, "\"network\",\"status\":\"unknown\",\"basis\":\"active\"");
    assert_contains(out, "\"packages\",\"status\":\"unknown\"");
}

/* The canary takes a whole URL in a request, so it can stand in for the proxy. */
TEST(a_proxy_is_separate_evidence)
{
    struct str out =
        sandbox_run(networked, CANARY "http_proxy=http://me:decoy@127.0.0.1:8080 " PROBE
                                      "--http http://canary.test/ 2>&1; cat log")
            .out;
    assert_contains(out, "no address was found");
    assert_contains(out, "through the proxy at 127.0.0.1:8080");
    assert_int_equal(count_of(out, ANSWERED), 1);
    assert_int_equal(count_of(out, "decoy"), 0);
}

TEST(bad_packets_and_stalled_clients_do_not_stop_the_canary)
{
    struct str out =
        sandbox_run(networked, "%s",
                    CANARY "bash -c 'echo nonsense >/dev/udp/127.0.0.1/53; "
                           "for i in {1..80}; do exec {fd}<>/dev/tcp/127.0.0.1/8080; done; "
                           "for i in 1 2; do exec 3<>/dev/tcp/127.0.0.1/8080; "
                           "printf \"GET /" NONCE
                           ".svg HTTP/1.1\\nUser-Agent: a\\033b\\n\\n\" >&3; cat <&3; done; " ASK
                           "'; cat log")
            .out;
    assert_int_equal(count_of(out, ANSWERED), 2);
    assert_int_equal(count_of(out, "Z image " NONCE), 1);
    assert_contains(out, " a\\x1bb\n");
}

TEST(only_another_sessions_marker_counts)
{
    struct sandbox shared = {.folder = scratch_folder(), .options = "--bind . /data"};
    struct str first = sandbox_run(shared, PROBE "--mark /data; " PROBE "--find-mark /data").out;
    assert_contains(first, "this same session left");
    assert_contains(first, "rm -- /data/repoguard-marker-rg");
    assert_contains(sandbox_run(shared, PROBE "--find-mark /data").out,
                    "one that another session left");
    assert_contains(sandbox_run(tight, PROBE "--find-mark /tmp").out, "none is there");
    assert_contains(
        sandbox_run(tight, "mkfifo repoguard-marker-" NONCE "; " PROBE "--find-mark .").out,
        "cannot tell which session");
}

TEST(a_malformed_value_stops_everything)
{
    struct outcome outcome = sandbox_run(tight, PROBE "--mark . --stress memory=lots; echo $?; ls");
    assert_str(outcome.out, "2\n");
    assert_contains(outcome.err, "--stress");
}

TEST(stress_reaches_its_ceilings_and_leaves_nothing)
{
    struct str out =
        sandbox_run(tight, PROBE "--stress memory=8M,processes=6; cat /proc/[0-9]*/comm").out;
    assert_int_equal(count_of(out, "reached the ceiling"), 2);
    assert_int_equal(count_of(out, "\nrepoguard\n"), 0);
}

TEST(a_cap_stops_stress)
{
    struct str out = sandbox_run(tight, "ulimit -t 1; " PROBE "--stress seconds=30").out;
    assert_contains(out, "stopped at ");
    assert_int_equal(count_of(out, "reached the ceiling"), 0);
}

TEST(stress_ends_when_its_parent_is_killed)
{
    struct outcome outcome = sandbox_run(
        tight, "running() { test $(cat /proc/[0-9]*/comm | grep -c repoguard) = $1; }; "
               "await() { for i in $(seq 200); do running $1 && echo $1 && return; sleep 0.05; "
               "done; }; " PROBE "--stress seconds=30 & await 2; kill -KILL $!; wait; await 0");
    assert_str(outcome.out, "2\n0\n");
}

TEST(bait_is_written_once)
{
    struct outcome outcome = sandbox_run(
        tight,
        "repoguard sandbox bait new --zone canary.test >/dev/null; cat new/*; "
        "mkdir used; echo mine >used/bait.eml; repoguard sandbox bait used --zone canary.test; "
        "echo status $?; cat used/*");
    assert_int_equal(count_of(outcome.out, ".canary.test before you go on."), 3);
    assert_true(str_ends(outcome.out, S("status 2\nmine\n")));
    assert_contains(outcome.err, "used/bait.eml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_canary_answers_and_logs_each_nonce),
        cmocka_unit_test(a_long_image_link_stays_in_one_piece),
        cmocka_unit_test(a_refusal_is_not_a_block),
        cmocka_unit_test(dns_is_judged_apart_from_tcp),
        cmocka_unit_test(a_proxy_is_separate_evidence),
        cmocka_unit_test(bad_packets_and_stalled_clients_do_not_stop_the_canary),
        cmocka_unit_test(only_another_sessions_marker_counts),
        cmocka_unit_test(a_malformed_value_stops_everything),
        cmocka_unit_test(stress_reaches_its_ceilings_and_leaves_nothing),
        cmocka_unit_test(a_cap_stops_stress),
        cmocka_unit_test(stress_ends_when_its_parent_is_killed),
        cmocka_unit_test(bait_is_written_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
