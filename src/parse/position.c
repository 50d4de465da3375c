#include "parse/position.h"

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xc0) != 0x80;
}

static void step_back(struct locator *locator, size_t offset)
{
    bool same_line = true;
    while (locator->offset > offset) {
        char byte = locator->text.ptr[--locator->offset];
        if (byte == '\n') {
            locator->lines_before--;
            same_line = false;
        } else if (same_line) {
            locator->characters_before -= starts_character(byte);
        }
    }
    if (same_line)
        return;
    size_t newline = str_find_last_byte(str_head(locator->text, offset), '\n');
    locator->offset = newline == STR_NONE ? 0 : newline + 1;
    locator->characters_before = 0;
}

static void step_forward(struct locator *locator, size_t offset)
{
    struct str passed = str_slice(locator->text, locator->offset, offset);
    locator->offset += passed.len;
    for (size_t newline; (newline = str_find_byte(passed, '\n')) != STR_NONE;) {
        locator->lines_before++;
        locator->characters_before = 0;
        passed = str_skip(passed, newline + 1);
    }
    for (size_t i = 0; i < passed.len; i++)
        locator->characters_before += starts_character(passed.ptr[i]);
}

struct position locator_at(struct locator *locator, size_t offset)
{
    step_back(locator, offset);
    step_forward(locator, offset);
    return (struct position){locator->lines_before + 1, locator->characters_before + 1};
}

struct position locator_of(struct locator *locator, struct str slice)
{
    return locator_at(locator, (size_t)(slice.ptr - locator->text.ptr));
}
