#include "service/address.h"

#include <string.h>

#include "service/loop.h"

enum { MAX_PORT = 65535, MAX_PORT_DIGITS = 5, LOOPBACK_NET = 127 };

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

pir_status pir_endpoint_parse(const char *text, size_t length, pir_endpoint *endpoint, pir_error *err) {
    const char *start = text, *end = text + length;
    while (start < end && is_space(*start)) start++;
    while (start < end && is_space(end[-1])) end--;
    const char *port = end;
    while (port > start && port[-1] >= '0' && port[-1] <= '9') port--;
    bool has_port = port < end && end - port <= MAX_PORT_DIGITS && port > start && port[-1] == ':';
    size_t host_length = has_port ? (size_t)(port - 1 - start) : 0;
    bool in_brackets = host_length > 2 && start[0] == '[' && start[host_length - 1] == ']';
    if (in_brackets) {
        start++;
        host_length -= 2;
    }
    *endpoint = (pir_endpoint){0};
    for (const char *digit = port; has_port && digit < end; digit++)
        endpoint->port = endpoint->port * 10 + (*digit - '0');
    PIR_REQUIRE(err,
                host_length && host_length <= PIR_MAX_HOST_BYTES && endpoint->port <= MAX_PORT &&
                    (in_brackets || !memchr(start, ':', host_length)),
                "expected HOST:PORT, such as 127.0.0.1:8010 or [::1]:8010, not '%.*s'", (int)length, text);
    memcpy(endpoint->host, start, host_length);
    return PIR_OK;
}

pir_status pir_endpoint_choose(const char *list, size_t rank, pir_endpoint *endpoint, size_t *count,
                               pir_error *err) {
    PIR_REQUIRE(err, list, "no server was given");
    *count = 1;
    for (const char *at = list; *at; at++) *count += *at == ',';
    for (size_t i = 0; i < *count; i++) {
        size_t length = strcspn(list, ",");
        pir_endpoint item;
        PIR_CHECK(pir_endpoint_parse(list, length, &item, err));
        if (i == rank % *count) *endpoint = item;
        list += length + 1;
    }
    return PIR_OK;
}

static void gather(const struct addrinfo *found, int family, pir_addresses *addresses) {
    for (; found && addresses->count < PIR_MAX_ADDRESSES; found = found->ai_next)
        if (found->ai_family == family)
            memcpy(&addresses->at[addresses->count++], found->ai_addr, found->ai_addrlen);
}

pir_status pir_endpoint_resolve(const pir_endpoint *endpoint, pir_addresses *addresses, pir_error *err) {
    char port[16];
    snprintf(port, sizeof port, "%d", endpoint->port);
    *addresses = (pir_addresses){0};
    uv_loop_t loop;
    uv_getaddrinfo_t lookup;
    PIR_CHECK(pir_loop_open(&loop, NULL, err));
    int failure = uv_getaddrinfo(&loop, &lookup, NULL, endpoint->host, port,
                                 &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (!failure) {
        gather(lookup.addrinfo, AF_INET, addresses);
        gather(lookup.addrinfo, AF_INET6, addresses);
        uv_freeaddrinfo(lookup.addrinfo);
    }
    uv_loop_close(&loop);
    if (addresses->count) return PIR_OK;
    if (failure == UV_ENOMEM || failure == UV_EAI_MEMORY) return pir_out_of_memory(err);
    return pir_fail(err, PIR_IO, "cannot find the host %s: %s", endpoint->host,
                    uv_strerror(failure ? failure : UV_EAI_NODATA));
}

pir_endpoint pir_address_endpoint(const pir_address *address) {
    bool is_v4 = address->any.sa_family == AF_INET;
    pir_endpoint endpoint = {.port = ntohs(is_v4 ? address->v4.sin_port : address->v6.sin6_port)};
    if (is_v4)
        uv_ip4_name(&address->v4, endpoint.host, sizeof endpoint.host);
    else
        uv_ip6_name(&address->v6, endpoint.host, sizeof endpoint.host);
    return endpoint;
}

bool pir_address_is_loopback(const pir_address *address) {
    if (address->any.sa_family == AF_INET) return ntohl(address->v4.sin_addr.s_addr) >> 24 == LOOPBACK_NET;
    const struct in6_addr *v6 = &address->v6.sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(v6) || (IN6_IS_ADDR_V4MAPPED(v6) && v6->s6_addr[12] == LOOPBACK_NET);
}

pir_endpoint_text pir_endpoint_describe(pir_endpoint endpoint) {
    pir_endpoint_text shown;
    bool is_v6 = strchr(endpoint.host, ':');
    snprintf(shown.text, sizeof shown.text, "%s%s%s:%d", is_v6 ? "[" : "", endpoint.host, is_v6 ? "]" : "",
             endpoint.port);
    return shown;
}
