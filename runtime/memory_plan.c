#include "runtime/memory_plan.h"

#include "generated/ops.h"
#include "ops/rules.h"
#include "runtime/spans.h"
#include "runtime/step.h"

/* A stretch of memory, and the steps for which it is spoken for. Several slots may live in it, in turn or as
 * views. */
typedef struct storage {
    pir_slot *first_slot;
    pir_span span;
    size_t content_until; /* the last step that reads what it holds now */
    struct storage
        *initial; /* of a loop value that took over its operand's storage, where it may stay throughout */
    bool growable;
    struct storage
        *whole; /* the concatenation that it is a piece of; the span's offset is then within that */
    bool is_listed;
    char *address;
    const pir_state *state; /* whose own buffer it is, unless it is still in use when that is stored to */
    size_t stored_at;
} storage;

typedef struct {
    pir_runner *runner;
    storage *storages; /* in order of their first steps */
    size_t count;
    storage **of_slot; /* NULL for an input, a constant, or what the plan computed: these are never written */
    storage **of_state;
} planner;

static size_t later(size_t a, size_t b) {
    return a > b ? a : b;
}

static void live_in(planner *p, size_t slot, storage *s) {
    p->of_slot[slot] = s;
    if (!s) return;
    s->content_until = later(s->content_until, p->runner->schedule->slots[slot].last_use);
    s->span.until = later(s->span.until, s->content_until);
}

static storage *add_storage(planner *p, size_t slot, size_t step, bool growable) {
    storage *s = &p->storages[p->count++];
    pir_slot *first = &p->runner->slots[slot];
    *s = (storage){.first_slot = first,
                   .span = {.from = step, .until = p->runner->schedule->steps[step].end - 1},
                   .growable = growable};
    /* Never empty, so that two storages never have one address. */
    if (!growable)
        s->span.bytes = pir_round_up(later(pir_bytes(&first->tensor), 1),
                                     first->on_device ? PIR_DEVICE_ALIGNMENT : PIR_ALIGNMENT);
    live_in(p, slot, s);
    return s;
}

/* Whether the step may write over operand `at`. With `elementwise`, reading it as another operand too does no
 * harm. */
static bool may_overwrite(const planner *p, size_t index, size_t at, bool elementwise) {
    const pir_step *step = &p->runner->schedule->steps[index];
    const storage *s = p->of_slot[step->operands.at[at]];
    if (!s || s->content_until != index || step->operands.count > PIR_MOST_COMPARED) return false;
    for (size_t i = 0; i < step->operands.count; i++)
        if (i != at && p->of_slot[step->operands.at[i]] == s &&
            !(elementwise && step->operands.at[i] == step->operands.at[at]))
            return false;
    for (size_t i = 0; i < step->results.count; i++)
        if (p->of_slot[step->results.at[i]] == s) return false;
    return true;
}

/* The position among the step's operands of the one whose memory this result can continue in, or SIZE_MAX. */
static size_t donor_of(const planner *p, size_t index, size_t port, size_t item, const pir_slot *result) {
    const pir_step *step = &p->runner->schedule->steps[index];
    const pir_result_def *def = &step->op->def->results[port];
    if (def->storage == PIR_STORAGE_OWN || item >= step->op->operands[def->storage_operand].count)
        return SIZE_MAX;
    size_t at = pir_step_port_start(step, def->storage_operand) + item;
    const pir_slot *operand = pir_slot_at(p->runner, step->operands, at);
    if (operand->on_device != result->on_device) return SIZE_MAX;
    bool reuses = def->storage == PIR_STORAGE_REUSES;
    if (reuses && !(result->planned && pir_type_equal(&result->tensor.type, &operand->tensor.type)))
        return SIZE_MAX;
    /* Ops with more operands, such as batch_norm, may read one after they have written a result. */
    bool elementwise = reuses && step->op->def->operand_count == 2;
    return may_overwrite(p, index, at, elementwise) ? at : SIZE_MAX;
}

static void place_results(planner *p, size_t index) {
    const pir_step *step = &p->runner->schedule->steps[index];
    const size_t *slot = step->results.at;
    for (size_t port = 0; port < step->op->def->result_count; port++) {
        for (size_t item = 0; item < step->op->results[port].count; item++, slot++) {
            pir_slot *result = &p->runner->slots[*slot];
            if (p->runner->schedule->slots[*slot].unwanted &&
                step->op->def->results[port].storage != PIR_STORAGE_UPDATES)
                continue;
            size_t donor = donor_of(p, index, port, item, result);
            if (donor == SIZE_MAX) {
                add_storage(p, *slot, index, !result->planned || step->kind == PIR_STEP_IF);
            } else {
                result->takes_over = step->operands.at[donor] + 1;
                live_in(p, *slot, p->of_slot[step->operands.at[donor]]);
            }
        }
    }
}

/* Where the pieces of a concatenation lie end to end in its result, has each one that dies here written there
 * in the first place. */
static void place_pieces(planner *p, size_t index) {
    const pir_step *step = &p->runner->schedule->steps[index];
    const pir_concat_args *a = p->runner->steps[index].args;
    storage *whole = p->of_slot[step->results.at[0]];
    if (step->on_device || p->runner->steps[index].mode != PIR_RUN_PLANNED) return;
    if (pir_type_product(&a->out->type, 0, pir_axis(pir_int_at(a->axis, 0), a->out->type.rank)) != 1) return;
    for (size_t i = 0, offset = 0; i < a->x.count; offset += pir_bytes(a->x.at[i++])) {
        storage *piece = p->of_slot[step->operands.at[i]];
        if (!piece || piece->growable || piece->state || piece->whole || piece->content_until != index)
            continue;
        if (offset % PIR_ALIGNMENT || !pir_bytes(a->x.at[i])) continue;
        piece->whole = whole;
        piece->span.offset = offset;
    }
}

static void place_loop_values(planner *p, size_t index) {
    const pir_step *step = &p->runner->schedule->steps[index];
    for (size_t i = 0; i < step->carried.count; i++) {
        size_t initial = step->operands.at[i + 1];
        storage *s = add_storage(p, step->carried.at[i], index, true);
        if (!may_overwrite(p, index, i + 1, false)) continue;
        s->initial = p->of_slot[initial];
        s->first_slot->takes_over = initial + 1;
    }
}

/* Keeps all that a collective touches for as long as it may be under way. */
static void hold(planner *p, pir_slot_list slots, size_t until) {
    for (size_t i = 0; i < slots.count; i++) {
        storage *s = p->of_slot[slots.at[i]];
        if (!s) continue;
        s->content_until = later(s->content_until, until);
        s->span.until = later(s->span.until, until);
    }
}

static bool is_in_place(const planner *p, const pir_step *step) {
    return p->runner->state_in_place && p->runner->schedule->states[step->index].is_simple;
}

static void place_load(planner *p, size_t index) {
    const pir_step *step = &p->runner->schedule->steps[index];
    storage *s = p->of_state[step->index] = add_storage(p, step->results.at[0], index, false);
    if (is_in_place(p, step)) s->state = &p->runner->states[step->index];
}

static void place_store(planner *p, size_t index) {
    const pir_step *step = &p->runner->schedule->steps[index];
    storage *s = p->of_state[step->index];
    if (!is_in_place(p, step)) return;
    s->stored_at = index;
    if (p->of_slot[step->operands.at[0]] == s)
        s->stored_at = s->content_until = PIR_FOREVER; /* it stays as it is */
}

static void place_steps(planner *p, size_t from, size_t to) {
    const pir_step *steps = p->runner->schedule->steps;
    for (size_t index = from; index < to; index = steps[index].end) {
        const pir_step *step = &steps[index];
        if (p->runner->steps[index].mode == PIR_RUN_SKIPPED || step->kind == PIR_STEP_INPUT) continue;
        if (step->kind == PIR_STEP_WHILE) {
            place_loop_values(p, index);
            place_steps(p, index + 1, step->end);
            for (size_t i = 0; i < step->results.count; i++)
                live_in(p, step->results.at[i], p->of_slot[step->carried.at[i]]);
        } else if (step->kind == PIR_STEP_LOAD) {
            place_load(p, index);
        } else if (step->kind == PIR_STEP_STORE) {
            place_store(p, index);
        } else if (step->kind == PIR_STEP_ALIAS) {
            live_in(p, step->results.at[0], p->of_slot[step->operands.at[pir_step_aliased(step)]]);
        } else if (step->kind == PIR_STEP_OUTPUT && p->of_slot[step->operands.at[0]]) {
            pir_slot_at(p->runner, step->results, 0)->takes_over = step->operands.at[0] + 1;
            live_in(p, step->results.at[0], p->of_slot[step->operands.at[0]]);
        } else {
            place_results(p, index);
            if (step->op->def == &pir_op_concat) place_pieces(p, index);
            place_steps(p, index + 1, step->end);
            hold(p, step->operands, step->overlaps_until);
            hold(p, step->results, step->overlaps_until);
        }
    }
}

static bool is_in_block(const storage *s, bool on_device) {
    return !s->growable && !s->state && s->first_slot->on_device == on_device;
}

/* Lists the spans of one block in the order in which they are first written. */
static size_t list_spans(const planner *p, bool on_device, pir_span **spans) {
    size_t count = 0;
    for (storage *s = p->storages; s < p->storages + p->count; s++) {
        storage *whole = s;
        while (whole->whole) whole = whole->whole;
        if (!is_in_block(whole, on_device) || whole->is_listed) continue;
        whole->is_listed = true;
        whole->span.from = s->span.from;
        spans[count++] = &whole->span;
    }
    return count;
}

/* Growing means faulting every page in again, so a block that has had to grow leaves room for still larger
 * shapes. Room that is never touched costs nothing. */
static size_t with_headroom(pir_runner *runner, size_t bytes) {
    enum { MOST_HEADROOM = 64 << 20 };
    const pir_device_buffer *outgrown = &runner->memory;
    if (bytes <= outgrown->capacity || bytes > SIZE_MAX / 2) return bytes;
    size_t headroom = !outgrown->data ? 0 : bytes < MOST_HEADROOM ? bytes : MOST_HEADROOM;
    size_t roomy = pir_paged_size(bytes + headroom);
    /* It must not take what scratch and the growing buffers may yet need. */
    return pir_budget_has_room(&runner->budget, 2 * roomy) ? roomy : bytes;
}

static pir_status assign_offsets(const planner *p, bool on_device, pir_error *err) {
    pir_runner *runner = p->runner;
    pir_span **spans = PIR_NEW(&runner->planning, pir_span *, 2 * p->count);
    if (!spans) return pir_out_of_memory(err);
    size_t total = pir_arrange_spans(spans, list_spans(p, on_device, spans), spans + p->count);
    pir_device_buffer *memory = on_device ? &runner->device_memory : &runner->memory;
    PIR_TRY(err,
            on_device ? pir_device_reserve(runner->model->device, memory, total, err)
                      : pir_reserve_on_host(runner, memory, with_headroom(runner, total), err),
            "the tensors");
    for (size_t i = p->count; i-- > 0;) {
        storage *s = &p->storages[i];
        if (is_in_block(s, on_device))
            s->address = (s->whole ? s->whole->address : (char *)memory->data) + s->span.offset;
    }
    return PIR_OK;
}

static void assign_growables(const planner *p, storage **holders) {
    size_t in_use = 0;
    for (storage *s = p->storages; s < p->storages + p->count; s++) {
        if (!s->growable) continue;
        size_t at = in_use > PIR_MOST_COMPARED ? in_use - PIR_MOST_COMPARED : 0;
        while (at < in_use && holders[at]->span.until >= s->span.from) at++;
        in_use = later(in_use, at + 1);
        holders[at] = s;
        s->first_slot->growable = &p->runner->growables[at];
    }
}

pir_status pir_plan_memory(pir_runner *runner, pir_error *err) {
    size_t slots = runner->schedule->slot_count, constants = runner->schedule->constant_count;
    planner p = {runner, pir_arena_alloc_data(&runner->planning, slots - constants, sizeof(storage)), 0,
                 PIR_NEW(&runner->planning, storage *, slots),
                 PIR_NEW(&runner->planning, storage *, runner->schedule->state_count)};
    storage **holders = PIR_NEW(&runner->planning, storage *, slots);
    if (!p.storages || !p.of_slot || !p.of_state || !holders) return pir_out_of_memory(err);
    place_steps(&p, constants, runner->schedule->step_count);
    for (size_t i = p.count; i-- > 0;) {
        storage *s = &p.storages[i];
        if (s->initial) s->initial->span.until = later(s->initial->span.until, s->span.until);
        if (s->span.until > s->stored_at) s->state = NULL;
        if (s->state) s->address = s->state->buffer.data;
    }
    assign_growables(&p, holders);
    PIR_CHECK(assign_offsets(&p, false, err));
    if (runner->stream) PIR_CHECK(assign_offsets(&p, true, err));
    for (size_t slot = constants; slot < slots; slot++)
        if (p.of_slot[slot]) runner->slots[slot].fixed = p.of_slot[slot]->address;
    return PIR_OK;
}
