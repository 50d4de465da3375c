#include "support/examine_text.h"

#include "pipeline/examine.h"
#include "support/expectation.h"
#include "support/testing.h"

struct signatures *shared_signatures(void)
{
    static struct signatures *signatures;
    if (!signatures)
        signatures = signatures_load(test_arena());
    return signatures;
}

static struct scan_settings settings_of(struct arena *arena, struct str header)
{
    bool legacy = strs_contain(expectation_lines(arena, header, S("ci-profile:")), S("legacy"));
    return (struct scan_settings){.ci_profile = legacy ? CI_PROFILE_LEGACY : CI_PROFILE_CURRENT};
}

struct report examine_fixture(struct arena *arena, struct fixture fixture)
{
    struct tree *tree = tree_new(arena);
    memory_list(tree, fixture.files);
    struct report report =
        examine_tree(arena, tree, shared_signatures(), settings_of(arena, fixture.header));
    tree_close(tree);
    return report;
}

struct report examine_text(struct str fixture)
{
    return examine_fixture(test_arena(), fixture_parse(test_arena(), fixture));
}
