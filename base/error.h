/* Reporting failures. None of this allocates. */
#ifndef PIR_BASE_ERROR_H
#define PIR_BASE_ERROR_H

#include "pirogue/status.h"

#define PIR_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define PIR_COUNT(array) (sizeof(array) / sizeof(array)[0])

/* Control characters, which names from a file may hold, are replaced, so a message is safe to print. */
void pir_error_set(pir_error *err, const char *format, ...) PIR_PRINTF(2);
/* Puts "context: " before the message. */
void pir_error_prepend(pir_error *err, const char *format, ...) PIR_PRINTF(2);
void pir_error_append(pir_error *err, const char *format, ...) PIR_PRINTF(2);

/* These are macros so that static analysis sees which status comes back. */
#define pir_fail(err, code, ...) (pir_error_set((err), __VA_ARGS__), (code))
#define pir_within(err, code, ...) (pir_error_prepend((err), __VA_ARGS__), (code))
#define pir_out_of_memory(err) pir_fail((err), PIR_NO_MEMORY, "out of memory")

/* Returns a failure to the caller as it is. */
#define PIR_CHECK(call)                          \
    do {                                         \
        pir_status checked_ = (call);            \
        if (checked_ != PIR_OK) return checked_; \
    } while (0)

/* Returns a failure to the caller, saying where it happened. */
#define PIR_TRY(err, call, ...)                                              \
    do {                                                                     \
        pir_status tried_ = (call);                                          \
        if (tried_ != PIR_OK) return pir_within((err), tried_, __VA_ARGS__); \
    } while (0)

/* Returns PIR_INVALID with a message unless the condition holds. */
#define PIR_REQUIRE(err, condition, ...)                                    \
    do {                                                                    \
        if (!(condition)) return pir_fail((err), PIR_INVALID, __VA_ARGS__); \
    } while (0)

#endif
