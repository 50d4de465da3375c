/* The shared options that need none of the scanner, and so are also in the static probe. */
#ifndef REPOGUARD_CLI_SCREEN_OPTIONS_H
#define REPOGUARD_CLI_SCREEN_OPTIONS_H

#include "cli/arguments.h"
#include "cli/console.h"

extern const struct option option_color;
/* Every command lists this one, and command_carry_out answers it. */
extern const struct option option_help;

/* How a stream is written to, given --color and the environment. */
struct text_style options_style(const struct arguments *arguments, enum console_stream stream);

#endif
