#include "tests/passes/sharding_comment.h"

#include <stdlib.h>
#include <string.h>

#include "passes/sharding/passes.h"

pir_status apply_sharding_comment(const char *text, pir_program *program, int *rank, pir_error *err) {
    char *words = pir_arena_substring(&program->arena, text, strcspn(text, "\n"));
    if (!words) return pir_out_of_memory(err);
    pir_mesh mesh;
    PIR_CHECK(pir_mesh_parse(strtok(words + strlen("//"), " "), &program->arena, &mesh, err));
    *rank = -1;
    for (const char *name; (name = strtok(NULL, "="));) {
        const char *value = strtok(NULL, " ");
        pir_sharding sharding;
        if (strcmp(name, "rank") == 0) {
            *rank = (int)strtol(value, NULL, 10);
            continue;
        }
        PIR_CHECK(pir_placements_parse(value, &mesh, &sharding, err));
        PIR_CHECK(pir_shard_source(program, name, &sharding, err));
    }
    return PIR_OK;
}
