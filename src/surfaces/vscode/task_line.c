#include "surfaces/vscode/task_line.h"

struct str task_text(struct task_expansion *expansion, const struct doc *value)
{
    struct task_file *file = expansion->file;
    task_file_spend(file, doc_members(value).count);
    if (doc_is(value, DOC_MAP))
        value = doc_get(value, "value");
    struct str text = doc_text(value);
    if (doc_is(value, DOC_LIST)) {
        struct strs parts = {0};
        doc_add_texts(&parts, file->arena, value);
        text = strs_join(file->arena, parts, S(" "));
    }
    task_file_spend(file, text.len + (doc_members(value).count + 1) * sizeof text);
    return task_expand(expansion, text);
}

static bool has_bare_space(struct str word)
{
    char quote = '\0';
    if (word.len >= 2 && char_in(word.ptr[0], "\"'") && word.ptr[0] == word.ptr[word.len - 1])
        return false;
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        if (quote && c == quote)
            quote = '\0';
        else if (!quote && c == '\\')
            i++;
        else if (!quote && char_in(c, "\"'"))
            quote = c;
        else if (!quote && c == ' ')
            return true;
    }
    return false;
}

static void add_between(struct buf *line, char quote, struct str word)
{
    buf_add_byte(line, quote);
    buf_add(line, word);
    buf_add_byte(line, quote);
}

static void add_escaped(struct buf *line, struct str word)
{
    for (size_t i = 0; i < word.len; i++) {
        if (char_in(word.ptr[i], " \"'"))
            buf_add_byte(line, '\\');
        buf_add_byte(line, word.ptr[i]);
    }
}

/* VS Code quotes only a word with a space in it, and escapes nothing between the quotes. So an
 * argument "|" is a pipe, and a quote inside an argument ends the quoting. */
static void add_shell_word(struct buf *line, struct str word, const struct doc *argument)
{
    struct str quoting = doc_text(doc_get(argument, "quoting"));
    if (str_is_nocase(quoting, "escape"))
        add_escaped(line, word);
    else if (str_is_nocase(quoting, "weak"))
        add_between(line, '"', word);
    else if (!doc_is(argument, DOC_MAP) && !has_bare_space(word))
        buf_add(line, word);
    else if (str_contains(word, S("'")))
        add_between(line, '\'', word);
    else
        buf_add(line, launch_quote(line->arena, word));
}

static void add_word(struct buf *line, const struct task_setup *setup, struct str word,
                     const struct doc *argument)
{
    buf_add_byte(line, ' ');
    if (setup->legacy_shell || (setup->type && !str_is(doc_text(setup->type), "process")))
        add_shell_word(line, word, argument);
    else
        buf_add(line, launch_quote(line->arena, word));
}

static void add_words(struct buf *line, struct task_expansion *expansion,
                      const struct task_setup *setup, const struct doc *args)
{
    VEC_EACH (argument, doc_members(args))
        add_word(line, setup, task_text(expansion, argument->value), argument->value);
}

struct str task_arguments(struct task_expansion *expansion, const struct task_setup *setup,
                          struct str task_name)
{
    struct buf line = {.arena = expansion->file->arena};
    add_words(&line, expansion, setup, setup->default_args);
    if (setup->passes_name && task_name.len) {
        struct str selector = task_text(expansion, setup->selector);
        struct str name = task_expand(expansion, task_name);
        add_word(&line, setup, str_concat(line.arena, selector, name), NULL);
    }
    add_words(&line, expansion, setup, setup->args);
    return buf_str(&line);
}

struct str task_line_in_shell(struct task_expansion *expansion, const struct task_setup *setup,
                              struct str line)
{
    struct arena *arena = expansion->file->arena;
    struct strs words = {0};
    /* Arguments alone go to the user's own shell. */
    VEC_PUSH(arena, &words, setup->shell ? task_text(expansion, setup->shell) : S("sh"));
    VEC_EACH (argument, doc_members(setup->shell_args))
        VEC_PUSH(arena, &words, task_text(expansion, argument->value));
    if (!setup->shell || words.count == 1)
        VEC_PUSH(arena, &words, S("-c"));
    VEC_PUSH(arena, &words, line);
    return launch_command_line(arena, words);
}

struct str task_line_from_windows(struct arena *arena, struct str line)
{
    if (!str_contains(line, S("\\")))
        return line;
    struct buf turned = {.arena = arena};
    for (size_t i = 0; i < line.len; i++) {
        char next = str_at(line, i + 1);
        bool separates = line.ptr[i] == '\\' && (char_is_word(next) || char_in(next, ".\\"));
        buf_add(&turned, separates ? S("/") : str_slice(line, i, i + 1));
    }
    return buf_str(&turned);
}
