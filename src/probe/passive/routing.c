#include "probe/passive/routing.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sys/socket.h>

/* Linux's RTF_REJECT, which has another value elsewhere. */
#define REJECTS 0x200

/* A blackhole has no reject flag, and shows only by its interface being "*". */
static bool leads_out(struct str interface, uint64_t flags)
{
    return !(flags & REJECTS) && !str_is(interface, "*") && !str_is(interface, "lo");
}

static bool parse_ipv4(struct routing_entry *entry, struct str line)
{
    uint64_t destination, flags, mask;
    if (!look_hex(&destination, look_word(line, 1)) || !look_hex(&flags, look_word(line, 3)) ||
        !look_hex(&mask, look_word(line, 7)))
        return false;
    /* The kernel prints the address's four bytes as one number in this machine's byte order. */
    uint32_t bytes = (uint32_t)destination;
    memcpy(entry->prefix, &bytes, sizeof bytes);
    entry->bits = (uint64_t)__builtin_popcount((uint32_t)mask);
    entry->interface = look_word(line, 0);
    entry->leads_out = leads_out(entry->interface, flags);
    return true;
}

static bool parse_ipv6(struct routing_entry *entry, struct str line)
{
    struct str destination = look_word(line, 0);
    uint64_t byte, flags;
    for (size_t i = 0; i < sizeof entry->prefix; i++) {
        if (!look_hex(&byte, str_slice(destination, 2 * i, 2 * i + 2)))
            return false;
        entry->prefix[i] = (unsigned char)byte;
    }
    if (!look_hex(&entry->bits, look_word(line, 1)) || !look_hex(&flags, look_word(line, 8)))
        return false;
    entry->interface = look_word(line, 9);
    entry->leads_out = leads_out(entry->interface, flags);
    return entry->bits <= 8 * sizeof entry->prefix;
}

static bool read_table(struct routing *routing, struct look *look, const char *path, int family)
{
    struct str table, line;
    int error = audit_read(&table, look->audit, str_from(path));
    if (error == ENOENT && family == AF_INET6)
        return true; /* a kernel without IPv6 */
    while (!error && str_next_line(&line, &table)) {
        struct routing_entry entry = {.family = family};
        if (family == AF_INET ? parse_ipv4(&entry, line) : parse_ipv6(&entry, line))
            VEC_PUSH(look->arena, &routing->entries, entry);
        else if (!str_starts(line, S("Iface")))
            error = EBADMSG;
    }
    return look_succeeded(look, path, error);
}

/* /proc/net/route shows only the main table, but a policy rule can choose any other. */
static bool only_usual_tables(struct look *look)
{
    struct str trie, line;
    struct strs tables = {0};
    if (!look_require(&trie, look, "/proc/net/fib_trie"))
        return false;
    while (str_next_line(&line, &trie))
        if (str_take(&line, S("Id ")))
            VEC_PUSH(look->arena, &tables, str_head(line, str_find_byte(line, ':')));
    return !look_note_list(look, SHOWS_UNKNOWN, S("read /proc/net/fib_trie"),
                           "further routing tables, which policy rules may choose", tables);
}

struct routing routing_read(struct look *look)
{
    struct routing routing = {0};
    routing.complete = read_table(&routing, look, "/proc/net/route", AF_INET) &&
                       read_table(&routing, look, "/proc/net/ipv6_route", AF_INET6) &&
                       only_usual_tables(look);
    return routing;
}

static bool covers(const struct routing_entry *entry, const unsigned char *address)
{
    for (uint64_t bit = 0; bit < entry->bits; bit++)
        if ((entry->prefix[bit / 8] ^ address[bit / 8]) & (0x80 >> bit % 8))
            return false;
    return true;
}

const struct routing_entry *routing_way_out(const struct routing *routing, const char *address)
{
    int family = strchr(address, ':') ? AF_INET6 : AF_INET;
    unsigned char bytes[16] = {0};
    if (inet_pton(family, address, bytes) != 1)
        return NULL;
    const struct routing_entry *best = NULL;
    VEC_EACH (entry, routing->entries) {
        if (entry->family != family || !covers(entry, bytes))
            continue;
        /* The IPv6 list mixes all tables, so a rejecting entry may not be in the one used. */
        if (family == AF_INET6 && !entry->leads_out)
            continue;
        /* Metrics are ignored: between equal prefixes, the way out is assumed. */
        if (!best || entry->bits > best->bits || (entry->bits == best->bits && entry->leads_out))
            best = entry;
    }
    return best && best->leads_out ? best : NULL;
}
