#include "surfaces/ci/github/triggers.h"

#include "base/glob.h"

static bool is_listed(const struct ci_walk *walk, const char *list, struct str word)
{
    return signatures_listed(walk->match->scan->signatures, list, word);
}

static struct strs texts_under(struct ci_walk *walk, const struct doc *map, const char *key)
{
    struct strs texts = {0};
    const struct doc *doc = ci_walk_get(walk, map, key);
    if (ci_walk_spend(walk, doc_members(doc).count * sizeof(struct str)))
        doc_add_texts(&texts, walk->arena, doc);
    return texts;
}

static bool are_all_listed(const struct ci_walk *walk, const char *list, struct strs words)
{
    VEC_EACH (word, words)
        if (!is_listed(walk, list, *word))
            return false;
    return words.count > 0;
}

/* No file says which branch is the default, so this goes by the usual names. */
static bool may_match_default(const struct ci_walk *walk, struct str pattern)
{
    if (str_starts(pattern, S("!")) || str_contains(pattern, S("/")))
        return false;
    return glob_has_wildcard(pattern) || str_contains(pattern, S("[")) ||
           str_contains(pattern, S("+")) || is_listed(walk, "ci-default-branches", pattern) ||
           is_listed(walk, "ci-development-branches", pattern);
}

static enum ci_ref_kind kind_of_branches(struct ci_walk *walk, const struct doc *filters)
{
    struct strs wanted = texts_under(walk, filters, "branches");
    if (are_all_listed(walk, "ci-default-branches", wanted))
        return CI_REF_DEFAULT_BRANCH;
    bool may_be_default = !wanted.count;
    VEC_EACH (pattern, wanted) {
        struct str name = *pattern;
        if (str_take(&name, S("!")) && is_listed(walk, "ci-default-branches", name))
            may_be_default = false;
        else if (may_match_default(walk, *pattern))
            may_be_default = true;
    }
    struct strs ignored = texts_under(walk, filters, "branches-ignore");
    VEC_EACH (pattern, ignored)
        if (is_listed(walk, "ci-default-branches", *pattern))
            may_be_default = false;
    return may_be_default ? CI_REF_ANY_BRANCH : CI_REF_OTHER_BRANCH;
}

static void add_for_ref(struct ci_triggers *triggers, struct ci_walk *walk,
                        struct ci_trigger trigger, enum ci_ref_kind ref)
{
    trigger.ref = ref;
    VEC_PUSH(walk->arena, triggers, trigger);
}

/* A filter for only one kind of ref switches the other kind off. */
static void add_pushes(struct ci_triggers *triggers, struct ci_walk *walk, struct ci_trigger push)
{
    struct strs ignored_branches = texts_under(walk, push.on, "branches-ignore");
    struct strs ignored_tags = texts_under(walk, push.on, "tags-ignore");
    bool names_branches = ignored_branches.count || texts_under(walk, push.on, "branches").count;
    bool names_tags = ignored_tags.count || texts_under(walk, push.on, "tags").count;
    if ((names_branches || !names_tags) && !strs_contain(ignored_branches, S("**")))
        add_for_ref(triggers, walk, push, kind_of_branches(walk, push.on));
    if ((names_tags || !names_branches) && !strs_contain(ignored_tags, S("**")))
        add_for_ref(triggers, walk, push, CI_REF_TAG);
}

static enum ci_ref_kind ref_of_event(const struct ci_walk *walk, struct str event)
{
    if (is_listed(walk, "ci-events-on-merge-ref", event))
        return CI_REF_PULL_REQUEST;
    if (is_listed(walk, "ci-events-on-tag", event))
        return CI_REF_TAG;
    if (is_listed(walk, "ci-events-on-queue-ref", event))
        return CI_REF_MERGE_QUEUE;
    return CI_REF_DEFAULT_BRANCH;
}

static void add_event(struct ci_triggers *triggers, struct ci_walk *walk, struct doc_member event)
{
    if (!event.key.len || str_is_nocase(event.key, "workflow_call") ||
        !ci_walk_spend(walk, 2 * sizeof(struct ci_trigger) + event.key.len))
        return;
    struct ci_trigger trigger = {.event = str_lower(walk->arena, event.key),
                                 .by_outsider = is_listed(walk, "ci-events-of-anyone", event.key),
                                 .runs_as_fork = is_listed(walk, "ci-fork-events", event.key),
                                 .on = event.value,
                                 .position = event.position};
    if (str_is(trigger.event, "push")) {
        add_pushes(triggers, walk, trigger);
    } else if (is_listed(walk, "ci-events-on-any-ref", trigger.event)) {
        add_for_ref(triggers, walk, trigger, CI_REF_ANY_BRANCH);
        add_for_ref(triggers, walk, trigger, CI_REF_TAG);
    } else {
        add_for_ref(triggers, walk, trigger, ref_of_event(walk, trigger.event));
    }
}

struct ci_triggers ci_triggers_read(struct ci_walk *walk, const struct doc *on)
{
    struct ci_triggers triggers = {0};
    if (doc_is_scalar(on))
        add_event(&triggers, walk, (struct doc_member){on->text, on->position, NULL});
    struct doc_members events = doc_members(on);
    VEC_EACH (event, events) {
        struct doc_member element = {doc_text(event->value), event->value->position, NULL};
        add_event(&triggers, walk, doc_is(on, DOC_MAP) ? *event : element);
    }
    return triggers;
}

struct ci_condition ci_trigger_condition(struct ci_walk *walk)
{
    struct ci_condition condition = {.truth = CI_ALWAYS};
    struct strs types = texts_under(walk, walk->trigger->on, "types");
    if (walk->trigger->by_outsider && are_all_listed(walk, "ci-triage-activities", types)) {
        condition.guard = CI_GUARD_WEAK;
        condition.remark = S("a maintainer sets it off, but the outsider can edit just before");
    }
    return condition;
}
