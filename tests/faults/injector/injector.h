/* Makes allocations and file operations fail. tests.cmake lists the calls that it stands in front of. */
#ifndef PIR_TESTS_FAULTS_INJECTOR_INJECTOR_H
#define PIR_TESTS_FAULTS_INJECTOR_INJECTOR_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { ALLOCATIONS, FILE_OPERATIONS, FAULT_KINDS } fault_kind;
typedef enum { FAIL_ONCE, FAIL_FOR_GOOD, KILL } fault_effect;

typedef struct {
    fault_kind kind;
    fault_effect effect;
    size_t nth; /* from 1; with 0, the first that comes from a place in the code where none has failed yet */
    size_t thread; /* the one whose calls count, by its number; with 0, all */
} fault;

void arm_fault(fault planned);
/* Gives the name of the first call that failed, or NULL if the fault was not reached. */
const char *disarm_fault(void);

/* Makes this thread number 1. Those that start from now on follow, in their order. */
void renumber_threads(void);

/* Blocks of the heap, and open files and folders. */
extern _Atomic long resources_held;
/* Plays a file system such as FAT. */
extern bool links_are_refused;

/* ---- For the intercepted calls. ---- */

size_t number_of_this_thread(void);
bool fault_would_kill(void);
bool fault_strikes(fault_kind kind, const char *call, const void *caller);
#define STRIKES(kind) fault_strikes((kind), __func__ + sizeof "__wrap", __builtin_return_address(0))

/* The linker sends calls of NAME to __wrap_NAME, and those of __real_NAME to NAME. */
#define INTERCEPT(type, name, ...)   \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

#endif
