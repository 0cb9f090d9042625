#include "tests/faults/captured.h"

#include "tests/support.h"

void begin_capture(captured *c, FILE **stream) {
    memset(c->text, 0, sizeof c->text);
    c->stand_in = fmemopen(c->text, sizeof c->text, "w");
    ck_assert(c->stand_in && setvbuf(c->stand_in, NULL, _IONBF, 0) == 0);
    c->stream = stream;
    c->real = *stream;
    *stream = c->stand_in;
}

void end_capture(captured *c) {
    *c->stream = c->real;
    ck_assert_int_eq(fclose(c->stand_in), 0);
}
