/* Upright boxes. Unless they are `normalized` their coordinates count pixels, and both ends are inside. */
#ifndef PIR_KERNELS_CPU_REAL_BOX_H
#define PIR_KERNELS_CPU_REAL_BOX_H

#include "kernels/cpu/typed.h"

typedef struct {
    pir_element left, top, right, bottom;
} pir_box;

/* Unlike fmin and fmax, these compile to one instruction. */
static inline pir_element pir_lesser(pir_element a, pir_element b) {
    return b < a ? b : a;
}

static inline pir_element pir_greater(pir_element a, pir_element b) {
    return a < b ? b : a;
}

static inline pir_box pir_box_at(const pir_element *boxes, size_t index) {
    const pir_element *box = boxes + 4 * index;
    return (pir_box){box[0], box[1], box[2], box[3]};
}

static inline void pir_box_store(pir_element *boxes, size_t index, pir_box box) {
    memcpy(boxes + 4 * index, &box, sizeof box);
}

static inline pir_element pir_box_width(pir_box box, bool normalized) {
    return box.right - box.left + (pir_element)!normalized;
}

static inline pir_element pir_box_height(pir_box box, bool normalized) {
    return box.bottom - box.top + (pir_element)!normalized;
}

static inline pir_element pir_box_area(pir_box box, bool normalized) {
    if (box.right < box.left || box.bottom < box.top) return 0;
    return pir_box_width(box, normalized) * pir_box_height(box, normalized);
}

/* It is inside out if the two do not meet. */
static inline pir_box pir_box_intersection(pir_box a, pir_box b) {
    return (pir_box){pir_greater(a.left, b.left), pir_greater(a.top, b.top), pir_lesser(a.right, b.right),
                     pir_lesser(a.bottom, b.bottom)};
}

/* Intersection over union. */
static inline pir_element pir_box_overlap(pir_box a, pir_box b, bool normalized) {
    if (b.left > a.right || b.right < a.left || b.top > a.bottom || b.bottom < a.top) return 0;
    pir_box both = pir_box_intersection(a, b);
    pir_element shared = pir_box_width(both, normalized) * pir_box_height(both, normalized);
    return shared / (pir_box_area(a, normalized) + pir_box_area(b, normalized) - shared);
}

/* Adaptive suppression grows stricter with each box that it keeps. */
static inline pir_element pir_lowered_threshold(pir_element threshold, float eta) {
    return eta < 1 && threshold > 0.5f ? threshold * eta : threshold;
}

static inline pir_element pir_within_edge(pir_element value, pir_element edge) {
    return pir_greater(pir_lesser(value, edge), 0);
}

/* Moves every coordinate into [0, right] or [0, bottom]. */
static inline pir_box pir_box_clipped(pir_box box, pir_element right, pir_element bottom) {
    return (pir_box){pir_within_edge(box.left, right), pir_within_edge(box.top, bottom),
                     pir_within_edge(box.right, right), pir_within_edge(box.bottom, bottom)};
}

/* Clips it to an image as that was before scaling. `info` is the scaled height and width, and the scale. */
static inline pir_box pir_box_in_image(pir_box box, const pir_element *info) {
    return pir_box_clipped(box, round(info[1] / info[2]) - 1, round(info[0] / info[2]) - 1);
}

/* Moves a box by fractions of its size and grows it by logarithms, which are held to `most_growth`. */
static inline pir_box pir_box_shifted(pir_box box, const pir_element *shift, pir_element most_growth,
                                      bool normalized) {
    pir_element width = pir_box_width(box, normalized), height = pir_box_height(box, normalized);
    pir_element x = shift[0] * width + (box.left + width / 2), y = shift[1] * height + (box.top + height / 2);
    width *= exp(pir_lesser(shift[2], most_growth));
    height *= exp(pir_lesser(shift[3], most_growth));
    pir_element pixel = (pir_element)!normalized;
    return (pir_box){x - width / 2, y - height / 2, x + width / 2 - pixel, y + height / 2 - pixel};
}

#endif
