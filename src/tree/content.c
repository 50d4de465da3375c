/* Reading what a node holds, through its source. */
#include "tree/walk.h"

struct collector {
    struct buf bytes;
    size_t wanted;
};

static bool collect(struct str piece, void *payload)
{
    struct collector *collector = payload;
    buf_add(&collector->bytes, str_head(piece, collector->wanted - collector->bytes.len));
    return collector->bytes.len < collector->wanted;
}

static struct problem too_large(struct tree *tree, size_t limit)
{
    if (limit % MEBIBYTE)
        return (struct problem){CAUSE_TOO_LARGE,
                                str_format(tree->arena, "%zu bytes or more", limit)};
    return (struct problem){CAUSE_TOO_LARGE,
                            str_format(tree->arena, "%zu MiB or more", limit / MEBIBYTE)};
}

/* The pieces are gathered apart, so that the caller's arena holds no outgrown copies. */
static struct problem read_bytes(struct str *content, struct arena *arena, const struct node *node,
                                 size_t count, bool must_end)
{
    struct arena scratch = {0};
    struct collector collector = {{.arena = &scratch}, count};
    struct problem problem = node->source->methods->read(node->source, node, collect, &collector);
    if (!problem.cause && must_end && collector.bytes.len == count)
        problem = too_large(node->source->tree, count);
    if (!problem.cause)
        *content = str_copy(arena, buf_str(&collector.bytes));
    arena_release(&scratch);
    return problem;
}

struct problem tree_link_target(struct str *target, struct tree *tree, const struct node *link)
{
    *target = S("");
    if (link->kind != NODE_LINK)
        return (struct problem){CAUSE_UNREADABLE, S("not a link")};
    struct link *cache = (struct link *)link;
    if (!cache->was_read) {
        struct str text = S("");
        cache->problem = read_bytes(&text, tree->arena, link, LIMIT_LINK_BYTES, true);
        if (cache->problem.cause == CAUSE_TOO_LARGE)
            cache->problem.detail = S("a link that is longer than LIMIT_LINK_BYTES allows");
        /* The system call that makes a link takes its text up to the first NUL. */
        cache->text = str_head(text, str_find_byte(text, '\0'));
        cache->was_read = true;
        tree->link_work += text.len;
    }
    *target = cache->text;
    return cache->problem;
}

/* Moves *node from a link to where it leads, or says why it cannot. */
static struct problem follow(const struct node **node, struct tree *tree)
{
    struct str text;
    struct problem problem = tree_link_target(&text, tree, *node);
    if (problem.cause)
        return problem;
    struct places ends;
    walk_link(&ends, tree, *node);
    if (ends.some_left)
        return (struct problem){CAUSE_LINK_OUTSIDE,
                                str_concat(tree->arena, S("a link out of the target, to "), text)};
    if (!ends.count)
        return (struct problem){CAUSE_LINK_DANGLING,
                                str_concat(tree->arena, S("a link that leads nowhere, to "), text)};
    *node = ends.items[0].node;
    return NO_PROBLEM;
}

static struct problem reach_file(const struct node **node, struct tree *tree)
{
    struct problem problem = (*node)->kind == NODE_LINK ? follow(node, tree) : NO_PROBLEM;
    if ((*node)->kind == NODE_FOLDER)
        return (struct problem){CAUSE_UNREADABLE, S("a folder, not a file")};
    return (*node)->kind == NODE_SPECIAL ? SPECIAL_FILE_PROBLEM : problem;
}

struct problem tree_details(struct node_details *details, struct tree *tree,
                            const struct node *node)
{
    *details = (struct node_details){0};
    struct problem problem = reach_file(&node, tree);
    return problem.cause ? problem : node->source->methods->details(details, node->source, node);
}

struct problem tree_read(struct str *content, struct tree *tree, struct arena *arena,
                         const struct node *node, size_t limit)
{
    *content = S("");
    struct problem problem = reach_file(&node, tree);
    if (problem.cause)
        return problem;
    /* The stated size saves reading a large file, but an archive may understate it. */
    struct node_details details;
    if (!tree_details(&details, tree, node).cause && details.size >= limit)
        return too_large(tree, limit);
    return read_bytes(content, arena, node, limit, true);
}

struct problem tree_read_head(struct str *content, struct tree *tree, struct arena *arena,
                              const struct node *node, size_t count)
{
    *content = S("");
    struct problem problem = reach_file(&node, tree);
    return problem.cause ? problem : read_bytes(content, arena, node, count, false);
}

struct problem tree_stream(struct tree *tree, const struct node *node, content_sink *sink,
                           void *payload)
{
    struct problem problem = reach_file(&node, tree);
    return problem.cause ? problem : node->source->methods->read(node->source, node, sink, payload);
}
