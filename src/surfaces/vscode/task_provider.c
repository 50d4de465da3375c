#include "surfaces/vscode/task_provider.h"

static const struct stanza *find_provider(struct scan *scan, const struct doc *task)
{
    struct str type = doc_text(doc_get(task, "type"));
    VEC_EACH (provider, signatures_of_kind(scan->signatures, "task-provider")) {
        if (!str_equal(stanza_get(*provider, "type"), type))
            continue;
        struct str only = stanza_get(*provider, "only");
        struct str subject = doc_text(doc_get_str(task, stanza_get(*provider, "subject")));
        if (!only.len || str_equal(only, subject))
            return *provider;
    }
    return NULL;
}

struct provided_task task_provided(struct scan *scan, const struct doc *task)
{
    const struct stanza *provider = find_provider(scan, task);
    if (!provider)
        return (struct provided_task){0};

    struct provided_task provided = {.subject_key = stanza_get(provider, "subject")};
    struct strs pattern = stanza_words(scan->arena, provider, "runs");
    VEC_EACH (word, pattern) {
        struct str key = *word;
        if (str_take(&key, S("$")))
            doc_add_texts(&provided.words, scan->arena, doc_get_str(task, key));
        else
            VEC_PUSH(scan->arena, &provided.words, *word);
    }

    struct str folder_key = stanza_get(provider, "folder");
    struct str folder = folder_key.len ? doc_text(doc_get_str(task, folder_key)) : S("");
    provided.folder = str_head(folder, folder.len - str_ends(folder, S("/")));
    provided.name =
        str_format(scan->arena, "%.*s: %.*s%s%.*s", STR_ARG(stanza_get(provider, "type")),
                   STR_ARG(doc_text(doc_get_str(task, provided.subject_key))),
                   provided.folder.len ? " - " : "", STR_ARG(provided.folder));
    return provided;
}

static void add_string(struct arena *arena, struct doc *task, struct str key, struct str text)
{
    const struct doc *value = doc_new(arena, DOC_STRING, task->position, text);
    doc_add(arena, task, (struct doc_member){key, task->position, value});
}

const struct doc *task_provided_as(struct scan *scan, struct str name, struct position position)
{
    VEC_EACH (provider, signatures_of_kind(scan->signatures, "task-provider")) {
        struct str type = stanza_get(*provider, "type");
        struct str rest = name;
        if (!str_take(&rest, type) || !str_take(&rest, S(": ")))
            continue;
        struct str folder_key = stanza_get(*provider, "folder");
        size_t dash = folder_key.len ? str_find(rest, S(" - ")) : STR_NONE;
        struct doc *task = doc_new(scan->arena, DOC_MAP, position, S(""));
        add_string(scan->arena, task, S("type"), type);
        add_string(scan->arena, task, stanza_get(*provider, "subject"), str_head(rest, dash));
        if (dash != STR_NONE)
            add_string(scan->arena, task, folder_key, str_skip(rest, dash + 3));
        return task;
    }
    return NULL;
}
