#include "cli/input/picture.h"

#include <errno.h>
#include <libexif/exif-data.h>
#include <math.h>
#include <stb_image.h>

#include "base/file.h"
#include "base/memory.h"

/* ---- Decoding. When stb_image or libexif lacks memory, only errno tells that from a bad file. ---- */

pir_status recognize_picture(const char *path, bool *is_picture, pir_error *err) {
    pir_reader reader;
    int width, height, channels;
    PIR_CHECK(pir_reader_open(&reader, path, err));
    errno = 0;
    *is_picture = stbi_info_from_file(reader.stream, &width, &height, &channels);
    int failure = !*is_picture && (errno == ENOMEM || ferror(reader.stream)) ? errno : 0;
    pir_reader_close(&reader);
    return failure ? pir_system_failure(err, "read", path, failure) : PIR_OK;
}

/* From 1 to 8 if the file says, as a camera's does. */
static int orientation_of(const uint8_t *bytes, size_t size) {
    ExifData *exif = exif_data_new_from_data(bytes, (unsigned)size);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    bool is_sound = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort);
    int orientation = is_sound ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 0;
    exif_data_unref(exif);
    return orientation;
}

static void orient(picture *p, int orientation) {
    enum { MIRROR = 1, FLIP = 2, TRANSPOSE = 4 }; /* done in this order */
    static const uint8_t moves[] = {[2] = MIRROR,      MIRROR | FLIP,    FLIP,
                                    TRANSPOSE,         FLIP | TRANSPOSE, MIRROR | FLIP | TRANSPOSE,
                                    MIRROR | TRANSPOSE};
    int move = orientation < (int)PIR_COUNT(moves) ? moves[orientation] : 0;
    if (move & MIRROR) {
        p->corner += (p->width - 1) * p->right;
        p->right = -p->right;
    }
    if (move & FLIP) {
        p->corner += (p->height - 1) * p->down;
        p->down = -p->down;
    }
    if (move & TRANSPOSE) *p = (picture){p->height, p->width, p->pixels, p->corner, p->down, p->right};
}

/* stb_image makes up what some formats lack at their end. So it is also given the zero that follows `bytes`,
 * and a picture that takes it is cut short. */
static pir_status read_pixels(char *bytes, int size, picture *p, pir_error *err) {
    int channels;
    FILE *stream = fmemopen(bytes, (size_t)size + 1, "rb");
    if (!stream) return pir_out_of_memory(err);
    errno = 0;
    p->pixels = stbi_load_from_file(stream, &p->width, &p->height, &channels, PICTURE_CHANNELS);
    bool lacks_memory = !p->pixels && errno == ENOMEM, is_whole = ftell(stream) <= size;
    fclose(stream);
    if (lacks_memory) return pir_out_of_memory(err);
    PIR_REQUIRE(err, is_whole, "the picture is cut short; copy or download it again");
    PIR_REQUIRE(err, p->pixels, "the picture cannot be decoded (%s); save it again as JPEG or PNG",
                stbi_failure_reason());
    return PIR_OK;
}

static pir_status decode(char *file, int size, picture *p, pir_error *err) {
    const uint8_t *bytes = (const uint8_t *)file;
    int width = 0, height = 0, channels;
    errno = 0;
    if (!stbi_info_from_memory(bytes, size, &width, &height, &channels) && errno == ENOMEM)
        return pir_out_of_memory(err); /* or the limit would go unchecked */
    PIR_REQUIRE(err, (int64_t)width * height <= MAX_PICTURE_PIXELS,
                "%dx%d is more than the limit of %d pixels", width, height, MAX_PICTURE_PIXELS);
    PIR_REQUIRE(err, *file != 'P' || !stbi_is_16_bit_from_memory(bytes, size), /* stb_image misreads it */
                "a PNM picture of 16 bits cannot be read; save it as PNG");
    PIR_CHECK(read_pixels(file, size, p, err));
    PIR_REQUIRE(err, p->width > 0 && p->height > 0, "the picture has no pixels");
    p->corner = p->pixels;
    p->right = PICTURE_CHANNELS;
    p->down = p->width * p->right;
    errno = 0;
    int orientation = orientation_of(bytes, (size_t)size);
    if (!orientation && errno == ENOMEM) return pir_out_of_memory(err);
    orient(p, orientation);
    return PIR_OK;
}

pir_status picture_load(const char *path, picture *p, pir_error *err) {
    char *bytes;
    size_t size;
    *p = (picture){0};
    PIR_CHECK(pir_file_read(path, MAX_PICTURE_BYTES, &bytes, &size, err));
    pir_status status = decode(bytes, (int)size, p, err);
    pir_free(bytes);
    return status == PIR_OK ? PIR_OK : pir_within(err, status, "%s", path);
}

void picture_free(picture *p) {
    stbi_image_free(p->pixels);
}

void picture_flatten(picture *p) {
    uint8_t *end = p->pixels + (size_t)p->width * (size_t)p->height * PICTURE_CHANNELS;
    for (uint8_t *pixel = p->pixels; pixel < end; pixel += PICTURE_CHANNELS) {
        for (int c = 0; c < ALPHA && pixel[ALPHA] < 255; c++)
            pixel[c] = (uint8_t)(255 - ((255 - pixel[c]) * pixel[ALPHA] + 127) / 255);
        pixel[ALPHA] = 255;
    }
}

/* ---- Resampling ---- */

/* The pixels under the triangle. Pixel i has its centre at i. */
typedef struct {
    double centre;
    int first, last;
} span;

static span span_of(picture_axis axis, int64_t place, int size) {
    double centre = ((double)(axis.first + place) + 0.5) * axis.scale - 0.5;
    return (span){centre, (int)fmax(ceil(centre - axis.radius), 0),
                  (int)fmin(floor(centre + axis.radius), size - 1)};
}

void picture_sample(const picture *p, picture_axis across, picture_axis down, int64_t x, int64_t y,
                    double colour[PICTURE_CHANNELS]) {
    span columns = span_of(across, x, p->width), rows = span_of(down, y, p->height);
    double total = 0, sums[PICTURE_CHANNELS] = {0};
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            double weight =
                (down.radius - fabs(row - rows.centre)) * (across.radius - fabs(column - columns.centre));
            const uint8_t *pixel = p->corner + row * p->down + column * p->right;
            for (int c = 0; c < PICTURE_CHANNELS; c++) sums[c] += weight * pixel[c];
            total += weight;
        }
    }
    for (int c = 0; c < PICTURE_CHANNELS; c++) colour[c] = sums[c] / total;
}
