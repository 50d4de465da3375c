/* Commands such as git and gh, which bring an outsider's files or text into a job. */
#include "base/path.h"
#include "surfaces/ci/github/intrusion_script.h"

static bool fits(const struct ci_call *call, const char *key)
{
    return signatures_match_key(call->visit->scan->signatures, call->program.transfer, key,
                                call->arguments.text);
}

static bool names_fork(const struct ci_call *call)
{
    const struct ci_workspace *workspace = call->visit->workspace;
    for (size_t i = 1; i < call->command.count; i++) {
        struct ci_value word = call->command.words[i];
        struct str first = str_head(word.text, str_find_byte(word.text, '/'));
        bool is_fetched = str_is(word.text, "FETCH_HEAD") ||
                          (first.len && str_equal(first, workspace->fetched_name)) ||
                          (word.text.len && str_equal(word.text, workspace->fetched_name));
        /* Text that is only a message or a new branch's name selects nothing. */
        if (!(word.marks & CI_SELECTS_FORK))
            word.marks = 0;
        if (ci_workspace_selects_fork(call->visit, word) ||
            (workspace->has_fetched_fork && is_fetched))
            return true;
        i += signatures_listed(call->visit->scan->signatures, "ci-git-naming-options", word.text);
    }
    return false;
}

/* The name is that after the colon of a refspec, or that of a new remote. */
static void note_fetch(const struct ci_call *call)
{
    struct ci_workspace *workspace = call->visit->workspace;
    workspace->has_fetched_fork = true;
    for (size_t i = 2; i < call->command.count; i++) {
        struct str word = call->command.words[i].text;
        size_t colon = str_find_byte(word, ':');
        if (str_is(call->command.words[i - 1].text, "add"))
            workspace->fetched_name = str_copy(call->visit->arena, word);
        else if (colon != STR_NONE && str_at(word, colon + 1) != '/')
            workspace->fetched_name = str_copy(call->visit->arena, str_skip(word, colon + 1));
    }
}

/* A clone or a work tree goes to the first operand that is a plain path. */
static struct str new_folder(const struct ci_call *call)
{
    for (size_t i = 2; i < call->command.count; i++) {
        struct ci_value word = call->command.words[i];
        if (!word.marks && !ci_word_is_option(word) &&
            !ci_word_is_option(call->command.words[i - 1]) && !str_contains(word.text, S(":")) &&
            !str_has_word(S("add clone"), word.text))
            return word.text;
    }
    return S(".");
}

static void move_files(const struct ci_call *call)
{
    const struct ci_visit *visit = call->visit;
    struct str folder = ci_call_option(call, stanza_get(call->program.transfer, "folder")).text;
    bool after_outsider = str_is(visit->job->trigger->event, "workflow_run") ||
                          call->arguments.marks & (CI_UPSTREAM_RUN | CI_SELECTS_FORK);
    bool is_fork = names_fork(call);
    if (is_fork && fits(call, "fetches"))
        note_fetch(call);
    if (is_fork && fits(call, "clones"))
        ci_workspace_add_fork(visit, ci_call_path(call, new_folder(call)), false);
    else if (fits(call, "takes-fork") || (is_fork && fits(call, "checks-out")) ||
             (ci_is_outsider_text(call->command.input) && fits(call, "applies")))
        ci_workspace_add_fork(visit, ci_call_path(call, folder), false);
    if (after_outsider && fits(call, "downloads-archive"))
        visit->workspace->has_artifact_archive = true;
    if ((after_outsider && fits(call, "downloads")) ||
        (visit->workspace->has_artifact_archive && fits(call, "unpacks")))
        ci_workspace_add_artifact(visit, ci_call_path(call, folder));
}

/* An outsider's files stay theirs in a new place. */
static void pass_on(const struct ci_call *call, struct str source, struct str target)
{
    const struct ci_visit *visit = call->visit;
    const struct ci_delivery *origin = ci_workspace_origin(visit, ci_call_path(call, source));
    target = ci_call_path(call, target);
    if (!origin || origin->guard != CI_GUARD_NONE || ci_workspace_origin(visit, target))
        return;
    if (str_is(origin->rule, "ci-untrusted-checkout"))
        ci_workspace_add_fork(visit, target, false);
    else
        ci_workspace_add_artifact(visit, target);
}

/* One file that is put into a folder leaves the rest of that folder as it was. */
static struct str place_of_copy(struct arena *arena, struct str source, struct str target)
{
    struct str name = path_name(source);
    bool is_folder = str_is(target, ".") || str_ends(target, S("/"));
    return is_folder && !str_is(name, "*") ? path_join(arena, target, name) : target;
}

static void spread_files(const struct ci_call *call)
{
    bool copies = fits(call, "copies");
    if (!copies && !fits(call, "unpacks"))
        return;
    struct str folder = ci_call_option(call, stanza_get(call->program.transfer, "folder")).text;
    struct str last = call->command.words[call->command.count - 1].text;
    for (size_t i = 1; i < call->command.count; i++) {
        struct str source = call->command.words[i].text;
        if (ci_word_is_option(call->command.words[i]) || str_equal(source, copies ? last : folder))
            continue;
        pass_on(call, source, copies ? place_of_copy(call->visit->scratch, source, last) : folder);
    }
}

static struct ci_value answer_of(const struct ci_call *call)
{
    const struct ci_visit *visit = call->visit;
    bool has_fork = visit->workspace->has_fetched_fork;
    const struct ci_delivery *origin = ci_workspace_origin(visit, call->script->folder);
    if (origin)
        has_fork = origin->guard == CI_GUARD_NONE && str_is(origin->rule, "ci-untrusted-checkout");
    bool is_exposed =
        visit->job->trigger->by_outsider || str_is(visit->job->trigger->event, "schedule");
    if (is_exposed && fits(call, "prints-branch") && !fits(call, "prints-fork"))
        return ci_visit_value(visit, CI_OUTSIDER_TEXT | CI_SELECTS_FORK, S("headRefName"));
    if ((is_exposed && fits(call, "prints-text")) || (has_fork && fits(call, "prints-fork-text")))
        return ci_visit_value(visit, CI_OUTSIDER_TEXT, stanza_get(call->program.transfer, "reads"));
    if (fits(call, "prints-fork"))
        return ci_visit_value(visit, CI_SELECTS_FORK, stanza_get(call->program.transfer, "reads"));
    return (struct ci_value){0};
}

struct ci_value ci_call_transfer(const struct ci_call *call)
{
    move_files(call);
    spread_files(call);
    return answer_of(call);
}
