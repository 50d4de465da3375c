#include "surfaces/check.h"

#include "surfaces/readers.h"
#include "surfaces/shapes.h"

static unsigned line_of(const struct stanza *surface, const char *key)
{
    VEC_EACH (setting, surface->settings)
        if (str_is(setting->key, key))
            return setting->line;
    return surface->line;
}

/* NULL if there is none; otherwise *key is the setting at fault. */
static const char *mistake_in(const char **key, const struct stanza *surface)
{
    const struct shape_row *row = shape_named(stanza_get(surface, "shape"));
    struct str format = stanza_get(surface, "format");
    *key = "shape";
    if (!row)
        return "no shape has this name";
    if (row->needs_format && !format.len)
        return "this shape reads a value, so the stanza needs `format`";
    *key = "format";
    if (format.len && !reader_of_format(format))
        return "no format has this name";
    *key = "at";
    if (!format.len && stanza_get(surface, "at").len)
        return "the stanza needs `format`";
    return NULL;
}

bool surfaces_check(struct str *error, struct arena *arena, const struct signatures *signatures)
{
    struct stanzas surfaces = signatures_of_kind(signatures, "surface");
    VEC_EACH (surface, surfaces) {
        const char *key = NULL;
        const char *mistake = mistake_in(&key, *surface);
        if (mistake) {
            *error = str_format(arena, "%.*s:%u: %s: %s", STR_ARG((*surface)->file),
                                line_of(*surface, key), key, mistake);
            return false;
        }
    }
    return true;
}
