#include "probe/active/nonce.h"

#include "base/buf.h"
#include "base/fatal.h"

#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

#define PREFIX "rg"
#define RANDOM_BYTES ((size_t)10)

struct str nonce_new(struct arena *arena)
{
    unsigned char bytes[RANDOM_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        fatal("the system gives no random bytes");
    struct buf nonce = {.arena = arena};
    buf_add(&nonce, S(PREFIX));
    for (size_t i = 0; i < sizeof bytes; i++)
        buf_format(&nonce, "%02x", bytes[i]);
    return buf_str(&nonce);
}

bool nonce_is(struct str word)
{
    struct str digits = str_skip(word, strlen(PREFIX));
    if (!str_starts_nocase(word, S(PREFIX)) || digits.len != 2 * RANDOM_BYTES)
        return false;
    for (size_t i = 0; i < digits.len; i++)
        if (char_hex_value(digits.ptr[i]) < 0)
            return false;
    return true;
}

/* FNV-1a. A probe and a canary of different versions must agree, so the recipe must not change. */
static uint64_t derive(struct str nonce)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < nonce.len; i++)
        hash = (hash ^ (unsigned char)char_lower(nonce.ptr[i])) * 0x100000001b3;
    return hash;
}

struct str nonce_answer_text(struct arena *arena, struct str nonce)
{
    return str_format(arena, "repoguard-canary-%016" PRIx64, derive(nonce));
}

struct str nonce_answer_address(struct arena *arena, struct str nonce)
{
    uint64_t hash = derive(nonce);
    char address[] = {'\xf0', (char)(hash >> 16), (char)(hash >> 8), (char)hash};
    return str_copy(arena, (struct str){address, sizeof address});
}
