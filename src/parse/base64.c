#include "parse/base64.h"

#include <nettle/base64.h>

/* nettle refuses stray bits before padding, and text after it, so it is never shown any. */
bool base64_read(struct str *plain, struct arena *arena, struct str text)
{
    size_t room = BASE64_DECODE_LENGTH(text.len) + 1;
    uint8_t *bytes = arena_alloc(arena, room, 1);
    *plain = (struct str){(const char *)bytes, 0};
    for (struct str piece; str_next_field(&piece, &text, '=');) {
        struct base64_decode_ctx decoder;
        size_t length = room - plain->len; /* nettle 4 reads this as the room left */
        base64_decode_init(&decoder);
        if (!base64_decode_update(&decoder, &length, bytes + plain->len, piece.len, piece.ptr))
            return false;
        plain->len += length;
    }
    return true;
}
