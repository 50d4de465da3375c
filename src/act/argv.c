#include "act/argv.h"

char *const *argv_of(struct arena *arena, struct strs words)
{
    const char **vector = arena_alloc(arena, words.count + 1, sizeof *vector);
    for (size_t i = 0; i < words.count; i++)
        vector[i] = str_cstring(arena, words.items[i]);
    return (char *const *)vector;
}
