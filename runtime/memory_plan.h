#ifndef PIR_RUNTIME_MEMORY_PLAN_H
#define PIR_RUNTIME_MEMORY_PLAN_H

#include "runtime/runner.h"

/* Decides which slots share memory, and gives each an offset in the runner's one block or, where its size is
 * not planned, a growable buffer that it shares with slots of other lifetimes. */
pir_status pir_plan_memory(pir_runner *runner, pir_error *err);

#endif
