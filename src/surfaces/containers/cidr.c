#include "surfaces/containers/cidr.h"

#include <arpa/inet.h>

struct range {
    int family;
    unsigned char address[sizeof(struct in6_addr)];
    uint64_t bits;
};

static bool parse_range(struct range *range, struct arena *arena, struct str text)
{
    struct str address;
    struct str bits;
    str_cut(&address, &bits, text, '/');
    *range = (struct range){.family = str_contains(address, S(":")) ? AF_INET6 : AF_INET};
    return str_to_number(&range->bits, bits) && range->bits <= sizeof range->address * 8 &&
           inet_pton(range->family, str_cstring(arena, address), range->address) == 1;
}

bool cidr_covers(struct arena *arena, struct str outer, struct str inner)
{
    struct range wide;
    struct range narrow;
    if (!parse_range(&wide, arena, outer) || !parse_range(&narrow, arena, inner) ||
        wide.family != narrow.family)
        return false;
    for (size_t bit = 0; bit < wide.bits; bit++)
        if ((wide.address[bit / 8] ^ narrow.address[bit / 8]) & (0x80 >> bit % 8))
            return false;
    return true;
}
