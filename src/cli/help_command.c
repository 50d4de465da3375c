#include "cli/commands.h"
#include "cli/dispatch.h"
#include "cli/help.h"
#include "cli/screen_options.h"

static int run_help(struct arena *arena, const struct arguments *arguments)
{
    if (!arguments->operands.count)
        return help_print(arena, &program_command);
    struct str error;
    const struct command *command =
        command_named(&error, arena, strs_join(arena, arguments->operands, S(" ")));
    return command ? help_print(arena, command) : help_refuse(arena, &program_command, error);
}

const struct command help_command = {
    .name = "help",
    .summary = "Show how to use a command",
    .description = "Lists the commands, or shows the options of one.",
    .examples = "repoguard help scan\n"
                "repoguard help sandbox canary",
    .operand = "COMMAND",
    .operand_repeats = true,
    .completion = COMPLETE_COMMAND,
    .options = (const struct option *const[]){&option_help, NULL},
    .run = run_help,
};
