/* Takes the best of many scores one at a time, so that those never reached are never sorted. */
#ifndef PIR_KERNELS_CPU_RANKING_H
#define PIR_KERNELS_CPU_RANKING_H

#include <stddef.h>

/* The higher score comes first, and of equal scores the lower id. */
typedef struct {
    double score;
    size_t id;
} pir_ranked;

/* A heap, in the caller's array. */
typedef struct {
    pir_ranked *at;
    size_t count;
} pir_ranking;

pir_ranking pir_ranking_of(pir_ranked *items, size_t count);
/* The ranking must not be empty. */
pir_ranked pir_ranking_take(pir_ranking *ranking);

#endif
