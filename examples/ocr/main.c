/* Finds and prints the text of photos, with the PP-OCR models in a folder:
 *     ocr models photo.jpg
 */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "detect.h"
#include "models.h"
#include "order.h"

#define LEAST_CONFIDENCE 0.5
enum { USUAL_SIDE = 960, LEAST_SIDE = 32, MOST_SIDE = 8192 };

static const char usage[] =
    "Usage: ocr [options] MODELS PHOTO...\n\n"
    "Prints the text of each photo. The folder MODELS has PP-OCR models with 'det', 'rec' and,\n"
    "for text that is upside down, 'cls' or 'textline_ori' in their names.\n\n"
    "Options:\n"
    "      --dictionary FILE   the recogniser's characters (default: the file in MODELS that fits)\n"
    "      --side N            looks for text with the longer side at most N: 32 to 8192 (default: 960)\n"
    "      --boxes             starts each line with its confidence and its four corners\n"
    "  -h, --help              shows this text\n";

typedef struct {
    const char *dictionary;
    int side;
    bool shows_boxes;
} settings;

static void print_line(const line *l, bool shows_box) {
    static const point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    if (shows_box) printf("%.3f\t", l->confidence);
    for (int i = 0; i < 4 && shows_box; i++) {
        point at = point_in(l->place, corners[i].x, corners[i].y);
        printf("%ld,%ld%c", lround(at.x), lround(at.y), i < 3 ? ' ' : '\t');
    }
    puts(l->text);
}

static void print_text(models *m, const char *path, const settings *s) {
    size_t box_count, count = 0;
    photo p = load_photo(path);
    box *boxes = detect(&m->detector, &p, s->side, &box_count);
    line *lines = allocate(box_count, sizeof *lines);
    for (size_t i = 0; i < box_count; i++) {
        line l = read_line(&m->reader, &p, boxes[i]);
        if (l.confidence >= LEAST_CONFIDENCE)
            lines[count++] = l;
        else
            free(l.text);
    }
    sort_lines(lines, count);
    for (size_t i = 0; i < count; i++) {
        print_line(&lines[i], s->shows_boxes);
        free(lines[i].text);
    }
    if (!count) fprintf(stderr, "ocr: found no text in %s\n", path);
    free(lines);
    free(boxes);
    free_photo(&p);
}

static _Noreturn void misuse(void) {
    fputs(usage, stderr);
    exit(2);
}

static int parse_side(const char *text) {
    char *end;
    long side = strtol(text, &end, 10);
    if (*end || side < LEAST_SIDE || side > MOST_SIDE) misuse();
    return (int)side;
}

static settings parse_options(int argc, char **argv) {
    static const struct option options[] = {{"dictionary", required_argument, NULL, 'd'},
                                            {"side", required_argument, NULL, 's'},
                                            {"boxes", no_argument, NULL, 'b'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    settings s = {.side = USUAL_SIDE};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'd': s.dictionary = optarg; break;
        case 's': s.side = parse_side(optarg); break;
        case 'b': s.shows_boxes = true; break;
        case 'h': fputs(usage, stdout); exit(0);
        default: misuse();
        }
    }
    if (argc - optind < 2) misuse();
    return s;
}

int main(int argc, char **argv) {
    settings s = parse_options(argc, argv);
    models m = open_models(argv[optind], s.dictionary);
    for (int first = optind + 1, i = first; i < argc; i++) {
        if (argc - first > 1) printf("%s==> %s <==\n", i > first ? "\n" : "", argv[i]);
        print_text(&m, argv[i], &s);
    }
    close_models(&m);
    if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write to standard output");
    return 0;
}
