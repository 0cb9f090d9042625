/* A job in one process: a thread for each rank runs the real executor, and the linker puts this in place of
 * the communicator. Nothing is buffered, so a plan that could deadlock does. */
#ifndef PIR_TESTS_SHARDING_SIMULATION_H
#define PIR_TESTS_SHARDING_SIMULATION_H

#include "pirogue/comm_table.h"
#include "tests/sharding/trial.h"

typedef struct {
    trial_result results[MOST_RANKS];
    int64_t sent[MOST_RANKS]; /* in messages */
    unsigned collectives;     /* a bit for each kind that ran */
    bool exchanged;
} simulation;

/* `scratch` has an arena for each rank. The results live in `arena`. */
pir_status simulate(const trial *t, pir_arena *arena, pir_arena *scratch, simulation *run, pir_error *err);

#endif
