/* Mocks of CUDA's libraries. Each call is spelt as a line, such as "cudaMalloc(256)",
 * for cmocka to hold against the lines that a test expects. */
#ifndef PIR_TESTS_CUDA_MOCKED_CALLS_H
#define PIR_TESTS_CUDA_MOCKED_CALLS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "devices/cuda/runtime.h"

typedef struct {
    bool checks_lines;
    size_t calls, failing_call; /* from 1; calls that only free are not counted */
    size_t live_objects, made_objects;
    int device, open_groups;
    ncclResult_t state; /* of every communicator */
    bool stream_is_busy;
    bool
        failed_while_freeing; /* the call that failed chose the device for a release, which reports nothing */
    char names[4096];         /* of the calls that had lines, each before a space, for as long as they fit */
} mock_state;

extern mock_state mocks;

/* Checks the line, if lines are being checked. False if this is the call that is to fail. */
bool mock_call(const char *format, ...) PIR_PRINTF(1);
void mock_release(const char *format, ...) PIR_PRINTF(1);
void check_line(const char *line);
#define EXPECT(text) expect_string(check_line, line, text)

/* Handles and addresses are 0x1000, 0x2000, ... in the order in which they are made. */
void *mock_object(void);
#define AT(address) ((void *)(address))

#endif
