/* Asking lists and patterns about the sender's text. */
#include "base/glob.h"
#include "signatures/store.h"

/* No item of a list is longer: it has to fit on a line. */
enum {
    LONGEST_ITEM = 200
};

struct word_list {
    struct map literal; /* in lower case */
    struct strs wild;
};

/* Each `match` of the stanzas that share a name. */
struct pattern {
    VEC_OF(struct regex *);
};

static const struct word_list *list_named(struct signatures *signatures, const char *name)
{
    struct arena *arena = signatures->arena;
    struct word_list *list = map_get(&signatures->lists, str_from(name));
    if (list)
        return list;

    list = ARENA_NEW(arena, struct word_list);
    struct stanzas stanzas = signatures_require_all(signatures, "list", str_from(name));
    VEC_EACH (stanza, stanzas) {
        struct strs items = stanza_words(arena, *stanza, "items");
        VEC_EACH (item, items) {
            if (glob_has_wildcard(*item))
                VEC_PUSH(arena, &list->wild, *item);
            else
                map_add(arena, &list->literal, str_lower(arena, *item));
        }
    }
    map_put(arena, &signatures->lists, stanzas.items[0]->name, list);
    return list;
}

static bool holds_literally(const struct word_list *list, struct str word)
{
    char lower[LONGEST_ITEM];
    if (word.len > sizeof lower)
        return false;
    for (size_t i = 0; i < word.len; i++)
        lower[i] = char_lower(word.ptr[i]);
    return map_get(&list->literal, (struct str){lower, word.len});
}

bool signatures_listed(struct signatures *signatures, const char *list, struct str word)
{
    const struct word_list *words = list_named(signatures, list);
    VEC_EACH (pattern, words->wild)
        if (glob_match(*pattern, word))
            return true;
    return holds_literally(words, word);
}

static const struct pattern *pattern_named(struct signatures *signatures, struct str name)
{
    struct arena *arena = signatures->arena;
    struct pattern *pattern = map_get(&signatures->patterns, name);
    if (pattern)
        return pattern;

    pattern = ARENA_NEW(arena, struct pattern);
    struct stanzas stanzas = signatures_require_all(signatures, "pattern", name);
    VEC_EACH (stanza, stanzas)
        VEC_EACH (setting, (*stanza)->settings)
            if (str_is(setting->key, "match"))
                VEC_PUSH(arena, pattern, regex_of(&signatures->regexes, setting->value));
    map_put(arena, &signatures->patterns, stanzas.items[0]->name, pattern);
    return pattern;
}

bool signatures_match(struct signatures *signatures, const char *pattern, struct str text)
{
    const struct pattern *regexes = pattern_named(signatures, str_from(pattern));
    struct str found;
    VEC_EACH (regex, *regexes)
        if (regex_search(&found, &signatures->regexes, *regex, text, 0))
            return true;
    return false;
}

bool signatures_match_key(struct signatures *signatures, const struct stanza *stanza,
                          const char *key, struct str text)
{
    struct str wanted = str_from(key);
    struct str found;
    VEC_EACH (setting, stanza->settings)
        if (str_equal(setting->key, wanted) &&
            signatures_search(&found, signatures, setting, text, 0))
            return true;
    return false;
}

bool signatures_search(struct str *found, struct signatures *signatures,
                       const struct setting *pattern, struct str text, size_t start)
{
    struct regexes *regexes = &signatures->regexes;
    return regex_search(found, regexes, regex_of(regexes, pattern->value), text, start);
}

struct setting signatures_keep_filter(struct signatures *signatures, struct str source)
{
    struct setting *filter = map_get(&signatures->filters, source);
    if (!filter) {
        source = str_copy(signatures->arena, source);
        filter = MAP_ENSURE(signatures->arena, &signatures->filters, source, struct setting);
        filter->value = regex_mistake(&signatures->regexes, source).len ? S("^") : source;
    }
    return *filter;
}

bool signatures_gave_up(struct signatures *signatures)
{
    bool gave_up = signatures->regexes.gave_up;
    signatures->regexes.gave_up = false;
    return gave_up;
}
