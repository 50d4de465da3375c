/* `repoguard sandbox declared`, used from a shell. It only reads files, so it needs no sandbox. */
#include "support/scratch.h"
#include "support/testing.h"

#define CURSOR_SHUT                                                                                \
    "{\"type\": \"workspace_readonly\", \"readBoundary\": \"workspace\", "                         \
    "\"networkPolicy\": {\"default\": \"deny\"}}"

static const char *project_with(const char *path, const char *content)
{
    const char *folder = scratch_folder();
    scratch_write(folder, path, str_from(content));
    return folder;
}

/* What the command prints, and then its exit status. */
static struct str declared(const char *folder, const char *options)
{
    return scratch_must(folder, "repoguard sandbox declared %s 2>&1; echo \"exit $?\"", options);
}

TEST(a_key_and_a_default_are_told_apart)
{
    const char *folder = project_with(
        ".codex/config.toml",
        "sandbox_mode = \"workspace-write\"\nsandbox_workspace_write.network_access = true\n");
    struct str said = declared(folder, "--format json");
    assert_contains(said, "opened by sandbox_workspace_write.network_access = true");
    assert_contains(said, "open by default");
    assert_contains(said, "exit 1");
    said = declared(folder, "");
    assert_contains(said, "dns: open (declared)");
    assert_contains(said, "metadata: unknown");
    assert_contains(said, "boundary: closed");
}

TEST(a_sandbox_that_is_off_opens_the_other_routes)
{
    struct str said =
        declared(project_with(".cursor/sandbox.json", "{\"type\": \"insecure_none\"}"), "");
    assert_contains(said, "8 routes are OPEN");
    assert_contains(said, "output: unknown");
}

TEST(only_a_required_route_fails_for_being_unknown)
{
    const char *folder = project_with(".cursor/sandbox.json", CURSOR_SHUT);
    assert_contains(declared(folder, "--require network,dns"), "exit 0");
    assert_contains(declared(folder, "--require resources"), "exit 3");
}

TEST(an_unread_file_keeps_every_route_from_being_closed)
{
    const char *folder = project_with(".cursor/sandbox.json", CURSOR_SHUT);
    scratch_write(folder, ".codex/config.toml", S("[[[\n"));
    struct str said = declared(folder, "");
    assert_contains(said, "network: unknown");
    assert_contains(said, "exit 3");
}

TEST(a_route_is_closed_only_if_every_container_closes_it)
{
    const char *folder = project_with("compose.yaml", "services:\n"
                                                      "  a:\n"
                                                      "    network_mode: none\n"
                                                      "    mem_limit: 1g\n"
                                                      "    pids_limit: 64\n"
                                                      "  b:\n"
                                                      "    image: b\n"
                                                      "    network_mode: none\n");
    struct str said = declared(folder, "");
    assert_contains(said, "1 route is OPEN (resources)");
    assert_contains(said, "compose.yaml:7: open by default");
    assert_contains(said, "dns: closed");
}

TEST(no_declaration_closes_nothing)
{
    struct str said = declared(project_with("notes", "a"), "");
    assert_contains(said, "0 closed");
    assert_contains(said, "It declares no container");
}

TEST(mistakes_are_usage_errors)
{
    const char *folder = project_with("notes", "a");
    assert_contains(declared(folder, "missing"), "exit 2");
    assert_contains(declared(folder, "''"), "exit 2");
    assert_contains(declared(folder, "--require netwrk"), "exit 2");
    assert_contains(declared(folder, "--signatures missing"), "exit 2");
}

TEST(a_scan_does_not_say_that_a_setting_of_a_sandbox_runs)
{
    const char *folder = project_with(".cursor/sandbox.json", "{\"type\": \"insecure_none\"}");
    struct str said = scratch_must(folder, "repoguard scan || true");
    assert_contains(said, "REVIEW, 1 setting opens a sandbox\n");
    assert_contains(said, "declared");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_and_a_default_are_told_apart),
        cmocka_unit_test(a_sandbox_that_is_off_opens_the_other_routes),
        cmocka_unit_test(only_a_required_route_fails_for_being_unknown),
        cmocka_unit_test(an_unread_file_keeps_every_route_from_being_closed),
        cmocka_unit_test(a_route_is_closed_only_if_every_container_closes_it),
        cmocka_unit_test(no_declaration_closes_nothing),
        cmocka_unit_test(mistakes_are_usage_errors),
        cmocka_unit_test(a_scan_does_not_say_that_a_setting_of_a_sandbox_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
