#include "probe/active/endpoint.h"

#include "probe/active/address.h"
#include "probe/active/dns.h"

#define HTTP_PORT 80

static bool take_host(struct str *host, struct str *rest)
{
    union address address;
    if (str_take(rest, S("[")))
        return str_cut(host, rest, *rest, ']') && !str_contains(*host, S("%")) &&
               str_contains(*host, S(":")) && address_parse(&address, *host, 0);
    *host = str_head(*rest, str_find_byte(*rest, ':'));
    *rest = str_skip(*rest, host->len);
    return dns_name_is_valid(*host);
}

bool endpoint_parse(struct endpoint *endpoint, struct str text, uint16_t default_port)
{
    *endpoint = (struct endpoint){.authority = text};
    uint64_t port = default_port;
    if (!take_host(&endpoint->host, &text) ||
        (text.len && !(str_take(&text, S(":")) && str_to_number(&port, text))))
        return false;
    endpoint->port = (uint16_t)port;
    return port && port <= UINT16_MAX;
}

const char *endpoint_parse_url(struct endpoint *endpoint, struct str url)
{
    if (str_starts_nocase(url, S("https://")))
        return "the probe and the canary speak no TLS; give the canary's http:// URL, and try its "
               "port 443 with --connect";
    if (!str_starts_nocase(url, S("http://")))
        return "the URL must start with http://";
    struct str rest = str_skip(url, strlen("http://"));
    if (str_contains(rest, S("@")))
        return "the URL must hold no name or password";
    struct str authority = str_head(rest, str_find_byte(rest, '/'));
    if (!endpoint_parse(endpoint, authority, HTTP_PORT))
        return "the URL has no valid host and port";
    struct str path = str_skip(rest, authority.len);
    for (size_t i = 0; i < path.len; i++)
        if (!char_is_word(path.ptr[i]) && !char_in(path.ptr[i], "/-.~%"))
            return "the URL's path may hold only letters, digits and / - _ . ~ %";
    endpoint->path = str_ends(path, S("/")) ? str_head(path, path.len - 1) : path;
    return NULL;
}

bool endpoint_parse_proxy(struct endpoint *endpoint, struct str value)
{
    if (str_starts_nocase(value, S("http://")))
        value = str_skip(value, strlen("http://"));
    else if (str_contains(value, S("://")))
        return false;
    /* The last one, since a password may hold both this sign and a slash. */
    size_t at = str_find_last_byte(value, '@');
    if (at != STR_NONE)
        value = str_skip(value, at + 1);
    return endpoint_parse(endpoint, str_head(value, str_find_byte(value, '/')), HTTP_PORT);
}
