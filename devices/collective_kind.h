/* What the kinds of collective have in common. */
#ifndef PIR_DEVICES_COLLECTIVE_KIND_H
#define PIR_DEVICES_COLLECTIVE_KIND_H

#include "pirogue/comm_table.h"

static inline bool pir_collective_reduces(pir_collective_kind kind) {
    return kind == PIR_ALL_REDUCE || kind == PIR_REDUCE || kind == PIR_REDUCE_SCATTER;
}

static inline bool pir_collective_has_root(pir_collective_kind kind) {
    return kind == PIR_REDUCE || kind == PIR_BROADCAST || kind == PIR_SCATTER || kind == PIR_GATHER;
}

#endif
