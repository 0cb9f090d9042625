/* What a benchmark measures. */
#ifndef PIR_BASE_CLOCK_H
#define PIR_BASE_CLOCK_H

#include <stddef.h>

/* Milliseconds since some fixed moment. It never goes back. */
double pir_clock_ms(void);
/* The most memory that this program has had resident, or 0 if the system does not say. */
size_t pir_peak_resident_bytes(void);

#endif
