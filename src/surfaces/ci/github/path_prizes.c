#include "surfaces/ci/github/path.h"

struct search {
    struct scan *scan;
    struct ci_prizes prizes;
    struct map upstream; /* jobs that have been seen before one that downloads artifacts */
};

static void add_prize(struct search *search, struct ci_prize prize)
{
    struct ci_prize *kept = ARENA_NEW(search->scan->arena, struct ci_prize);
    *kept = prize;
    VEC_PUSH(search->scan->arena, &search->prizes, kept);
}

static void add_feeder(struct search *search, struct ci_prize prize, const struct ci_job *feeder,
                       struct str handed)
{
    prize.job = feeder;
    prize.handed = handed;
    add_prize(search, prize);
}

/* Artifacts belong to the whole run, so any job that has finished earlier can supply them. */
static void add_artifact_feeders(struct search *search, struct ci_prize prize)
{
    struct arena *arena = search->scan->arena;
    VEC(const struct ci_job *) waiting = {0};
    VEC_PUSH(arena, &waiting, prize.holder);
    while (waiting.count) {
        const struct ci_job *job = waiting.items[--waiting.count];
        VEC_EACH (needed, job->needs) {
            const void *address = *needed;
            if (!map_add(arena, &search->upstream, MAP_KEY(address)))
                continue;
            VEC_PUSH(arena, &waiting, *needed);
            if (ci_job_uses(*needed, "ci-artifact-uploads"))
                add_feeder(search, prize, *needed, S("an artifact"));
        }
    }
}

/* The jobs whose outputs are pasted into a job's scripts, by their names in lower case. */
static struct map jobs_named_in_scripts(struct arena *arena, const struct ci_job *job)
{
    struct map names = {0};
    VEC_EACH (step, job->steps) {
        struct str rest = doc_text(doc_get((*step)->doc, "run"));
        for (size_t at; (at = str_find(rest, S("needs."))) != STR_NONE;) {
            struct str name;
            str_cut(&name, &rest, str_skip(rest, at + S("needs.").len), '.');
            if (str_starts(rest, S("outputs")))
                map_add(arena, &names, str_lower(arena, name));
        }
    }
    return names;
}

/* An output that is not pasted into a script only steers the job. */
static void add_output_feeders(struct search *search, struct ci_prize prize)
{
    struct arena *arena = search->scan->arena;
    struct map pasted = jobs_named_in_scripts(arena, prize.holder);
    VEC_EACH (needed, prize.holder->needs) {
        struct ci_prize fed = prize;
        if (!map_get(&pasted, str_lower(arena, (*needed)->name)))
            fed.band = SEVERITY_MEDIUM;
        if (doc_members(doc_get((*needed)->doc, "outputs")).count)
            add_feeder(search, fed, *needed, S("its outputs"));
    }
}

static struct ci_prize prize_of(const struct ci_job *job)
{
    struct ci_privilege privilege = ci_privilege_of(job);
    return (struct ci_prize){
        .job = job,
        .holder = job,
        .privilege = privilege,
        .band = privilege.access == CI_ACCESS_GRANTED ? SEVERITY_HIGH : SEVERITY_MEDIUM,
    };
}

static void add_holder(struct search *search, struct ci_prize prize)
{
    add_prize(search, prize);
    if (!prize.job->needs.count)
        return;
    if (ci_job_uses(prize.job, "ci-artifact-downloads"))
        add_artifact_feeders(search, prize);
    add_output_feeders(search, prize);
}

/* A step that is known to restore, or else one that may. */
static void find_restore(struct ci_prize *prize, struct ci_cache_table *table)
{
    struct ci_cache_uses uses = ci_cache_uses_of(table, prize->job);
    VEC_EACH (use, uses)
        if (ci_cache_restores(*use) &&
            (!prize->restore.step || (use->action && !prize->restore.action)))
            prize->restore = *use;
    if (!prize->restore.action)
        return;
    prize->key = ci_cache_key(table->scan->arena, prize->restore);
    prize->prefixes = ci_cache_input_lines(table->scan->arena, prize->restore, "prefixes");
}

/* One job can feed many, and its steps are gone through only once. */
static void find_restores(struct ci_cache_table *table, struct ci_prizes prizes)
{
    struct map known = {0};
    VEC_EACH (each, prizes) {
        struct ci_prize *prize = *each;
        const void *address = prize->job;
        struct str job = str_copy(table->scan->arena, MAP_KEY(address));
        const struct ci_prize *twin = map_get(&known, job);
        if (twin) {
            prize->restore = twin->restore;
            prize->key = twin->key;
            prize->prefixes = twin->prefixes;
        } else if (ci_cache_may_restore(prize->job)) {
            find_restore(prize, table);
            map_put(table->scan->arena, &known, job, prize);
        }
    }
}

struct ci_prizes ci_find_prizes(struct ci_cache_table *table, struct ci_jobs jobs)
{
    struct search search = {.scan = table->scan};
    VEC(struct ci_prize) unstated = {0};
    VEC_EACH (job, jobs) {
        struct ci_prize prize = prize_of(*job);
        if (prize.privilege.access == CI_ACCESS_GRANTED)
            add_holder(&search, prize);
        else if (prize.privilege.access == CI_ACCESS_UNSTATED)
            VEC_PUSH(table->scan->arena, &unstated, prize);
    }
    /* These come last, so that a job's artifacts are followed to a certain privilege first. */
    VEC_EACH (prize, unstated)
        add_holder(&search, *prize);
    find_restores(table, search.prizes);
    return search.prizes;
}
