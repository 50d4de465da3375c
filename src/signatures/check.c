/* Checking a stanza against the keys that its kind declares. */
#include "base/buf.h"
#include "signatures/store.h"

struct check {
    struct signatures *signatures;
    const struct stanza *stanza;
    struct stanzas declarations;
    struct str *error;
};

static bool fail(const struct check *check, unsigned line, struct str mistake)
{
    *check->error = str_format(check->signatures->arena, "%.*s:%u: %.*s",
                               STR_ARG(check->stanza->file), line, STR_ARG(mistake));
    return false;
}

/* Such as "text required repeated"; empty for a key that the kind does not have. */
static struct str declaration_of(const struct check *check, struct str key)
{
    if (str_is(key, "source"))
        return S("text repeated");
    VEC_EACH (kind, check->declarations)
        VEC_EACH (declared, (*kind)->settings)
            if (str_equal(declared->key, key))
                return declared->value;
    return S("");
}

static struct str choice_mistake(struct arena *arena, struct str choices, struct str value)
{
    for (struct str choice, rest = choices; str_next_field(&choice, &rest, '|');)
        if (str_equal(choice, value))
            return S("");
    return str_format(arena, "expected one of %.*s", STR_ARG(choices));
}

static struct str reference_mistake(struct signatures *signatures, struct str kind,
                                    struct str names)
{
    for (struct str name; str_next_word(&name, &names);)
        if (!signatures_named(signatures, kind, name).count)
            return str_format(signatures->arena, "there is no [%.*s %.*s]", STR_ARG(kind),
                              STR_ARG(name));
    return S("");
}

static struct str value_mistake(struct signatures *signatures, struct str type,
                                const struct setting *setting)
{
    uint64_t number = 0;
    if (!setting->value.len)
        return str_is(type, "optional-text") ? S("") : S("the value is empty");
    if (str_is(type, "text") || str_is(type, "optional-text"))
        return S("");
    if (str_is(type, "number"))
        return str_to_number(&number, setting->value) ? S("") : S("expected a number");
    if (str_is(type, "pattern"))
        return regex_mistake(&signatures->regexes, setting->value);
    if (str_take(&type, S("@")))
        return reference_mistake(signatures, type, setting->value);
    if (str_is(type, "trigger"))
        type = S("open|trust|activity|prompt|build|request|ci|container|inert");
    if (str_is(type, "severity"))
        type = S("info|low|medium|high|critical");
    return choice_mistake(signatures->arena, type, setting->value);
}

static const struct setting *first_setting(const struct stanza *stanza, struct str key)
{
    VEC_EACH (setting, stanza->settings)
        if (str_equal(setting->key, key))
            return setting;
    return NULL;
}

static struct str setting_mistake(const struct check *check, const struct setting *setting)
{
    struct str traits = declaration_of(check, setting->key);
    struct str type;
    if (!str_next_word(&type, &traits))
        return str_format(check->signatures->arena, "a %.*s has no such key",
                          STR_ARG(check->stanza->kind));
    if (first_setting(check->stanza, setting->key) != setting &&
        !str_has_word(traits, S("repeated")))
        return S("may stand only once");
    return value_mistake(check->signatures, type, setting);
}

static bool check_settings(const struct check *check)
{
    VEC_EACH (setting, check->stanza->settings) {
        struct str mistake = setting_mistake(check, setting);
        if (mistake.len)
            return fail(check, setting->line,
                        str_format(check->signatures->arena, "%.*s: %.*s", STR_ARG(setting->key),
                                   STR_ARG(mistake)));
    }
    return true;
}

static bool check_required(const struct check *check)
{
    VEC_EACH (kind, check->declarations)
        VEC_EACH (declared, (*kind)->settings)
            if (str_has_word(declared->value, S("required")) &&
                !first_setting(check->stanza, declared->key))
                return fail(check, check->stanza->line,
                            str_format(check->signatures->arena, "the stanza needs `%.*s`",
                                       STR_ARG(declared->key)));
    return true;
}

/* A second rule, tool or signal of one name would never be looked up. */
static bool check_unique(const struct check *check)
{
    const struct stanza *stanza = check->stanza;
    const struct stanza *first =
        signatures_named(check->signatures, stanza->kind, stanza->name).items[0];
    if (first == stanza || !str_has_word(S("rule tool signal"), stanza->kind))
        return true;
    return fail(check, stanza->line,
                str_format(check->signatures->arena, "the name is taken by %.*s:%u",
                           STR_ARG(first->file), first->line));
}

bool signatures_check_stanza(struct str *error, struct signatures *signatures,
                             const struct stanza *stanza)
{
    struct check check = {signatures, stanza, signatures_named(signatures, S("kind"), stanza->kind),
                          error};
    if (str_is(stanza->kind, "kind"))
        return true;
    if (!check.declarations.count)
        return fail(&check, stanza->line,
                    str_format(signatures->arena, "no kind of stanza is called `%.*s`",
                               STR_ARG(stanza->kind)));
    return check_unique(&check) && check_settings(&check) && check_required(&check);
}
