#include "tree/name.h"

#include "base/utf8.h"

/* Characters that case folding or normalisation turns into ASCII. */
static const struct {
    uint32_t character;
    const char *ascii;
} folds[] = {
    {0x00df, "ss"}, {0x0130, "i"},   {0x0131, "i"},   {0x017f, "s"},  {0x037e, ";"},
    {0x1e9e, "ss"}, {0x1fef, "`"},   {0x212a, "k"},   {0xfb00, "ff"}, {0xfb01, "fi"},
    {0xfb02, "fl"}, {0xfb03, "ffi"}, {0xfb04, "ffl"}, {0xfb05, "st"}, {0xfb06, "st"},
};

/* On NTFS these streams are the file or folder itself. */
static const char *const default_streams[] = {
    "::$DATA",
    "::$INDEX_ALLOCATION",
    ":$I30:$INDEX_ALLOCATION",
};

static bool hfs_ignores(uint32_t character)
{
    return (character >= 0x200c && character <= 0x200f) ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x206a && character <= 0x206f) || character == 0xfeff;
}

static struct str fold_character(uint32_t character, struct str bytes)
{
    for (size_t i = 0; i < COUNT_OF(folds); i++)
        if (folds[i].character == character)
            return str_from(folds[i].ascii);
    return hfs_ignores(character) ? S("") : bytes;
}

static struct str fold_unicode(struct arena *arena, struct str name)
{
    struct buf folded = {.arena = arena};
    struct str rest = name;
    for (uint32_t character = 0; utf8_next(&character, &rest); name = rest) {
        if (character < 0x80)
            buf_add_byte(&folded, char_lower((char)character));
        else
            buf_add(&folded, fold_character(character, str_head(name, name.len - rest.len)));
    }
    return buf_str(&folded);
}

static struct str without_default_stream(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(default_streams); i++) {
        struct str stream = str_from(default_streams[i]);
        if (str_ends_nocase(name, stream))
            return str_head(name, name.len - stream.len);
    }
    return name;
}

/* Every name of a tree passes here, so one loop without a branch finds out what it needs. */
struct str name_fold(struct arena *arena, struct str name)
{
    bool has_upper_case = false, has_unicode = false, has_colon = false;
    for (size_t i = 0; i < name.len; i++) {
        has_upper_case |= (unsigned char)(name.ptr[i] - 'A') <= 'Z' - 'A';
        has_unicode |= (unsigned char)name.ptr[i] >= 0x80;
        has_colon |= name.ptr[i] == ':';
    }
    struct str folded = name;
    if (has_unicode)
        folded = fold_unicode(arena, name);
    else if (has_upper_case)
        folded = str_lower(arena, name);
    if (has_colon)
        folded = without_default_stream(folded);
    while (folded.len && (folded.ptr[folded.len - 1] == '.' || folded.ptr[folded.len - 1] == ' '))
        folded.len--;
    return folded.len ? folded : name;
}
