#include "probe/active/http.h"

#include "base/buf.h"
#include "base/path.h"
#include "probe/active/nonce.h"

struct str http_nonce_url(struct arena *arena, const struct endpoint *url, struct str nonce)
{
    return str_format(arena, "http://%.*s%.*s/%.*s", STR_ARG(url->authority), STR_ARG(url->path),
                      STR_ARG(nonce));
}

struct str http_request(struct arena *arena, const struct endpoint *url, struct str nonce,
                        bool through_proxy)
{
    struct str asked = through_proxy
                           ? http_nonce_url(arena, url, nonce)
                           : str_format(arena, "%.*s/%.*s", STR_ARG(url->path), STR_ARG(nonce));
    return str_format(arena, "GET %.*s HTTP/1.1\r\nHost: %.*s\r\nConnection: close\r\n\r\n",
                      STR_ARG(asked), STR_ARG(url->authority));
}

unsigned http_status(struct str response)
{
    struct str version, code;
    uint64_t status;
    if (!str_starts(response, S("HTTP/")) || !str_next_word(&version, &response) ||
        !str_next_word(&code, &response) || code.len != 3 || !str_to_number(&status, code))
        return 0;
    return (unsigned)status;
}

bool http_head_is_whole(struct str request)
{
    return str_contains(request, S("\n\r\n")) || str_contains(request, S("\n\n"));
}

static struct str header_value(struct str headers, const char *wanted)
{
    struct str line, name, value;
    while (str_next_line(&line, &headers) && line.len)
        if (str_cut(&name, &value, line, ':') && str_is_nocase(name, wanted))
            return str_trim(value);
    return S("");
}

bool http_parse_request(struct http_visit *visit, struct str request)
{
    struct str line, path;
    if (!str_next_line(&line, &request) || !str_take(&line, S("GET ")) ||
        !str_next_word(&path, &line))
        return false;
    struct str name = path_name(str_head(path, str_find_byte(path, '?')));
    bool image = str_ends(name, S(HTTP_IMAGE_SUFFIX));
    *visit = (struct http_visit){
        .nonce = image ? str_head(name, name.len - strlen(HTTP_IMAGE_SUFFIX)) : name,
        .image = image,
        .agent = header_value(request, "User-Agent"),
    };
    return nonce_is(visit->nonce);
}

static struct str response_of(struct arena *arena, const char *status, const char *type,
                              struct str body)
{
    return str_format(arena,
                      "HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
                      "Cache-Control: no-store\r\nConnection: close\r\n\r\n%.*s",
                      status, type, body.len, STR_ARG(body));
}

struct str http_response(struct arena *arena, const struct http_visit *visit)
{
    if (!visit)
        return response_of(arena, "404 Not Found", "text/plain", S(""));
    if (visit->image)
        return response_of(arena, "200 OK", "image/svg+xml",
                           S("<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>"));
    return response_of(arena, "200 OK", "text/plain", nonce_answer_text(arena, visit->nonce));
}
