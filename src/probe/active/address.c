#include "probe/active/address.h"

#include "base/buf.h"
#include "probe/metadata_addresses.h"

#include <arpa/inet.h>
#include <net/if.h>

static bool copy_text(char *room, size_t size, struct str text)
{
    if (!text.len || text.len >= size || str_find_byte(text, '\0') != STR_NONE)
        return false;
    memcpy(room, text.ptr, text.len);
    room[text.len] = '\0';
    return true;
}

bool address_parse(union address *address, struct str text, uint16_t port)
{
    char number[INET6_ADDRSTRLEN], interface[IF_NAMESIZE], bytes[sizeof(struct in6_addr)];
    struct str scope;
    bool scoped = str_cut(&text, &scope, text, '%');
    bool v6 = str_contains(text, S(":"));
    if (!copy_text(number, sizeof number, text) ||
        inet_pton(v6 ? AF_INET6 : AF_INET, number, bytes) != 1)
        return false;
    *address = address_from_bytes((struct str){bytes, v6 ? sizeof bytes : sizeof(in_addr_t)}, port);
    if (!scoped)
        return true;
    if (!v6 || !copy_text(interface, sizeof interface, scope))
        return false;
    address->v6.sin6_scope_id = if_nametoindex(interface);
    return address->v6.sin6_scope_id != 0;
}

union address address_from_bytes(struct str bytes, uint16_t port)
{
    union address address = {.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};
    if (bytes.len == sizeof address.v6.sin6_addr) {
        memcpy(&address.v6.sin6_addr, bytes.ptr, sizeof address.v6.sin6_addr);
        return address;
    }
    address.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
    memcpy(&address.v4.sin_addr, bytes.ptr, sizeof address.v4.sin_addr);
    return address;
}

socklen_t address_size(const union address *address)
{
    return address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
}

/* An IPv4 address is written as one even where IPv6 wraps it. */
static void write_host(char text[INET6_ADDRSTRLEN], const union address *address)
{
    const struct in6_addr *v6 = &address->v6.sin6_addr;
    if (address->any.sa_family == AF_INET)
        inet_ntop(AF_INET, &address->v4.sin_addr, text, INET6_ADDRSTRLEN);
    else if (IN6_IS_ADDR_V4MAPPED(v6))
        inet_ntop(AF_INET, v6->s6_addr + sizeof *v6 - sizeof(in_addr_t), text, INET6_ADDRSTRLEN);
    else
        inet_ntop(AF_INET6, v6, text, INET6_ADDRSTRLEN);
}

struct str address_text(struct arena *arena, const union address *address)
{
    char host[INET6_ADDRSTRLEN];
    write_host(host, address);
    unsigned port = ntohs(address->v4.sin_port);
    return str_format(arena, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
}

bool address_is_metadata(const union address *address)
{
    char host[INET6_ADDRSTRLEN];
    write_host(host, address);
    return str_index_in(str_from(host), metadata_addresses, METADATA_ADDRESS_COUNT) != STR_NONE;
}
