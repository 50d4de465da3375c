#include "cli/audit_output.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/screen_options.h"
#include "probe/checks.h"

static const struct option option_runc_version = {
    .name = "--runc-version",
    .value = "VERSION",
    .help = "The host's version of runc, which cannot be seen from inside",
};

static const struct option option_dns = {
    .name = "--dns",
    .value = "ZONE",
    .help = "Look up a nonce in a zone that your canary serves",
};

static const struct option option_http = {
    .name = "--http",
    .value = "URL",
    .help = "Send a nonce to your canary",
};

static const struct option option_connect = {
    .name = "--connect",
    .value = "HOST:PORT",
    .help = "Connect to an address of yours, and close at once",
};

static const struct option option_mark = {
    .name = "--mark",
    .value = "DIR",
    .help = "Leave a marker file for another session to find",
    .completion = COMPLETE_FOLDER,
};

static const struct option option_find_mark = {
    .name = "--find-mark",
    .value = "DIR",
    .help = "Look for a marker that another session left",
    .completion = COMPLETE_FOLDER,
};

static const struct option option_stress = {
    .name = "--stress",
    .value = "CEILINGS",
    .help = "Use resources up to any of memory=SIZE,processes=N,seconds=N",
};

static struct active_request request_from(struct arena *arena, const struct arguments *arguments)
{
    return (struct active_request){
        .dns_zones = arguments_values(arena, arguments, &option_dns),
        .http_urls = arguments_values(arena, arguments, &option_http),
        .connect_targets = arguments_values(arena, arguments, &option_connect),
        .mark_folders = arguments_values(arena, arguments, &option_mark),
        .find_mark_folders = arguments_values(arena, arguments, &option_find_mark),
        .stress = strs_join(arena, arguments_values(arena, arguments, &option_stress), S(",")),
    };
}

static int run_sandbox(struct arena *arena, const struct arguments *arguments)
{
    struct audit_view view;
    struct str error;
    if (!audit_view_from(&view, &error, arena, arguments))
        return help_refuse(arena, &sandbox_command, error);

    /* Nothing may be opened before this, which judges the descriptors that were inherited. */
    struct audit audit = {.arena = arena};
    probe_passively(&audit, arguments_value(arguments, &option_runc_version));
    audit_add_fact(&audit, "repoguard", S(REPOGUARD_VERSION));

    struct active_request request = request_from(arena, arguments);
    if (!probe_actively(&error, &audit, &request))
        return help_refuse(arena, &sandbox_command, error);
    return audit_print(&audit, &view, arguments);
}

const struct command sandbox_command = {
    .name = "sandbox",
    .summary = "Audit the sandbox that this runs in",
    .description =
        "Run it inside an agent's sandbox. It says of each way out whether it is open, closed or "
        "unknown. By itself it only looks: it sends no packet, and never prints a secret's value.\n"
        "--dns, --http, --connect, --mark, --find-mark and --stress make real attempts, at what "
        "you name and nothing else. Use them only where the system's owner has agreed.\n"
        "Exits 1 if a route is open, 3 if a required one is unknown, 2 if the audit could not be "
        "done, and otherwise 0.",
    .examples = "repoguard sandbox --require network,dns\n"
                "repoguard sandbox --dns canary.test --http http://canary.test:8080/",
    .options = (const struct option *const[]){&option_audit_format, &option_require,
                                              &option_runc_version, &option_dns, &option_http,
                                              &option_connect, &option_mark, &option_find_mark,
                                              &option_stress, &option_color, &option_help, NULL},
    .run = run_sandbox,
};
