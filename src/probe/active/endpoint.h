/* Hosts, ports and URLs as the owner types them. Nothing here touches the network. */
#ifndef REPOGUARD_PROBE_ACTIVE_ENDPOINT_H
#define REPOGUARD_PROBE_ACTIVE_ENDPOINT_H

#include "base/str.h"

struct endpoint {
    struct str authority; /* the host and any port, as typed */
    struct str host;      /* without brackets */
    uint16_t port;
    struct str path; /* of a URL, without its last slash */
};

/* HOST:PORT, with an IPv6 address in brackets. A default of 0 makes the port required. */
bool endpoint_parse(struct endpoint *endpoint, struct str text, uint16_t default_port);
/* NULL, or what is wrong with the URL. What passes is safe in a request and in markup. */
const char *endpoint_parse_url(struct endpoint *endpoint, struct str url);
/* The value of a variable such as http_proxy. A name and password in it are dropped. */
bool endpoint_parse_proxy(struct endpoint *endpoint, struct str value);

#endif
