/* The `pirogue` command. Tests link all of it but this file. */
#include "cli/dispatch.h"

int main(int argc, char **argv) {
    return run_command_line(argv + (argc > 0));
}
