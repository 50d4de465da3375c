#include "surfaces/containers/image.h"

#include "base/path.h"
#include "parse/dockerfile.h"
#include "surfaces/common/files.h"
#include "surfaces/containers/image_steps.h"
#include "surfaces/containers/statement.h"

static void read_file(const struct match *match, struct entry file, const struct match *order)
{
    struct matches roots = files_roots(match, file, dockerfile_parse);
    VEC_EACH (root, roots)
        image_read_steps(root, order);
}

void image_file(const struct match *match)
{
    read_file(match, match->file, NULL);
}

/* Compose turns `$$` into `$`. */
static struct str unescaped(struct arena *arena, struct str rest)
{
    struct buf text = {.arena = arena};
    for (; rest.len; rest = str_skip(rest, 1)) {
        if (str_starts(rest, S("$$")))
            rest = str_skip(rest, 1);
        buf_add_byte(&text, rest.ptr[0]);
    }
    return buf_str(&text);
}

static const struct doc *moved_to(struct arena *arena, const struct doc *root,
                                  struct position position)
{
    struct doc *moved = doc_new(arena, DOC_MAP, position, root->text);
    VEC_EACH (step, root->members)
        doc_add(arena, moved,
                (struct doc_member){step->key, position,
                                    doc_new(arena, DOC_STRING, position, step->value->text)});
    return moved;
}

static void read_inline(const struct match *match, const struct match *order)
{
    struct arena *arena = match->scan->arena;
    struct parsed parsed = dockerfile_parse(arena, unescaped(arena, doc_text(match->value)));
    if (parsed.problem.cause)
        scan_add_config_gap(match->scan, match->file, parsed.problem);
    VEC_EACH (root, parsed.roots) {
        struct match inner = *match;
        inner.value = moved_to(arena, *root, match->value->position);
        image_read_steps(&inner, order);
    }
}

static void read_named(const struct match *match, struct entry folder, struct str path)
{
    struct entries files = tree_lookup(match->scan->tree, folder, path).found;
    VEC_EACH (file, files)
        if (file->node->kind != NODE_FOLDER)
            read_file(match, *file, match);
}

void image_build(const struct match *match)
{
    struct matches held = statement_select(match, S("dockerfile_inline"));
    VEC_EACH (text, held)
        read_inline(text, match);
    if (held.count || doc_is(match->value, DOC_LIST))
        return;
    struct str name = doc_text(doc_get(match->value, "dockerfile"));
    if (str_is_nocase(match->name, "dockerfile"))
        name = doc_text(match->value);
    name = name.len ? name : S("Dockerfile");
    /* Only Compose, whose key lies below a service, starts from the context. */
    if (str_equal(match->key, match->name)) {
        read_named(match, tree_parent(match->scan->tree, match->file.node), name);
        return;
    }
    const struct doc *context =
        doc_is_scalar(match->value) ? match->value : doc_get(match->value, "context");
    read_named(match, match->project, path_join(match->scan->arena, doc_text(context), name));
}
