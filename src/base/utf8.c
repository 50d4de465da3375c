#include "base/utf8.h"

static bool is_scalar(uint32_t character)
{
    return character <= 0x10ffff && (character < 0xd800 || character > 0xdfff);
}

static size_t encoded_length(uint32_t character)
{
    return 1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
}

static uint32_t decode_sequence(struct str s)
{
    unsigned char lead = (unsigned char)s.ptr[0];
    if (lead < 0xc0 || lead >= 0xf8)
        return UTF8_INVALID;
    size_t length = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        unsigned char next = (unsigned char)str_at(s, i);
        if ((next & 0xc0) != 0x80)
            return UTF8_INVALID;
        character = character << 6 | (next & 0x3fU);
    }
    return is_scalar(character) && encoded_length(character) == length ? character : UTF8_INVALID;
}

uint32_t utf8_take_sequence(struct str *rest)
{
    uint32_t character = decode_sequence(*rest);
    *rest = str_skip(*rest, character == UTF8_INVALID ? 1 : encoded_length(character));
    return character;
}

void utf8_add(struct buf *out, uint32_t character)
{
    static const unsigned char lead_bits[] = {0x00, 0xc0, 0xe0, 0xf0};
    if (!is_scalar(character))
        character = 0xfffd;
    size_t more = encoded_length(character) - 1;
    buf_add_byte(out, (char)(lead_bits[more] | character >> (6 * more)));
    while (more--)
        buf_add_byte(out, (char)(0x80 | (character >> (6 * more) & 0x3f)));
}

struct str utf8_head(struct str s, size_t count)
{
    struct str rest = s;
    for (uint32_t character; count && utf8_next(&character, &rest);)
        count--;
    return str_head(s, s.len - rest.len);
}

size_t utf8_length(struct str s)
{
    size_t count = 0;
    for (uint32_t character; utf8_next(&character, &s);)
        count++;
    return count;
}

struct str utf8_skip_bom(struct str s)
{
    str_take(&s, S("\xef\xbb\xbf"));
    return s;
}

bool utf8_is_invisible(uint32_t character)
{
    /* Unicode's Default_Ignorable_Code_Point property. */
    static const struct {
        uint32_t first, last;
    } ranges[] = {
        {0x00ad, 0x00ad},   {0x034f, 0x034f}, {0x061c, 0x061c},   {0x115f, 0x1160},
        {0x17b4, 0x17b5},   {0x180b, 0x180f}, {0x200b, 0x200f},   {0x202a, 0x202e},
        {0x2060, 0x206f},   {0x3164, 0x3164}, {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},
        {0xffa0, 0xffa0},   {0xfff0, 0xfff8}, {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a},
        {0xe0000, 0xe0fff},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}
