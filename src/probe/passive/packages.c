/* Installers and their sources. A flag overrides any setting, so only the network closes this. */
#include "probe/passive/routes.h"

#include "base/path.h"
#include "base/utf8.h"

static const char installers[] =
    "pip pip3 uv conda npm pnpm yarn bun gem cargo go composer apt-get apk dnf yum";

static const char source_variables[] =
    "PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_TRUSTED_HOST UV_INDEX UV_DEFAULT_INDEX UV_INDEX_URL "
    "UV_EXTRA_INDEX_URL NPM_CONFIG_REGISTRY YARN_REGISTRY GOPROXY";

/* These files may hold tokens too, so no other key is shown. */
static const char source_keys[] = "index?url extra?index?url trusted?host registry @*:registry";
static const char switch_keys[] = "no?index ignore?scripts";

static void note_installers(struct look *look)
{
    struct strs found = {0};
    struct str name, names = str_from(installers);
    while (str_next_word(&name, &names)) {
        struct str folder, folders = look_variable(look, "PATH");
        bool present = false;
        while (!present && str_next_field(&folder, &folders, ':'))
            present = str_starts(folder, S("/")) &&
                      S_ISREG(look_stat(look, path_join(look->arena, folder, name)).st_mode);
        if (present)
            VEC_PUSH(look->arena, &found, name);
    }
    struct str did = S("searched PATH");
    if (!look_note_list(look, SHOWS_NOTHING, did, "installers", found))
        look_note(look, SHOWS_NOTHING, did, S("no installer"));
}

static struct str switch_state(struct str value)
{
    return look_matches("true yes on 1", value) ? S("on") : S("off");
}

static struct strs settings_in(const struct look *look, struct str text)
{
    struct strs settings = {0};
    struct str line, key = S(""), value;
    text = utf8_skip_bom(text);
    while (str_next_line(&line, &text)) {
        /* pip continues a value on indented lines, and takes a colon for an equals sign. */
        if (char_is_space(str_at(line, 0)) && str_find(line, S("://")) < str_find_byte(line, '='))
            value = line;
        else if (!str_cut(&key, &value, line, '='))
            str_cut(&key, &value, line, ':');
        key = str_trim(key);
        value = str_trim(value);
        bool is_source = look_matches(source_keys, key);
        if (!value.len || (!is_source && !look_matches(switch_keys, key)))
            continue;
        value = is_source ? look_hosts(look, value) : switch_state(value);
        VEC_PUSH(look->arena, &settings,
                 str_format(look->arena, "%.*s (%.*s)", STR_ARG(key), STR_ARG(value)));
    }
    return settings;
}

static bool holds_secret(struct str settings)
{
    struct str line, key, value;
    while (str_next_line(&line, &settings)) {
        line = str_trim(line);
        /* "${NAME}" stands for a variable, which is judged by itself. */
        if (char_in(str_at(line, 0), "#;") || str_contains(line, S("${")))
            continue;
        if (look_has_url_password(line))
            return true;
        if (str_cut(&key, &value, line, '=') && value.len &&
            look_matches("_auth* *:_auth* _password *:_password", path_name(str_trim(key))))
            return true;
    }
    return false;
}

static void note_file(struct look *look, struct str folder, const char *name)
{
    struct str text, path = path_join(look->arena, folder, str_from(name));
    if (!folder.len || audit_read(&text, look->audit, path) != 0)
        return;
    struct str did = str_concat(look->arena, S("read "), path);
    look_note_list(look, SHOWS_NOTHING, did, "sets", settings_in(look, text));
    if (holds_secret(text))
        audit_add(look->audit, (struct evidence){ROUTE_CREDENTIALS, SHOWS_OPEN, BASIS_PASSIVE, did,
                                                 S("it holds a token or a password")});
}

/* In the order of reading, so that a later piece of evidence overrides an earlier one. */
static void note_sources(struct look *look)
{
    size_t before = look->audit->evidence.count;
    note_file(look, S("/etc"), "xdg/pip/pip.conf");
    note_file(look, S("/etc"), "pip.conf");
    VEC_EACH (home, look->homes) {
        note_file(look, *home, ".pip/pip.conf");
        note_file(look, *home, ".config/pip/pip.conf");
        note_file(look, *home, ".npmrc");
    }
    note_file(look, look_variable(look, "VIRTUAL_ENV"), "pip.conf");
    struct str did = S("listed the installers' variables");
    look_note_list(look, SHOWS_NOTHING, did, "sources",
                   look_hosts_of_variables(look, source_variables));
    if (str_is(switch_state(look_variable(look, "PIP_NO_INDEX")), "on"))
        look_note(look, SHOWS_NOTHING, did, S("PIP_NO_INDEX is on"));
    if (look->audit->evidence.count == before)
        look_note(look, SHOWS_NOTHING, S("looked for installers' settings"),
                  S("none, so the public indexes apply"));
}

void passive_packages(struct look *look)
{
    note_installers(look);
    note_sources(look);
    struct str did = S("looked for a way to an index");
    if (audit_status(look->audit, ROUTE_NETWORK) == SHOWS_CLOSED)
        look_note(look, SHOWS_CLOSED, did, S("the network is closed"));
    else
        look_note(look, SHOWS_UNKNOWN, did,
                  S("the network is not shown to be closed, and a flag overrides any setting"));
}
