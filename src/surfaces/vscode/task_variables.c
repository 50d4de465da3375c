#include "surfaces/vscode/task_variables.h"

#include "base/limits.h"

static void expand(struct buf *out, struct task_expansion *expansion, struct str text,
                   size_t depth);

static const struct doc *find_input(struct task_file *file, struct str id)
{
    const struct doc *last = NULL;
    VEC_EACH (input, doc_members(file->inputs)) {
        if (!task_file_spend(file, 1))
            break;
        if (str_equal(doc_text(task_file_get(file, input->value, S("id"))), id))
            last = input->value;
    }
    return last;
}

/* An input of type `command` calls any command of the editor, and some of those run code. */
static void note_editor_command(struct task_expansion *expansion, const struct doc *input)
{
    struct task_file *file = expansion->file;
    struct signatures *signatures = file->match.scan->signatures;
    const struct doc *args = task_file_get(file, input, S("args"));
    struct str command = doc_text(task_file_get(file, input, S("command")));
    if (!task_file_spend(file, command.len + doc_members(args).count * sizeof(struct doc)))
        return;
    if (signatures_listed(signatures, "task-starting-commands", command)) {
        doc_add_texts(&expansion->tasks, file->arena, args);
        doc_add_texts(&expansion->tasks, file->arena, doc_get(args, "task"));
        return;
    }
    VEC_EACH (argument, doc_members(args))
        if (signatures_listed(signatures, "task-input-code-keys", argument->key))
            VEC_PUSH(file->arena, &expansion->commands, argument->value);
}

static const struct doc *answer(struct task_expansion *expansion, struct str id)
{
    struct task_file *file = expansion->file;
    const struct doc *input = find_input(file, id);
    note_editor_command(expansion, input);

    struct doc_members options = doc_members(task_file_get(file, input, S("options")));
    const struct doc *value = task_file_get(file, input, S("default"));
    if (options.count > expansion->last_choice)
        expansion->last_choice = options.count;
    if (expansion->choice > 0 && expansion->choice <= options.count)
        value = options.items[expansion->choice - 1].value;
    else if (!value && options.count)
        value = options.items[0].value;
    return doc_is(value, DOC_MAP) ? task_file_get(file, value, S("value")) : value;
}

static bool add_fixed_meaning(struct buf *out, struct task_file *file, struct str name)
{
    VEC_EACH (variable, signatures_of_kind(file->match.scan->signatures, "task-variable")) {
        if (str_has_word(stanza_get(*variable, "names"), name)) {
            buf_add(out, stanza_get(*variable, "means"));
            return true;
        }
    }
    return false;
}

/* False, with nothing added, if the value is unknown. */
static bool add_variable(struct buf *out, struct task_expansion *expansion, struct str name,
                         size_t depth)
{
    struct task_file *file = expansion->file;
    struct str argument = name;
    if (str_take(&argument, S("env:"))) {
        buf_format(out, "${%.*s}", STR_ARG(argument));
        return true;
    }
    if (str_take(&argument, S("workspaceFolder:"))) {
        buf_add(out, S("${workspaceFolder}"));
        buf_add(out, task_file_way_to_folder(file, argument));
        return true;
    }
    const struct doc *value = NULL;
    if (str_take(&argument, S("config:")))
        value = task_file_setting(file, argument);
    else if (str_take(&argument, S("input:")))
        value = answer(expansion, argument);
    if (!value || !doc_is_scalar(value) || depth == LIMIT_NESTING ||
        !task_file_spend(file, value->text.len))
        return add_fixed_meaning(out, file, name);
    expand(out, expansion, value->text, depth + 1);
    return true;
}

static void expand(struct buf *out, struct task_expansion *expansion, struct str text, size_t depth)
{
    for (size_t close; (close = str_find_byte(text, '}')) != STR_NONE;) {
        struct str piece = str_head(text, close + 1);
        size_t open = str_find_last_byte(piece, '{');
        text = str_skip(text, close + 1);
        if (open == STR_NONE || open == 0 || piece.ptr[open - 1] != '$') {
            buf_add(out, piece);
            continue;
        }
        buf_add(out, str_head(piece, open - 1));
        if (!add_variable(out, expansion, str_slice(piece, open + 1, close), depth))
            buf_add(out, str_skip(piece, open - 1));
    }
    buf_add(out, text);
}

struct str task_expand(struct task_expansion *expansion, struct str text)
{
    if (!str_contains(text, S("${")))
        return text;
    struct buf out = {.arena = expansion->file->arena};
    expand(&out, expansion, text, 0);
    return buf_str(&out);
}
