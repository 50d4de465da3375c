#include "base/buf.h"

#include "base/fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 32,
    SHORT_MESSAGE_BYTES = 256
};

char *buf_reserve(struct buf *buf, size_t count)
{
    if (!buf->bytes || count > buf->capacity - buf->len) {
        if (count > SIZE_MAX / 4)
            fatal("out of memory");
        size_t doubled = buf->capacity ? buf->capacity * 2 : FIRST_CAPACITY;
        buf->capacity = buf->len + count > doubled ? buf->len + count : doubled;
        char *larger = arena_alloc(buf->arena, buf->capacity, 1);
        buf->bytes = buf->bytes ? memcpy(larger, buf->bytes, buf->len) : larger;
    }
    return buf->bytes + buf->len;
}

void buf_add(struct buf *buf, struct str s)
{
    if (s.len)
        memcpy(buf_reserve(buf, s.len), s.ptr, s.len);
    buf->len += s.len;
}

__attribute__((format(printf, 2, 0))) static void add_formatted(struct buf *buf, const char *format,
                                                                va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char first_try[SHORT_MESSAGE_BYTES];
    int length = vsnprintf(first_try, sizeof first_try, format, arguments);
    if (length < 0)
        fatal("a message is too long to format");
    size_t size = (size_t)length + 1;
    if (size <= sizeof first_try)
        memcpy(buf_reserve(buf, size), first_try, size);
    else
        vsnprintf(buf_reserve(buf, size), size, format, again);
    va_end(again);
    buf->len += (size_t)length;
}

void buf_format(struct buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(buf, format, arguments);
    va_end(arguments);
}

struct str buf_str(const struct buf *buf)
{
    return (struct str){buf->bytes, buf->len};
}

struct str str_format(struct arena *arena, const char *format, ...)
{
    struct buf text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&text, format, arguments);
    va_end(arguments);
    return buf_str(&text);
}
