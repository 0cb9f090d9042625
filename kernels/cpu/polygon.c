/* A polygon is the signed sum of the strips under its edges, so the intersection of two is the signed sum of
 * what each pair of strips shares. */
#include "kernels/cpu/polygon.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    pir_corner from, to;
} edge;

static edge edge_of(const pir_corner *polygon, size_t corners, size_t index) {
    return (edge){polygon[index], polygon[(index + 1) % corners]};
}

static double height_at(edge e, double x) {
    return e.from.y + (e.to.y - e.from.y) * (x - e.from.x) / (e.to.x - e.from.x);
}

static double shared_strip(edge a, edge b) {
    double left = fmax(fmin(a.from.x, a.to.x), fmin(b.from.x, b.to.x));
    double right = fmin(fmax(a.from.x, a.to.x), fmax(b.from.x, b.to.x));
    if (!(left < right)) return 0;
    double a0 = height_at(a, left), a1 = height_at(a, right), b0 = height_at(b, left),
           b1 = height_at(b, right);
    double gap0 = a0 - b0, gap1 = a1 - b1, low0 = fmin(a0, b0), low1 = fmin(a1, b1);
    double height = (low0 + low1) / 2;
    if (gap0 * gap1 < 0) { /* the edges cross */
        double part = gap0 / (gap0 - gap1), crossing = a0 + part * (a1 - a0);
        height = (part * low0 + (1 - part) * low1 + crossing) / 2;
    }
    bool same_way = (a.from.x < a.to.x) == (b.from.x < b.to.x);
    return (same_way ? height : -height) * (right - left);
}

static double area_of(const pir_corner *polygon, size_t corners) {
    double twice = 0;
    for (size_t i = 0; i < corners; i++) {
        edge e = edge_of(polygon, corners, i);
        twice += (e.to.x - e.from.x) * (e.from.y + e.to.y);
    }
    return fabs(twice) / 2;
}

double pir_polygon_overlap(const pir_corner *a, const pir_corner *b, size_t corners) {
    double area_a = area_of(a, corners), area_b = area_of(b, corners), shared = 0;
    if (area_a == 0 || area_b == 0) return 0;
    for (size_t i = 0; i < corners; i++)
        for (size_t j = 0; j < corners; j++)
            shared += shared_strip(edge_of(a, corners, i), edge_of(b, corners, j));
    shared = fabs(shared);
    return shared / (area_a + area_b - shared);
}
