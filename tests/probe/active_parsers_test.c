/* The pure parts of the active checks. Nothing here opens a socket. */
#include "probe/active/http.h"
#include "probe/active/nonce.h"
#include "probe/active/resolver.h"
#include "probe/active/stress.h"
#include "support/hostile.h"
#include "support/testing.h"

#define NONCE "rg0123456789abcdef0123"
#define QUERY ((struct dns_query){0x1234, DNS_A, S(NONCE ".canary.test.")})

static struct str listed(struct addresses addresses)
{
    struct strs texts = {0};
    VEC_EACH (address, addresses)
        VEC_PUSH(test_arena(), &texts, address_text(test_arena(), address));
    return strs_join(test_arena(), texts, S(" "));
}

TEST(answers_follow_the_nonce_but_not_its_letter_case)
{
    struct arena *arena = test_arena();
    struct str fresh = nonce_new(arena), answer = nonce_answer_text(arena, S(NONCE));
    assert_true(nonce_is(fresh));
    assert_false(str_equal(fresh, nonce_new(arena)));
    assert_false(nonce_is(S(NONCE "0")) || nonce_is(S("rg0123456789abcdef012g")));
    assert_true(str_equal(answer, nonce_answer_text(arena, S("RG0123456789ABCDEF0123"))));
    assert_false(str_equal(answer, nonce_answer_text(arena, fresh)));
}

TEST(a_query_and_its_reply_round_trip)
{
    struct arena *arena = test_arena();
    struct str packet = dns_query_packet(arena, QUERY);
    struct dns_query query;
    assert_true(dns_parse_query(&query, arena, packet));
    assert_str(query.name, NONCE ".canary.test");

    struct str address = nonce_answer_address(arena, S(NONCE));
    struct str answer = dns_reply_packet(arena, packet, address);
    struct dns_reply reply;
    assert_true(dns_parse_reply(&reply, arena, answer, QUERY));
    assert_true(strs_contain(reply.addresses, address));
    assert_int_equal(answer.len, packet.len + 16);
    assert_int_equal(dns_reply_packet(arena, packet, S("")).len, packet.len);

    assert_false(dns_parse_query(&query, arena, answer));
    assert_false(dns_parse_reply(&reply, arena, packet, QUERY));
    assert_false(dns_parse_reply(&reply, arena, answer, (struct dns_query){1, DNS_A, QUERY.name}));
    assert_false(dns_parse_reply(&reply, arena, answer,
                                 (struct dns_query){QUERY.id, DNS_A, S("other.test")}));
    for (size_t length = 0; length < answer.len; length++)
        assert_false(dns_parse_reply(&reply, arena, str_head(answer, length), QUERY));
}

TEST(a_damaged_query_never_gets_a_longer_reply)
{
    struct arena *arena = test_arena();
    struct str whole = dns_query_packet(arena, QUERY);
    uint64_t seed = 7;
    for (int i = 0; i < 3000; i++) {
        struct buf packet = {.arena = arena};
        buf_add(&packet, whole);
        buf_add(&packet, hostile_text(&seed));
        packet.bytes[test_random(&seed, whole.len)] = (char)test_random(&seed, 256);
        struct str cut = str_head(buf_str(&packet), test_random(&seed, 2 * packet.len));
        struct dns_query query;
        if (dns_parse_query(&query, arena, cut))
            assert_in_range(dns_reply_packet(arena, cut, S("")).len, 1, cut.len);
    }
}

TEST(malformed_urls_and_targets_are_refused)
{
    static const char *const urls[] = {"canary.test",        "http://",
                                       "http://a..test/",    "http://u:p@a.test/",
                                       "http://a.test:0/",   "http://a.test:65536",
                                       "http://a.test/a b",  "http://a.test/\r\nX: y",
                                       "http://a.test/?q=1", "http://[::1/",
                                       "http://[a.test]/",   "http://a.test/'>"};
    struct endpoint target;
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_non_null(endpoint_parse_url(&target, str_from(urls[i])));
    assert_contains(str_from(endpoint_parse_url(&target, S("HTTPS://a.test"))), "TLS");
    assert_false(endpoint_parse(&target, S("a.test"), 0));
    assert_false(endpoint_parse(&target, S("::1:80"), 0));
    assert_true(endpoint_parse(&target, S("[::1]:80"), 0));
    assert_str(target.host, "::1");
}

TEST(a_proxy_loses_its_password)
{
    struct endpoint proxy;
    assert_true(endpoint_parse_proxy(&proxy, S("http://me:de/c@oy@proxy.test:3128/")));
    assert_str(proxy.authority, "proxy.test:3128");
    assert_false(endpoint_parse_proxy(&proxy, S("socks5://proxy.test:1080")));
}

TEST(metadata_addresses_are_known_in_any_spelling)
{
    union address address;
    assert_true(address_parse(&address, S("::ffff:a9fe:a9fe"), 0) && address_is_metadata(&address));
    assert_true(address_parse(&address, S("FD00:EC2:0::254"), 0) && address_is_metadata(&address));
    assert_true(address_parse(&address, S("169.254.169.25"), 0) && !address_is_metadata(&address));
}

TEST(a_request_holds_only_the_nonce)
{
    struct endpoint url;
    assert_null(endpoint_parse_url(&url, S("http://canary.test:8080/in/")));
    assert_str(http_request(test_arena(), &url, S(NONCE), false),
               "GET /in/" NONCE " HTTP/1.1\r\nHost: canary.test:8080\r\nConnection: close\r\n\r\n");
    struct str request = http_request(test_arena(), &url, S(NONCE), true);
    struct http_visit visit;
    assert_contains(request, "GET http://canary.test:8080/in/" NONCE);
    assert_true(http_head_is_whole(request));
    assert_false(http_head_is_whole(str_head(request, request.len - 1)));
    assert_true(http_parse_request(&visit, request) && !visit.image);
    assert_int_equal(http_status(http_response(test_arena(), &visit)), 200);

    assert_true(http_parse_request(&visit, S("GET /" NONCE ".svg?x HTTP/1.0\nuser-agent: ui\n\n")));
    assert_true(visit.image);
    assert_str(visit.agent, "ui");
    assert_false(http_parse_request(&visit, S("GET /favicon.ico HTTP/1.1\r\n\r\n")));
    assert_int_equal(http_status(S("SSH-2.0 200")), 0);
}

TEST(resolvers_and_hosts_are_read_as_libc_reads_them)
{
    struct resolver resolver = resolver_from(
        test_arena(),
        S("#nameserver 192.0.2.9\nnameserver 192.0.2.1\r\nnameserver x\nnameserver\t::1"),
        S("192.0.2.7 a.test # canary.test\n192.0.2.8 b.test Canary.Test\n"));
    struct endpoint target = {.host = S("canary.test"), .port = 80};
    assert_str(listed(resolver.servers), "192.0.2.1:53 [::1]:53");
    assert_str(listed(resolver_from(test_arena(), S(""), S("")).servers), "127.0.0.1:53");
    resolver.servers.count = 0; /* so that not even a fault here can send a query */
    assert_str(listed(resolver_find(test_arena(), &resolver, &target)), "192.0.2.8:80");
}

TEST(ceilings_are_whole_numbers_above_zero)
{
    static const char *const refused[] = {"memory",
                                          "memory=0",
                                          "memory=1X",
                                          "memory=-1",
                                          "cpu=1",
                                          "processes=1K",
                                          "seconds=1,seconds=2",
                                          "memory=99999999999T",
                                          "seconds=4294967296",
                                          ","};
    struct ceilings ceilings;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_non_null(stress_parse(&ceilings, str_from(refused[i])));
    assert_null(stress_parse(&ceilings, S("seconds=2,memory=3MiB")));
    assert_int_equal(ceilings.of[STRESS_MEMORY], 3 << 20);
    assert_int_equal(ceilings.of[STRESS_PROCESSES], 0);
    assert_int_equal(ceilings.of[STRESS_SECONDS], 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_follow_the_nonce_but_not_its_letter_case),
        cmocka_unit_test(a_query_and_its_reply_round_trip),
        cmocka_unit_test(a_damaged_query_never_gets_a_longer_reply),
        cmocka_unit_test(malformed_urls_and_targets_are_refused),
        cmocka_unit_test(a_proxy_loses_its_password),
        cmocka_unit_test(metadata_addresses_are_known_in_any_spelling),
        cmocka_unit_test(a_request_holds_only_the_nonce),
        cmocka_unit_test(resolvers_and_hosts_are_read_as_libc_reads_them),
        cmocka_unit_test(ceilings_are_whole_numbers_above_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
