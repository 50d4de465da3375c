/* The files that a script reads and writes, above all those that the runner reads after it. */
#include "surfaces/ci/github/intrusion_script.h"

static bool is_read_by_runner(struct str file)
{
    return str_has_word(S("$GITHUB_OUTPUT $GITHUB_ENV $GITHUB_PATH"), file);
}

/* Adds marks to what has been written under a key, and gives all that it has. */
static struct ci_value accumulate(struct arena *arena, struct map *written, struct str key,
                                  struct ci_value value)
{
    struct ci_value *sum = MAP_ENSURE(arena, written, key, struct ci_value);
    ci_value_mix(sum, value);
    return *sum;
}

static void bind(struct ci_script *script, struct str file, struct str name, struct ci_value value)
{
    const struct ci_visit *visit = script->visit;
    bool is_output = str_is(file, "$GITHUB_OUTPUT");
    struct str note = is_output ? S("writes it to GITHUB_OUTPUT") : S("writes it to GITHUB_ENV");
    value = ci_value_through(visit->arena, value, ci_step_place(visit->step, note));
    if (!name.len || str_contains(name, S("$"))) {
        if (is_output)
            ci_value_mix(&visit->step->other_outputs, value);
        return;
    }
    value =
        accumulate(visit->scratch, &script->written, str_concat(visit->scratch, file, name), value);
    VEC_PUSH(visit->arena, is_output ? &visit->step->outputs : &visit->job->exported,
             (struct ci_binding){str_copy(visit->arena, name), value, visit->step->doc->position});
}

/* A line is NAME=VALUE, NAME<<DELIMITER, or one of those that follow the latter. */
static void write_line(struct ci_script *script, struct str file, struct str line,
                       struct ci_value value)
{
    size_t equals = str_find_byte(line, '=');
    size_t opener = str_find(line, S("<<"));
    if (script->open_name.len) {
        bind(script, file, script->open_name, value);
        if (str_equal(line, script->delimiter))
            script->open_name = S("");
    } else if (opener < equals) {
        script->open_name = str_head(line, opener);
        script->delimiter = str_skip(line, opener + 2);
        bind(script, file, script->open_name, value);
    } else {
        bind(script, file, equals == STR_NONE ? S("") : str_head(line, equals), value);
    }
}

static void write_other_file(const struct ci_script *script, struct str file,
                             struct ci_value content)
{
    const struct ci_visit *visit = script->visit;
    if (!content.marks || str_starts(file, S("/dev/")))
        return;
    struct str path = ci_workspace_path(visit, script->folder, file);
    accumulate(visit->arena, &visit->workspace->files, str_copy(visit->arena, path), content);
}

void ci_script_write(struct ci_script *script, struct str file, struct ci_value content)
{
    if (!is_read_by_runner(file)) {
        write_other_file(script, file, content);
        return;
    }
    if (!str_is(file, "$GITHUB_OUTPUT"))
        ci_visit_obey(script->visit, S("ci-environment-injection"), content);
    if (str_is(file, "$GITHUB_PATH"))
        return;
    struct str rest = content.text;
    bool is_one_line = !str_contains(rest, S("\n"));
    for (struct str line; str_next_line(&line, &rest);) {
        bool is_literal = !is_one_line && !str_contains(line, S("$"));
        write_line(script, file, str_trim(line), is_literal ? (struct ci_value){0} : content);
    }
}

struct ci_value ci_script_read(const struct ci_script *script, struct str file)
{
    const struct ci_visit *visit = script->visit;
    struct ci_value content = {0};
    if (visit->workspace->files.count || visit->workspace->deliveries.count) {
        struct str path = ci_workspace_path(visit, script->folder, file);
        const struct ci_value *written = map_get(&visit->workspace->files, path);
        const struct ci_delivery *origin = ci_workspace_origin(visit, path);
        if (written)
            content = *written;
        else if (origin && origin->guard == CI_GUARD_NONE && !visit->workspace->is_taken_over)
            content =
                ci_visit_value(visit, CI_OUTSIDER_TEXT, S("a file that an outsider supplies"));
    }
    content.text = S("$");
    return content;
}
