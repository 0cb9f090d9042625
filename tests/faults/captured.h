/* What the code under test writes to a standard stream. A sanitizer's report still reaches the real one. */
#ifndef PIR_TESTS_FAULTS_CAPTURED_H
#define PIR_TESTS_FAULTS_CAPTURED_H

#include <stdio.h>

typedef struct {
    FILE **stream, *real, *stand_in;
    char text[1 << 14];
} captured;

/* `stream` is &stdout or &stderr, which the C library lets a program assign to. */
void begin_capture(captured *c, FILE **stream);
void end_capture(captured *c);

#endif
