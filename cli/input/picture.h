/* Picture files, as a viewer shows them. */
#ifndef PIR_CLI_INPUT_PICTURE_H
#define PIR_CLI_INPUT_PICTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define PICTURE_FORMATS "JPEG, PNG, BMP, GIF, PNM or TGA"
enum { MAX_PICTURE_PIXELS = 1 << 28, MAX_PICTURE_BYTES = 1 << 30 };

enum { RED, GREEN, BLUE, ALPHA, PICTURE_CHANNELS };

/* The pixels stay as the file has them; `corner` and the steps turn them as its EXIF orientation says. */
typedef struct {
    int width, height;
    uint8_t *pixels;
    const uint8_t *corner;
    ptrdiff_t right, down;
} picture;

/* Goes by the file's first bytes. */
pir_status recognize_picture(const char *path, bool *is_picture, pir_error *err);
/* Free it even after a failure. */
pir_status picture_load(const char *path, picture *p, pir_error *err);
void picture_free(picture *p);
/* Lays it on a white ground, which leaves it opaque. */
void picture_flatten(picture *p);

/* Which of a picture's pixels make up those of a copy of another size, along one axis. */
typedef struct {
    double scale;  /* the picture's pixels to each of the copy's */
    int64_t first; /* where the copy starts in the whole scaled picture */
    double radius; /* of the triangle that weighs them, in the picture's pixels */
} picture_axis;

/* One pixel of the copy, by bilinear interpolation. Each channel is from 0 to 255. */
void picture_sample(const picture *p, picture_axis across, picture_axis down, int64_t x, int64_t y,
                    double colour[PICTURE_CHANNELS]);

#endif
