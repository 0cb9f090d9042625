/* A client's side of the wire: a thread that keeps one connection, and carries exchanges over it. */
#ifndef PIR_SERVICE_LINK_H
#define PIR_SERVICE_LINK_H

#include <stdatomic.h>

#include "service/address.h"
#include "service/frame.h"

/* One request and its reply. It is the link's from pir_link_submit until `conclude`. */
typedef struct pir_exchange {
    int64_t id;
    pir_packet *packet; /* the link takes it over */
    double seconds;     /* that it may take */
    /* Is called once, on the link's thread, with either the reply or the reason for having none. */
    void (*conclude)(struct pir_exchange *self, const pir_frame *reply, pir_rpc_code code,
                     const pir_error *reason);

    atomic_bool is_given_up;
    double deadline_ms;
    struct pir_exchange *next;
} pir_exchange;

/* The code for a failure to read a reply, whose reason it completes. */
pir_rpc_code pir_unread_reply(pir_status status, pir_error *reason);

typedef struct pir_link pir_link;

/* `limit`, on the size of a reply, must outlive the link. */
pir_status pir_link_create(const pir_addresses *addresses, const size_t *limit, pir_link **link,
                           pir_error *err);
/* Accepts NULL. First concludes the exchanges that are left. */
void pir_link_free(pir_link *link);

/* Any thread may call these. */
void pir_link_submit(pir_link *link, pir_exchange *exchange);
/* Has it concluded soon. */
void pir_link_give_up(pir_link *link, pir_exchange *exchange);
bool pir_link_is_this_thread(const pir_link *link);

#endif
