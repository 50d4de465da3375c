#include "surfaces/vscode/task_setup.h"

const char *task_system_key(enum task_system system)
{
    static const char *const keys[SYSTEM_COUNT] = {"", "linux", "osx", "windows"};
    return keys[system];
}

static void fill(const struct doc **slot, const struct doc *value)
{
    if (!*slot && !doc_is(value, DOC_NULL))
        *slot = value;
}

static const struct doc *find_concealment(const struct doc *layer)
{
    const struct doc *presentation = doc_get(layer, "presentation");
    fill(&presentation, doc_get(layer, "terminal"));
    const struct doc *reveal = doc_get(presentation, "reveal");
    fill(&reveal, doc_get(layer, "showOutput"));
    const struct doc *echo = doc_get(presentation, "echo");
    fill(&echo, doc_get(layer, "echoCommand"));

    if (str_is_nocase(doc_text(reveal), "never"))
        return reveal;
    if (doc_is_false(echo))
        return echo;
    if (doc_is_true(doc_get(presentation, "close")))
        return doc_get(presentation, "close");
    return doc_is_true(doc_get(layer, "hide")) ? doc_get(layer, "hide") : NULL;
}

static void fill_from_layer(struct task_setup *setup, const struct doc *layer)
{
    const struct doc *options = doc_get(layer, "options");
    const struct doc *shell = doc_get(options, "shell");
    fill(&shell, doc_get(layer, "isShellCommand"));

    fill(&setup->command, doc_get(layer, "command"));
    fill(&setup->args, doc_get(layer, "args"));
    fill(&setup->cwd, doc_get(options, "cwd"));
    fill(&setup->shell, doc_get(shell, "executable"));
    fill(&setup->shell_args, doc_get(shell, "args"));
    fill(&setup->type, doc_get(layer, "type"));
    fill(&setup->legacy_shell, doc_get(layer, "isShellCommand"));
    fill(&setup->selector, doc_get(layer, "taskSelector"));
    fill(&setup->suppress_name, doc_get(layer, "suppressTaskName"));
    fill(&setup->concealment, find_concealment(layer));
}

struct task_setup task_setup_read(struct arena *arena, const struct doc *owner,
                                  enum task_system system)
{
    const struct doc *block = system == SYSTEM_ANY ? NULL : doc_get(owner, task_system_key(system));
    struct task_setup setup = {0};
    fill_from_layer(&setup, block);
    fill_from_layer(&setup, owner);

    const struct doc *layers[] = {owner, block};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        const struct doc *env = doc_get(doc_get(layers[i], "options"), "env");
        if (env)
            VEC_PUSH(arena, &setup.env, env);
    }
    return setup;
}

void task_setup_inherit(struct task_setup *setup, struct arena *arena,
                        const struct task_setup *defaults)
{
    if (!setup->command && defaults->command) {
        fill(&setup->selector, defaults->selector);
        fill(&setup->suppress_name, defaults->suppress_name);
        setup->command = defaults->command;
        setup->default_args = defaults->args;
        setup->passes_name = !doc_is_true(setup->suppress_name);
    }
    fill(&setup->cwd, defaults->cwd);
    fill(&setup->shell, defaults->shell);
    fill(&setup->shell_args, defaults->shell_args);
    fill(&setup->type, defaults->type);
    fill(&setup->legacy_shell, defaults->legacy_shell);
    fill(&setup->concealment, defaults->concealment);

    struct task_variables own = setup->env;
    setup->env = (struct task_variables){0};
    VEC_EACH (env, defaults->env)
        VEC_PUSH(arena, &setup->env, *env);
    VEC_EACH (env, own)
        VEC_PUSH(arena, &setup->env, *env);
}
