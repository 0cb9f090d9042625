/* The tuned recurrent layers against their portable twins, on seeded random shapes. */
#include "generated/ops.h"
#include "tests/kernels/draft.h"

START_TEST(recurrent) {
    static const struct {
        const char *mode;
        int gates;
    } cells[] = {{"LSTM", 4}, {"GRU", 3}, {"RNN_TANH", 1}, {"RNN_RELU", 1}};
    draft d = draft_for(_i);
    int layers = between(&d, 1, 2), directions = between(&d, 1, 2), input = between(&d, 1, 9);
    int hidden = ONE_OF(&d, int, 1, 5, 8, 17), width = cells[_i % 4].gates * hidden,
        count = layers * directions;
    APPEND(d.attrs, "mode:\"%s\",num_layers:%d,is_bidirec:%s,input_size:%d,hidden_size:%d,is_test:true",
           cells[_i % 4].mode, layers, directions == 2 ? "true" : "false", input, hidden);
    APPEND(d.in, "4x3x%dxf32 random; %dx3x%dxf32 random", input, count, hidden);
    if (_i % 4 == 0) APPEND(d.in, ", %dx3x%dxf32 random", count, hidden);
    for (int i = 0; i < count; i++)
        APPEND(d.in, "%c %dx%dxf32 random, %dx%dxf32 random", i ? ',' : ';', width,
               i < directions ? input : directions * hidden, width, hidden);
    for (int i = 0; i < 2 * count; i++) APPEND(d.in, ", %dxf32 random", width);
    APPEND(d.in, "; %s; 1xu8 [0]", between(&d, 0, 1) ? "3xi32 [4 1 3]" : "-");
    if (_i % 4 == 0) d.results = "-; -; -,-";
    check(&pir_op_rnn, &d);
}

/* A lone sequence has a product of its own, for sizes that fill three panels. */
START_TEST(lone_sequence) {
    static const int sizes[] = {9, 18, 20, 48, 50};
    draft d = {0};
    int size = sizes[_i];
    APPEND(d.attrs, "mode:\"LSTM\",input_size:3,hidden_size:%d,is_test:true", size);
    APPEND(d.in, "2x1x3xf32 random; 1x1x%dxf32 random, 1x1x%dxf32 random; ", size, size);
    APPEND(d.in, "%dx3xf32 random, %dx%dxf32 random, %dxf32 random, %dxf32 random; -; 1xu8 [0]", 4 * size,
           4 * size, size, 4 * size, 4 * size);
    d.results = "-; -; -,-";
    check(&pir_op_rnn, &d);
}

/* Adds the input, then `states` initial states or none, then the weight. Some sequences are empty. */
static void draw_sequences(draft *d, int size, int gates, int states) {
    int count = between(d, 1, 14), rows = 0;
    char lod[128] = "0";
    for (int i = 0; i < count; i++) APPEND(lod, " %d", rows += between(d, 0, 3));
    APPEND(d->attrs, "is_reverse:%s", either(d));
    APPEND(d->in, "%dx%dxf32 random lod[%s]", rows, gates * size, lod);
    for (int i = 0, given = between(d, 0, 1); i < states; i++)
        if (given)
            APPEND(d->in, "; %dx%dxf32 random", count, size);
        else
            APPEND(d->in, "; -");
    APPEND(d->in, "; %dx%dxf32 random", size, gates * size);
}

START_TEST(legacy_lstm) {
    draft d = draft_for(_i);
    int size = ONE_OF(&d, int, 1, 5, 8, 17, 33);
    APPEND(d.attrs, "use_peepholes:%s,", _i % 2 ? "true" : "false");
    draw_sequences(&d, size, 4, 2);
    APPEND(d.in, "; 1x%dxf32 random", (_i % 2 ? 7 : 4) * size);
    check(&pir_op_lstm, &d);
}

START_TEST(legacy_gru) {
    draft d = draft_for(_i);
    int size = ONE_OF(&d, int, 1, 5, 8, 17, 33);
    APPEND(d.attrs, "origin_mode:%s,", either(&d));
    draw_sequences(&d, size, 3, 1);
    if (_i % 2) APPEND(d.in, "; 1x%dxf32 random", 3 * size);
    check(&pir_op_gru, &d);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, recurrent, 0, 24);
    tcase_add_loop_test(tests, lone_sequence, 0, 5);
    tcase_add_loop_test(tests, legacy_lstm, 0, 16);
    tcase_add_loop_test(tests, legacy_gru, 0, 16);
}
