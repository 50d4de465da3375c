#include "parse/invisible.h"

#include "base/utf8.h"

enum {
    WAVING_FLAG = 0x1f3f4,
    CANCEL_TAG = 0xe007f,
};

/* Nearly all text is ASCII, so this looks at eight bytes at a time. */
static size_t ascii_length(struct str text)
{
    size_t length = 0;
    for (uint64_t bytes; text.len - length >= sizeof bytes; length += sizeof bytes) {
        memcpy(&bytes, text.ptr + length, sizeof bytes);
        if (bytes & UINT64_C(0x8080808080808080))
            break;
    }
    while (length < text.len && (unsigned char)text.ptr[length] < 0x80)
        length++;
    return length;
}

/* Gives the last character that it passes, or 0. */
static uint32_t skip_visible(struct str *rest)
{
    for (uint32_t last = 0, next;; last = next) {
        struct str ascii = str_take_head(rest, ascii_length(*rest));
        if (ascii.len)
            last = (unsigned char)ascii.ptr[ascii.len - 1];
        struct str ahead = *rest;
        if (!utf8_next(&next, &ahead) || utf8_is_invisible(next))
            return last;
        *rest = ahead;
    }
}

bool invisible_next_run(struct invisible_run *run, struct str *rest)
{
    *run = (struct invisible_run){.before = skip_visible(rest)};
    struct str ahead = *rest;
    size_t bytes = 0;
    for (uint32_t character; utf8_next(&character, &ahead); bytes = rest->len - ahead.len) {
        if (!utf8_is_invisible(character)) {
            run->after = character;
            break;
        }
        if (!run->length++)
            run->first = character;
        run->last = character;
    }
    run->text = str_take_head(rest, bytes);
    return run->length > 0;
}

bool invisible_is_flag(const struct invisible_run *run, size_t longest)
{
    return run->before == WAVING_FLAG && run->last == CANCEL_TAG && run->length <= longest;
}
