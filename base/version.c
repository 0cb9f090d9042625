#include "pirogue/status.h"

const char *pir_version(void) {
    return PIR_VERSION;
}
