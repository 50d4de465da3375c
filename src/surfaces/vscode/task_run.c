#include "surfaces/vscode/task_run.h"

#include "base/digest.h"
#include "surfaces/common/env.h"
#include "surfaces/vscode/task_line.h"
#include "surfaces/vscode/task_provider.h"

struct reader {
    struct task_file *file;
    struct arena *arena;
    struct str name;
    struct provided_task provided;
    struct position position;

    struct task_run run;
    struct strs facts; /* for the digest */
    struct map known;  /* the same, as a set: most variants of a task come to the same thing */
};

/* The task on one system, with one choice of inputs. */
struct variant {
    enum task_system system;
    const struct task_setup *setup;
    struct task_expansion expansion;
    struct entry folder;
    struct str assignments; /* its environment, as shell code */
};

static bool is_new(struct reader *reader, struct str first, struct str second)
{
    struct str fact = digest_of(reader->arena, (struct str[]){first, second}, 2);
    if (!map_add(reader->arena, &reader->known, fact))
        return false;
    VEC_PUSH(reader->arena, &reader->facts, fact);
    return true;
}

static struct entries look_up(const struct reader *reader, struct entry folder, struct str path)
{
    struct match from = reader->file->match;
    if (!str_starts(path, S("$")))
        from.project = folder;
    return match_find(&from, path);
}

static struct entry working_folder(struct reader *reader, struct variant *variant)
{
    struct entry project = reader->file->match.project;
    struct str path = reader->provided.folder.len
                          ? reader->provided.folder
                          : task_text(&variant->expansion, variant->setup->cwd);
    is_new(reader, S("cwd"), path);
    struct entries found = path.len ? look_up(reader, project, path) : (struct entries){0};
    VEC_EACH (entry, found)
        if (entry->node->kind == NODE_FOLDER)
            return *entry;
    return project;
}

static void launch_variable(struct reader *reader, const struct variant *variant,
                            const struct doc_member *variable, struct str value)
{
    struct handoff loaded = {.position = variable->value->position};
    if (!is_new(reader, str_concat(reader->arena, variable->key, variant->folder.path), value))
        return;
    env_launch_variable(&reader->file->match, &loaded, variable->key, value);
    VEC_EACH (launch, loaded.launches) {
        launch->folder = variant->folder;
        VEC_PUSH(reader->arena, &reader->run.launches, *launch);
    }
}

static bool is_shell_name(struct str name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!char_is_word(name.ptr[i]))
            return false;
    return name.len && !char_is_digit(name.ptr[0]);
}

static struct str read_environment(struct reader *reader, struct variant *variant)
{
    struct buf assignments = {.arena = reader->arena};
    VEC_EACH (env, variant->setup->env) {
        VEC_EACH (variable, (*env)->members) {
            struct str value = task_text(&variant->expansion, variable->value);
            task_file_spend(reader->file, variable->key.len + sizeof(struct launch));
            launch_variable(reader, variant, variable, value);
            if (!is_shell_name(variable->key))
                continue;
            buf_format(&assignments, "%.*s=", STR_ARG(variable->key));
            buf_add(&assignments, launch_quote(reader->arena, value));
            buf_add(&assignments, S("; "));
        }
    }
    return buf_str(&assignments);
}

static void launch_line(struct reader *reader, const struct variant *variant, struct str line,
                        struct position position)
{
    if (!reader->run.line.len)
        reader->run.line = line;
    if (variant->system == SYSTEM_WINDOWS)
        line = task_line_from_windows(reader->arena, line);
    struct launch launch = {
        .language = LANGUAGE_SHELL,
        .file = reader->file->match.file,
        .position = position,
        .on_one_line = true,
        .code = str_concat(reader->arena, variant->assignments, line),
        .folder = variant->folder,
        .project = reader->file->match.project,
    };
    task_file_spend(reader->file, launch.code.len + sizeof launch);
    if (line.len && is_new(reader, launch.code, launch.folder.path))
        VEC_PUSH(reader->arena, &reader->run.launches, launch);
}

/* Whether a command with blanks is one program or a whole line depends on the task's type, its
 * arguments and the version of VS Code, so both readings count. */
static void launch_command(struct reader *reader, struct variant *variant)
{
    const struct task_setup *setup = variant->setup;
    struct str command = task_text(&variant->expansion, setup->command);
    struct str arguments = task_arguments(&variant->expansion, setup, reader->name);
    struct str line = str_concat(reader->arena, command, arguments);
    launch_line(reader, variant, line, setup->command->position);

    if (str_contains(command, S(" ")) && look_up(reader, variant->folder, command).count) {
        struct str program = launch_quote(reader->arena, command);
        launch_line(reader, variant, str_concat(reader->arena, program, arguments),
                    setup->command->position);
    }
    const struct doc *shell = setup->shell ? setup->shell : setup->shell_args;
    if (shell)
        launch_line(reader, variant, task_line_in_shell(&variant->expansion, setup, line),
                    shell->position);
}

static void launch_inputs(struct reader *reader, struct variant *variant)
{
    struct task_expansion *expansion = &variant->expansion;
    /* An input's command may use further inputs, which lengthens the list. */
    for (size_t i = 0; i < expansion->commands.count && task_file_spend(reader->file, 0); i++) {
        const struct doc *command = expansion->commands.items[i];
        if (is_new(reader, S("input"), doc_canonical(reader->arena, command)))
            launch_line(reader, variant, task_text(expansion, command), command->position);
        task_file_spend(reader->file, doc_text(command).len + doc_members(command).count);
    }
    VEC_EACH (name, expansion->tasks)
        if (task_file_spend(reader->file, name->len) && is_new(reader, S("task"), *name))
            VEC_PUSH(reader->arena, &reader->run.tasks, *name);
}

static void read_variant(struct reader *reader, struct variant *variant)
{
    variant->folder = working_folder(reader, variant);
    variant->assignments = read_environment(reader, variant);
    if (reader->provided.words.count) {
        struct str line = launch_command_line(reader->arena, reader->provided.words);
        launch_line(reader, variant, task_expand(&variant->expansion, line), reader->position);
    } else if (variant->setup->command) {
        launch_command(reader, variant);
    }
    launch_inputs(reader, variant);
}

static void read_system(struct reader *reader, const struct task_setup *setup,
                        enum task_system system)
{
    if (!reader->run.concealment)
        reader->run.concealment = setup->concealment;
    if (!setup->command && !reader->provided.words.count)
        return;
    for (size_t choice = 0, last = 0; choice <= last; choice++) {
        struct variant variant = {.system = system,
                                  .setup = setup,
                                  .expansion = {.file = reader->file, .choice = choice}};
        read_variant(reader, &variant);
        if (!task_file_spend(reader->file, 0))
            break;
        if (variant.expansion.last_choice > last)
            last = variant.expansion.last_choice;
    }
}

struct task_run task_run_read(struct task_file *file, const struct task_setup *defaults,
                              const struct doc *task)
{
    const struct doc *label = doc_get(task, "label");
    struct reader reader = {
        .file = file,
        .arena = file->arena,
        .name = doc_text(label ? label : doc_get(task, "taskName")),
        .provided = task_provided(file->match.scan, task),
        .position = task->position,
    };
    VEC_PUSH(file->arena, &reader.facts, doc_canonical(file->arena, task));
    bool only_groups = doc_get(task, "dependsOn") && !reader.provided.words.count;
    for (enum task_system system = SYSTEM_ANY; system < SYSTEM_COUNT; system++) {
        struct task_setup setup = task_setup_read(file->arena, task, system);
        if ((setup.command || !only_groups) && task_file_spend(file, 0))
            task_setup_inherit(&setup, file->arena, &defaults[system]);
        read_system(&reader, &setup, system);
    }
    reader.run.digest = digest_of(file->arena, reader.facts.items, reader.facts.count);
    return reader.run;
}
