/* The overlap of two polygons, neither of which crosses itself. */
#ifndef PIR_KERNELS_CPU_POLYGON_H
#define PIR_KERNELS_CPU_POLYGON_H

#include <stddef.h>

typedef struct {
    double x, y;
} pir_corner;

/* Intersection over union. The corners may run either way round. */
double pir_polygon_overlap(const pir_corner *a, const pir_corner *b, size_t corners);

#endif
