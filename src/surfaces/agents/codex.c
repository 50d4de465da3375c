/* Codex's rule files, and a home folder that a project has moved into itself. */
#include "surfaces/agents/agents.h"

#include "surfaces/common/handler.h"
#include "surfaces/readers.h"

static const struct setting *pattern_of(const struct stanza *surface)
{
    VEC_EACH (setting, surface->settings)
        if (str_is(setting->key, "matches"))
            return setting;
    return NULL;
}

static void add_rule(const struct match *match, struct str rule, unsigned line)
{
    struct signatures *signatures = match->scan->signatures;
    if (signatures_match(signatures, "codex-rule-restricts", rule))
        return;
    struct handoff handoff = match_handoff(match, S("approvals-off"));
    handoff.position.line = line;
    handoff.key = S("prefix_rule");
    handoff.value = rule;
    if (!signatures_match(signatures, "codex-rule-any-command", rule)) {
        handoff.rule = S("approvals-widened");
        handoff.band = SEVERITY_MEDIUM;
    }
    match_add_handoff(match->scan, handoff);
}

void agents_codex_rules(const struct match *match)
{
    const struct setting *pattern = pattern_of(match->surface);
    struct str text;
    if (!pattern || !scan_read_config(&text, match->scan, match->file))
        return;
    unsigned line = 1;
    size_t counted = 0;
    size_t next = 0;
    for (struct str rule;
         signatures_search(&rule, match->scan->signatures, pattern, text, next) && rule.len;) {
        for (; text.ptr + counted < rule.ptr; counted++)
            line += text.ptr[counted] == '\n';
        next = counted + rule.len;
        add_rule(match, rule, line);
    }
}

/* There, Codex also obeys `notify`, which it ignores in a project's own settings. */
static void launch_user_settings(const struct match *settings, struct handoff *handoff)
{
    struct arena *arena = settings->scan->arena;
    struct match part = *settings;
    struct strs words = {0};
    part.value = doc_get(settings->value, "notify");
    doc_add_texts(&words, arena, part.value);
    match_launch_command(&part, handoff, launch_command_line(arena, words));

    struct doc_members servers = doc_members(doc_get(settings->value, "mcp_servers"));
    VEC_EACH (server, servers) {
        part.value = server->value;
        handler_launch(&part, handoff);
    }
}

void agents_codex_home(const struct match *match)
{
    struct scan *scan = match->scan;
    struct handoff handoff = match_handoff(match, S("agent-settings-moved"));
    if (!handoff.value.len ||
        signatures_match_key(scan->signatures, match->surface, "harmless", handoff.value))
        return;
    struct entries files =
        match_find(match, str_concat(scan->arena, handoff.value, S("/config.toml")));
    VEC_EACH (file, files) {
        if (!scan_first_visit(scan, file->node, "codex-home"))
            continue;
        struct match settings = *match;
        settings.file = *file;
        match_launch_file(match, &handoff, *file, LANGUAGE_OTHER);
        const struct parsed *parsed = scan_parse_config(scan, *file, reader_of_format(S("toml")));
        VEC_EACH (root, parsed->roots) {
            settings.value = *root;
            launch_user_settings(&settings, &handoff);
        }
    }
    match_add_handoff(scan, handoff);
}
