#include "model/precedence.h"

#include "base/map.h"

struct contender {
    size_t index;
    size_t tier, score; /* the higher goes first */
    struct str kind, path;
    size_t turn; /* how many of its like are ahead of it */
};

struct contenders {
    VEC_OF(struct contender);
};

static int by_score_then_turn(const void *left, const void *right)
{
    const struct contender *a = left, *b = right;
    int order = vec_order(b->score, a->score);
    order = order ? order : vec_order(a->turn, b->turn);
    return order ? order : vec_order(a->index, b->index);
}

static int by_tier_then_turn(const void *left, const void *right)
{
    const struct contender *a = left, *b = right;
    int order = vec_order(b->tier, a->tier);
    order = order ? order : vec_order(a->turn, b->turn);
    return order ? order : by_score_then_turn(a, b);
}

static void count_turns(struct contenders *contenders, bool for_each_file)
{
    struct arena scratch = {0};
    struct map counts = {0};
    VEC_EACH (contender, *contenders) {
        /* Two paths with one hash would only share their turns. */
        uint64_t likeness[] = {contender->tier, map_hash(contender->kind),
                               for_each_file ? map_hash(contender->path) : 0};
        struct str key = str_copy(&scratch, MAP_KEY(likeness));
        contender->turn = (*MAP_ENSURE(&scratch, &counts, key, size_t))++;
    }
    arena_release(&scratch);
}

static const size_t *rank(struct arena *arena, struct contenders *contenders)
{
    count_turns(contenders, true);
    VEC_SORT(contenders, by_score_then_turn);
    count_turns(contenders, false);
    VEC_SORT(contenders, by_tier_then_turn);

    size_t *indexes = arena_alloc(arena, contenders->count, sizeof *indexes);
    for (size_t i = 0; i < contenders->count; i++)
        indexes[i] = contenders->items[i].index;
    return indexes;
}

const size_t *precedence_of_findings(struct arena *arena, struct findings findings)
{
    struct contenders contenders = {0};
    VEC_EACH (finding, findings) {
        size_t severity = severity_of_score(finding->score);
        VEC_PUSH(arena, &contenders,
                 (struct contender){.index = contenders.count,
                                    .tier = finding->known ? severity : SEVERITY_COUNT + severity,
                                    .score = (size_t)finding->score,
                                    .kind = finding->rule,
                                    .path = finding->path});
    }
    return rank(arena, &contenders);
}

const size_t *precedence_of_gaps(struct arena *arena, struct gaps gaps)
{
    struct contenders contenders = {0};
    VEC_EACH (gap, gaps)
        VEC_PUSH(arena, &contenders,
                 (struct contender){.index = contenders.count,
                                    .tier = gap->blocking,
                                    .score = !gap->path.len, /* it concerns the whole target */
                                    .kind = str_from(cause_name(gap->problem.cause)),
                                    .path = gap->path});
    return rank(arena, &contenders);
}
