/* Counting and refusing allocations, in the tests that are given to pirogue_watch_heap in CMake. */
#ifndef PIR_TESTS_HEAP_WATCH_H
#define PIR_TESTS_HEAP_WATCH_H

#include "pirogue/model.h"

extern _Atomic size_t allocations, allocated_bytes;

/* Checks that only the first run on `inputs` allocates, and frees the model. */
void check_repeats(pir_model *model, const char *inputs);
/* Refuses the Nth allocation, for each N that the attempt reaches. It must succeed or give PIR_NO_MEMORY. */
void refuse_each_allocation(pir_status (*attempt)(const void *job), const void *job);

#endif
