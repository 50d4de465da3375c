#include "surfaces/matcher.h"

#include "base/glob.h"
#include "surfaces/finder.h"
#include "surfaces/readers.h"
#include "surfaces/shapes.h"

/* One `at` pattern, with its braces expanded. */
struct way {
    struct str at;
    size_t literalness;
};

struct ways {
    VEC_OF(struct way);
};

/* How a stanza selects values, worked out once for all its files. */
struct plan {
    doc_reader *reader; /* NULL if its shape takes the file as a whole */
    bool is_strict;     /* its tool does not recover from damage */
    struct ways ways;
};

struct candidate {
    struct match match;
    size_t literalness;
    size_t *best; /* the highest literalness of all that select this value */
};

/* The values of one file that its stanzas ask for. */
struct selection {
    struct arena *arena;
    VEC(struct candidate) candidates;
    struct map best; /* the highest literalness, by value and key */
    bool is_full;
    struct problem damage; /* from which the file's own tool would not recover */
};

static size_t literalness_of(struct str at)
{
    size_t count = 0;
    for (size_t i = 0; i < at.len; i++)
        count += !char_in(at.ptr[i], "*?/");
    return count;
}

static size_t *best_for(struct selection *selection, const struct match *match)
{
    struct str key = str_concat(selection->arena, MAP_KEY(match->value), match->key);
    return MAP_ENSURE(selection->arena, &selection->best, key, size_t);
}

static void add_candidate(struct selection *selection, struct candidate candidate)
{
    selection->is_full = !match_affords_value(&candidate.match);
    if (selection->is_full)
        return;
    candidate.best = best_for(selection, &candidate.match);
    if (candidate.literalness > *candidate.best)
        *candidate.best = candidate.literalness;
    VEC_PUSH(selection->arena, &selection->candidates, candidate);
}

/* A repeated key is visited each time, because its readers differ on which one wins. */
static void select_values(struct selection *selection, struct candidate from, struct str at)
{
    struct str wanted;
    struct str rest = at;
    if (!str_next_field(&wanted, &rest, '/')) {
        add_candidate(selection, from);
        return;
    }
    bool any_depth = str_is(wanted, "**");
    if (any_depth)
        select_values(selection, from, rest);

    VEC_EACH (member, from.match.value->members) {
        if (selection->is_full)
            return;
        if (glob_match(wanted, member->key))
            select_values(
                selection,
                (struct candidate){match_member(&from.match, member), from.literalness, NULL},
                any_depth ? at : rest);
    }
}

static struct ways ways_of(struct arena *arena, const struct stanza *surface)
{
    struct strs written = {0};
    VEC_EACH (setting, surface->settings)
        if (str_is(setting->key, "at"))
            glob_expand_braces(&written, arena, setting->value);
    if (!written.count)
        VEC_PUSH(arena, &written, S(""));
    struct ways ways = {0};
    VEC_EACH (at, written)
        VEC_PUSH(arena, &ways, (struct way){*at, literalness_of(*at)});
    return ways;
}

static const struct plan *plan_of(struct scan *scan, const struct stanza *surface)
{
    struct plan *plan = SCAN_MEMO(scan, S("plans"), MAP_KEY(surface), struct plan);
    if (!plan->ways.count) {
        struct str format = stanza_get(surface, "format");
        *plan = (struct plan){reader_of_format(format), str_is(format, "json"),
                              ways_of(scan->arena, surface)};
    }
    return plan;
}

static void select_in_file(struct selection *selection, struct match match, const struct plan *plan)
{
    const struct parsed *parsed = scan_parse_config(match.scan, match.file, plan->reader);
    if (plan->is_strict)
        selection->damage = parsed->damage;
    VEC_EACH (root, parsed->roots) {
        match.root = match.value = *root;
        VEC_EACH (way, plan->ways)
            select_values(selection, (struct candidate){match, way->literalness, NULL}, way->at);
    }
}

static void apply_shape(const struct match *match)
{
    shape_named(stanza_get(match->surface, "shape"))->read(match);
}

static void survey_file(struct entries *included, struct scan *scan,
                        const struct sighting *sighting)
{
    struct arena scratch = {0};
    struct selection selection = {.arena = &scratch};
    size_t handoffs_before = scan->handoffs.count;
    VEC_EACH (claim, sighting->claims) {
        struct match match = {.scan = scan,
                              .surface = claim->surface,
                              .file = sighting->file,
                              .included = included,
                              .project = claim->project};
        const struct plan *plan = plan_of(scan, claim->surface);
        if (plan->reader)
            select_in_file(&selection, match, plan);
        else
            apply_shape(&match);
    }

    VEC_EACH (candidate, selection.candidates)
        if (candidate->literalness == *candidate->best)
            apply_shape(&candidate->match);
    /* What could be recovered is reported. Where that is nothing, silence would read as clean. */
    if (selection.damage.cause && scan->handoffs.count == handoffs_before)
        scan_add_config_gap(scan, sighting->file, selection.damage);
    arena_release(&scratch);
}

/* Each included file is read once for each tool, by the stanzas of the file that leads to it. */
static void survey_with_includes(struct scan *scan, const struct sighting *first)
{
    struct entries included = {0};
    survey_file(&included, scan, first);
    for (size_t i = 0; i < included.count; i++) {
        struct sighting sighting = *first;
        sighting.file = included.items[i];
        const char *topic = str_cstring(scan->arena, first->claims.items[0].surface->name);
        size_t next = scan->handoffs.count;
        if (scan_first_visit(scan, sighting.file.node, topic))
            survey_file(&included, scan, &sighting);
        for (; next < scan->handoffs.count; next++)
            VEC_PUSH(scan->arena, &scan->handoffs.items[next].chain,
                     (struct step){first->file.path, 1, S("includes this file"), 1});
    }
}

void surfaces_survey(struct scan *scan)
{
    struct sightings sightings = finder_search(scan);
    VEC_EACH (sighting, sightings)
        survey_with_includes(scan, *sighting);
}
