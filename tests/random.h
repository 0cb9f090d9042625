/* The tests' seeded numbers, which are the same on every machine. */
#ifndef PIR_TESTS_RANDOM_H
#define PIR_TESTS_RANDOM_H

#include <stdint.h>

/* Below 2^31. */
static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
    return (uint32_t)(*state >> 33);
}

/* A state whose numbers owe nothing to those of the next seed. */
static inline uint64_t scrambled_seed(uint64_t seed) {
    return seed * 0x9e3779b97f4a7c15U;
}

#endif
