/* The files of a git directory that act like settings without being config. */
#include "base/path.h"
#include "parse/git_config.h"
#include "surfaces/git/place.h"
#include "surfaces/git/settings.h"

/* Whether a line sets something; if so, it is cut down to the value. */
typedef bool line_reader(struct str *line);

struct state {
    struct git_survey *survey;
    struct git_repository *repository;
};

static bool whole_line(struct str *line)
{
    return line->len > 0;
}

static bool url_line(struct str *line)
{
    return str_take(line, S("URL:"));
}

static bool exec_line(struct str *line)
{
    struct str command;
    return str_next_word(&command, line) && (str_is(command, "exec") || str_is(command, "x"));
}

static const struct git_source *new_source(const struct state *state, struct entry file)
{
    struct git_source *source = ARENA_NEW(state->survey->scan->arena, struct git_source);
    source->file = file;
    return source;
}

static void read_lines(const struct state *state, struct entry file, struct str key,
                       line_reader *read_line)
{
    struct scan *scan = state->survey->scan;
    struct str rest;
    if (!scan_read_config(&rest, scan, file))
        return;

    struct git_setting setting = {new_source(state, file), FILE_START, key, {0}};
    struct str line;
    for (; str_next_line(&line, &rest) && git_survey_step_over(state->survey, line);
         setting.position.line++) {
        if (!read_line(&line))
            continue;
        setting.value = str_trim(line);
        VEC_PUSH(scan->arena, &state->repository->settings, setting);
    }
}

static void read_named(const struct state *state, struct str name, struct str key,
                       line_reader *read_line)
{
    struct entries files = git_files(state->survey, state->repository->git_dir, name);
    VEC_EACH (file, files)
        read_lines(state, *file, key, read_line);
}

/* Each file in the folder defines the remote of its name. */
static void read_remotes(const struct state *state, struct entry common_dir, struct str name,
                         line_reader *read_line)
{
    struct scan *scan = state->survey->scan;
    struct entries folders = git_folders(state->survey, common_dir, name);
    VEC_EACH (folder, folders) {
        struct entries files = tree_glob(scan->tree, *folder, S("*"));
        VEC_EACH (file, files) {
            if (!git_survey_step(state->survey) || file->node->kind == NODE_FOLDER)
                continue;
            struct str key =
                str_format(scan->arena, "remote.%.*s.url", STR_ARG(path_name(file->path)));
            read_lines(state, *file, key, read_line);
        }
    }
}

/* An unfinished cherry-pick or revert keeps its options in the syntax of a config. */
static void read_sequencer_options(const struct state *state, struct entry file)
{
    struct scan *scan = state->survey->scan;
    const struct git_source *source = new_source(state, file);
    const struct parsed *parsed = scan_parse_config(scan, file, git_config_parse_text);
    VEC_EACH (root, parsed->roots) {
        VEC_EACH (member, (*root)->members) {
            if (!git_survey_step_over(state->survey, member->value->text))
                return;
            struct git_setting setting = {source, member->position, S("sequencer.strategy"),
                                          member->value->text};
            if (str_is(member->key, "options.strategy"))
                VEC_PUSH(scan->arena, &state->repository->settings, setting);
        }
    }
}

void git_read_state(struct git_survey *survey, struct git_repository *repository)
{
    struct state state = {survey, repository};
    VEC_EACH (folder, repository->common_dirs) {
        read_remotes(&state, *folder, S("remotes"), url_line);
        read_remotes(&state, *folder, S("branches"), whole_line);
    }
    read_named(&state, S("rebase-merge/git-rebase-todo"), S("rebase-merge.exec"), exec_line);
    read_named(&state, S("rebase-merge/strategy"), S("rebase-merge.strategy"), whole_line);

    struct entries options = git_files(survey, repository->git_dir, S("sequencer/opts"));
    VEC_EACH (file, options)
        read_sequencer_options(&state, *file);
}
