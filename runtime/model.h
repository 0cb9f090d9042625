/* A model: an optimised program, lowered to a list of steps that each have their kernel. */
#ifndef PIR_RUNTIME_MODEL_H
#define PIR_RUNTIME_MODEL_H

#include "base/budget.h"
#include "base/map.h"
#include "pirogue/model.h"
#include "runtime/placement.h"
#include "runtime/schedule.h"

typedef struct {
    const char *name;
    pir_type declared;
    int64_t lod_levels;
    size_t max_bytes; /* of one that is made up: the model's limit */
} pir_input_info;

struct pir_model {
    pir_program *program;
    pir_schedule schedule;
    pir_input_info *inputs;
    pir_map inputs_by_name;
    pir_type *output_types; /* for the inputs as they are declared */
    pir_arena packed;       /* what the kernels prepared */
    pir_budget budget;      /* holds that and the weights on the host; each runner's starts from it */
    double deadline;
    bool is_sharded;
    size_t weight_bytes; /* that this rank kept, before any was folded or packed */

    pir_device *device; /* NULL for the CPU */
    pir_device_buffer constants;
    pir_fallbacks fallbacks;
};

/* The index of the input with that name, or their count if there is none. */
size_t pir_model_find_input(const pir_model *model, const char *name);

/* Why an op of a verified program cannot run, such as having no kernel for its dtype; PIR_OK if it can. */
pir_status pir_op_check_runnable(const pir_op *op, pir_error *err);

#endif
