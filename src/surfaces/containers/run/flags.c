/* The flags of `docker run` and `docker build`, one to an element of a list. */
#include "surfaces/containers/run/container.h"

struct flag {
    struct str name, value;
    bool has_value;
};

/* "--name", "--name=value", "-x", "-xvalue" or "-x=value". Switches may come first: "-itx". */
static struct flag split_flag(struct arena *arena, struct str word)
{
    if (str_starts(word, S("--"))) {
        size_t length = str_span_until(word, "= ");
        return (struct flag){str_head(word, length), str_skip(word, length + 1), length < word.len};
    }
    if (!str_take(&word, S("-")))
        return (struct flag){0};
    word = str_skip(word, str_span(word, "ditPq"));
    struct flag flag = {str_concat(arena, S("-"), str_head(word, 1)), str_skip(word, 1),
                        word.len > 1};
    str_take(&flag.value, S("="));
    return flag;
}

/* A flag's name may come out of a variable's default too. */
static struct flag flag_at(const struct container *container, const struct match *at)
{
    struct str word = container_expand(container, at, doc_text(at->value));
    return split_flag(container->scan->arena, str_trim(word));
}

void container_read_flags(struct container *container, const struct match *list)
{
    struct scan *scan = container->scan;
    struct matches words = container_elements(list);
    for (size_t i = 0; i < words.count; i++) {
        const struct match *at = &words.items[i];
        struct flag flag = flag_at(container, at);
        const struct stanzas *as_switch =
            container_settings(scan, str_concat(scan->arena, S("switch:"), flag.name));
        const struct stanzas *as_flag =
            container_settings(scan, str_concat(scan->arena, S("flag:"), flag.name));
        if (as_flag && !flag.has_value && i + 1 < words.count)
            flag.value = doc_text(words.items[++i].value);
        if (as_flag)
            container_apply(container, as_flag, at, flag.value);
        else if (as_switch)
            container_apply(container, as_switch, at, flag.has_value ? flag.value : S("true"));
    }
}
