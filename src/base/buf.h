/* Building a string piece by piece. */
#ifndef REPOGUARD_BASE_BUF_H
#define REPOGUARD_BASE_BUF_H

#include "base/str.h"

/* Starts as `struct buf text = {.arena = arena};`. Lowering len drops the end. */
struct buf {
    struct arena *arena;
    char *bytes;
    size_t len, capacity;
};

void buf_add(struct buf *buf, struct str s);
__attribute__((format(printf, 2, 3))) void buf_format(struct buf *buf, const char *format, ...);

/* Makes room for count more bytes and returns it. The caller fills it and raises len. */
char *buf_reserve(struct buf *buf, size_t count);

static inline void buf_add_byte(struct buf *buf, char byte)
{
    if (buf->len == buf->capacity)
        buf_reserve(buf, 1);
    buf->bytes[buf->len++] = byte;
}

/* What has been added so far. The bytes live as long as the arena. */
struct str buf_str(const struct buf *buf);

/* printf into an arena. The result is followed by a NUL. */
__attribute__((format(printf, 2, 3))) struct str str_format(struct arena *arena, const char *format,
                                                            ...);

#endif
