#include "risk/code/names.h"

enum {
    MOST_LISTED = 12
};

struct binding {
    struct str name;
    struct variable *variable;
    struct binding *next;
};

struct variable *names_get(const struct names *names, struct str name)
{
    if (names->many)
        return map_get(names->many, name);
    for (const struct binding *binding = names->few; binding; binding = binding->next)
        if (str_equal(binding->name, name))
            return binding->variable;
    return NULL;
}

static void move_to_table(struct arena *arena, struct names *names)
{
    names->many = ARENA_NEW(arena, struct map);
    for (const struct binding *binding = names->few; binding; binding = binding->next)
        map_put(arena, names->many, binding->name, binding->variable);
}

void names_put(struct arena *arena, struct names *names, struct str name, struct variable *variable)
{
    if (names->many) {
        map_put(arena, names->many, name, variable);
        return;
    }
    struct binding **place = &names->few;
    size_t before = 0;
    for (; *place && !str_equal((*place)->name, name); place = &(*place)->next)
        before++;
    if (!*place)
        *place = ARENA_NEW(arena, struct binding);
    (*place)->name = name;
    (*place)->variable = variable;
    if (before == MOST_LISTED)
        move_to_table(arena, names);
}
