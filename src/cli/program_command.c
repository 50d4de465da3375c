#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/screen_options.h"
#include "gate/verdict.h"

static const struct option option_version = {
    .name = "--version",
    .help = "Show the version",
};

static int run_program(struct arena *arena, const struct arguments *arguments)
{
    /* Never exit 0 here: a script that lost its command must not read that as a clear scan. */
    if (!arguments_have(arguments, &option_version))
        return help_refuse(arena, &program_command,
                           S("name a command, as in 'repoguard scan received.zip'"));
    return console_print(arena, S("repoguard " REPOGUARD_VERSION "\n")) ? STATUS_PASSED
                                                                        : STATUS_ERROR;
}

const struct command program_command = {
    .description = "Tells you what a repository will run when you open it, when, and what that "
                   "reaches. A scan only reads: nothing is run, unpacked or sent.",
    .examples = "repoguard scan received.zip\n"
                "repoguard help scan",
    .options = (const struct option *const[]){&option_help, &option_version, NULL},
    .run = run_program,
};
