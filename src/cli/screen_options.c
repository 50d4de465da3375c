#include "cli/screen_options.h"

static const char *color_choice(size_t index)
{
    static const char *const choices[] = {"auto", "always", "never"};
    return index < COUNT_OF(choices) ? choices[index] : NULL;
}

const struct option option_color = {
    .name = "--color",
    .value = "WHEN",
    .help = "When to use colour",
    .fallback = "auto",
    .choice = color_choice,
};

const struct option option_help = {
    .name = "--help",
    .alias = "-h",
    .help = "Show this help",
};

struct text_style options_style(const struct arguments *arguments, enum console_stream stream)
{
    struct text_style style = console_style(stream);
    struct str when = arguments_value(arguments, &option_color);
    if (!str_is(when, "auto"))
        style.color = str_is(when, "always");
    return style;
}
