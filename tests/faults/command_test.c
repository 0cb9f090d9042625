/* The command, from its words to its exit status. It must give 1 and the reason, or else all that it gives
 * with no fault. Either way each file that it replaces is the old one or the new one. */
#include <stb_image_write.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/dispatch.h"
#include "tests/faults/captured.h"
#include "tests/faults/folders.h"
#include "tests/faults/injector/sweep.h"
#include "tests/faults/small_model.h"
#include "tests/service/serving.h"
#include "tests/support.h"

enum { MOST_FILES = 2, MOST_WORDS = 32 };

typedef struct {
    const char *words;
    const char *before;            /* a command that makes the files that this one replaces */
    const char *files[MOST_FILES]; /* all in out/ */
    bool is_long;                  /* so its allocations are failed as fail_enough_calls says */
    bool is_timed;                 /* so what it prints and writes differs each time */
    pir_host_settings server;      /* if it has a path, the command gets --remote */
} command_line;

#define RUN "run --threads 1 "
#define TRAIN \
    "train --threads 1 job/main.pir --startup job/startup.pir --input job/x.npy --batch-size 2 -o out/ "
#define RESHARD "reshard --mesh 1 --from S0 --to R -o ./out/t.npy --input "

static const command_line lines[] = {
    {"inspect ./first.pir"},
    {"inspect ./picture.pir --json"},
    {"inspect ./first.pir --dot"},
    {"translate ./first.pir --mesh 2 --shard x=S0 --rank 1"},
    {"translate ./second.pir -o out/m.pdmodel",
     "translate ./first.pir -o out/m.pdmodel",
     {"out/m.pdmodel", "out/m.pdiparams"}},
    {"translate ./second.pir -o out/m.pir --check --input x=1,2",
     "translate ./first.pir -o out/m.pir",
     {"out/m.pir", "out/m.pdiparams"},
     .is_long = true},
    {RUN "./second.pir --input x=1,2 --lod x=0,1,2 -o out/",
     RUN "./first.pir --input 1,2 -o out/",
     {"out/0.npy"}},
    {RUN "./picture.pir --input digits/sample.png --size 2 -o out/",
     RUN "./first.pir --input 1,2 -o out/",
     {"out/0.npy"}},
    {RUN "./picture.pir --input ./turned.jpg --top 2 --labels ./labels.txt --json"},
    {RUN "./first.pdmodel --input x=1,2 --ops 1:1 --recv x",
     .server = {"./first.pdmodel", .cut.range = {true, 1, 1}, .runners = 1}},
    {TRAIN "--steps 2 --fetch loss --schedule cosine:9 --save-every 1 --json",
     TRAIN "--steps 1 --schedule cosine:9",
     {"out/rank-0.pdparams"}},
    {TRAIN "--steps 2",
     TRAIN "--steps 1",
     {"out/rank-0.pdparams"},
     .is_long = true,
     .server = {"job/main.pir", "job/startup.pir"}},
    {"bench ./first.pir --threads 1 --runs 1 --profile --json --trace out/trace.json", .is_long = true,
     .is_timed = true},
    {"diff ./first.pir ./first.pir --threads 1 --json", .is_long = true},
    {RESHARD "job/x.npy --json", RESHARD "digits/sample.npy", {"out/t.npy"}},
    {"reshard --plan --shape 8,8 --mesh 2x2 --from S0,P --to R,S1"},
    {"ops sum --json"},
    {"needs ./first.pir", .is_long = true},
};

/* ---- What they read. ---- */

static void write_text(const char *path, const char *text) {
    ASSERT_OK(pir_file_write(path, text, strlen(text), ERR));
}

static void append_bytes(void *text, void *bytes, int size) {
    pir_text_append(text, bytes, (size_t)size);
}

/* Its EXIF record, which follows the first two bytes, says that it is upside down. */
static void write_turned_jpeg(const char *path) {
    static const char start[] = "\xff\xd8\xff\xe1\0\x22"
                                "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0";
    pir_text plain = {0}, turned = {0};
    ck_assert(stbi_write_jpg_to_func(append_bytes, &plain, 2, 2, 1, (uint8_t[]){0, 80, 160, 240}, 100));
    pir_text_append(&turned, start, sizeof start - 1);
    pir_text_append(&turned, pir_text_string(&plain) + 2, plain.length - 2);
    ASSERT_OK(pir_file_write(path, pir_text_string(&turned), turned.length, ERR));
    pir_text_release(&plain);
    pir_text_release(&turned);
}

static void enter_folder(void) {
    empty_folder(scratch_path("command"));
    ck_assert_int_eq(chdir(scratch_path("command")), 0);
    ck_assert_int_eq(symlink(source_path("tests/formats/0.1.0/job"), "job"), 0);
    ck_assert_int_eq(symlink(source_path("examples/digits"), "digits"), 0);
    save_small_model(FIRST_VERSION, "first.pir");
    save_small_model(FIRST_VERSION, "first.pdmodel");
    save_small_model(SECOND_VERSION, "second.pir");
    /* JSON must keep the tab in its output's name. */
    write_text("picture.pir", "(%x) = \"pd_op.feed\" () {name:\"x\",col:0} : () -> tensor<1x1x2x2xf32>\n"
                              "(%y) = \"pd_op.flatten\" (%x) {start_axis:1,stop_axis:3}\n"
                              "(%0) = \"pd_op.fetch\" (%y) {name:\"the\\011pixels\",col:0}\n");
    write_text("labels.txt", "0 top left\n1 top right\n2 bottom left\n3 bottom right\n");
    write_turned_jpeg("turned.jpg");
}

/* ---- One run of a command. ---- */

typedef struct {
    char *bytes;
    size_t size;
} content;

typedef struct {
    const command_line *line;
    fault_kind kind;
    content old[MOST_FILES], new[MOST_FILES];
    char *usual_output;
    serving server;
    captured output, messages;
} session;

static int run_words(const session *s, const char *text) {
    const char *server = s->line->server.path ? s->server.name.text : NULL;
    char copy[400], *words[MOST_WORDS], *rest;
    snprintf(copy, sizeof copy, "%s%s%s", text, server ? " --remote " : "", server ? server : "");
    for (size_t i = 0; (words[i] = strtok_r(i ? NULL : copy, " ", &rest));) i++;
    return run_command_line(words);
}

static void begin(void *job) {
    session *s = job;
    empty_folder("out");
    for (size_t i = 0; i < MOST_FILES && s->old[i].bytes; i++)
        ASSERT_OK(pir_file_write(s->line->files[i], s->old[i].bytes, s->old[i].size, ERR));
    if (s->line->server.path) start_serving(&s->server, &s->line->server, false);
    begin_capture(&s->output, &stdout);
    begin_capture(&s->messages, &stderr);
}

static void end(session *s) {
    end_capture(&s->output);
    end_capture(&s->messages);
    if (s->line->server.path) stop_serving(&s->server);
}

static pir_status attempt(void *job, pir_error *err) {
    session *s = job;
    int exit_status = run_words(s, s->line->words);
    if (exit_status == 0) return PIR_OK;
    const char *message = strstr(s->messages.text, "pirogue: ");
    PIR_REQUIRE(err, exit_status == 1 && message, "it exited with %d: %s", exit_status, s->messages.text);
    return pir_fail(err, s->kind == ALLOCATIONS ? PIR_NO_MEMORY : PIR_IO, "%s", message);
}

static bool is_same(content a, content b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static pir_status check(void *job, const outcome *result, pir_error *err) {
    session *s = job;
    end(s);
    bool has_failed = result->status != PIR_OK;
    PIR_REQUIRE(err, has_failed || s->line->is_timed || strcmp(s->output.text, s->usual_output) == 0,
                "it printed \"%s\"", s->output.text);
    for (size_t i = 0; i < MOST_FILES && s->line->files[i]; i++) {
        content now;
        PIR_CHECK(pir_file_read(s->line->files[i], SIZE_MAX / 2, &now.bytes, &now.size, err));
        bool is_whole = is_same(now, s->new[i]) || (has_failed && is_same(now, s->old[i]));
        pir_free(now.bytes);
        PIR_REQUIRE(err, is_whole, "%s is wrong", s->line->files[i]);
    }
    return PIR_OK;
}

/* Gives the files that it leaves. */
static void run_unharmed(session *s, const char *words, content *files) {
    begin(s);
    int exit_status = run_words(s, words);
    end(s);
    ck_assert_msg(exit_status == 0, "%s: %s", words, s->messages.text);
    for (size_t i = 0; i < MOST_FILES && s->line->files[i]; i++)
        ASSERT_OK(pir_file_read(s->line->files[i], SIZE_MAX / 2, &files[i].bytes, &files[i].size, ERR));
}

START_TEST(a_command_does_its_job_or_says_why_not) {
    session s = {&lines[_i]};
    enter_folder();
    if (s.line->before) run_unharmed(&s, s.line->before, s.old);
    run_unharmed(&s, s.line->words, s.new);
    s.usual_output = strdup(s.output.text);
    trial t = {s.line->words, &s, begin, attempt, check, .thread = 1}; /* not the server's or the client's */
    (s.line->is_long ? fail_enough_calls : fail_every_call)(&t, s.kind = ALLOCATIONS);
    /* To `inspect`, a file that it cannot read is a finding. */
    if (!strstr(t.name, "inspect")) fail_every_call(&t, s.kind = FILE_OPERATIONS);
    report_faults(t.name);
    free(s.usual_output);
    for (size_t i = 0; i < MOST_FILES; i++) {
        pir_free(s.old[i].bytes);
        pir_free(s.new[i].bytes);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_command_does_its_job_or_says_why_not, 0, PIR_COUNT(lines));
}
