/* How calls report failure. The library never exits, aborts or prints. */
#ifndef PIROGUE_STATUS_H
#define PIROGUE_STATUS_H

#ifdef __cplusplus
#define PIR_API extern "C" __attribute__((visibility("default")))
#else
#define PIR_API __attribute__((visibility("default")))
#endif

typedef enum {
    PIR_OK,
    PIR_INVALID,     /* a file, input or argument is wrong */
    PIR_UNSUPPORTED, /* it is right, but needs an op, dtype or feature that is missing */
    PIR_NO_MEMORY,
    PIR_IO,
    PIR_DEVICE,
} pir_status;

/* Receives the message of a failed call. The caller owns it, and may pass NULL instead. */
typedef struct {
    char text[2048];
} pir_error;

/* The library's version, as "MAJOR.MINOR.PATCH". */
PIR_API const char *pir_version(void);

#endif
