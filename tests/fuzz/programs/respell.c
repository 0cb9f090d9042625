#include "tests/fuzz/programs/respell.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/fuzz/programs/script.h"
#include "translator/desc.h"
#include "translator/pbtxt.h"

/* The legacy writer only writes files. */
static bool save_and_read(const pir_program *program, char **bytes, size_t *size) {
    char folder[] = "respelt-XXXXXX", model[64], weights[64];
    if (!mkdtemp(folder)) return false;
    snprintf(model, sizeof model, "%s/m.pdmodel", folder);
    snprintf(weights, sizeof weights, "%s/m.pdiparams", folder);
    bool read = pir_program_save(program, model, NULL) == PIR_OK &&
                pir_file_read(model, LONGEST_SCRIPT, bytes, size, NULL) == PIR_OK;
    unlink(model);
    unlink(weights);
    rmdir(folder);
    return read;
}

void respell_as_legacy(draft *d) {
    script s = read_script(d->text);
    pir_program *program = load_script(&s);
    char *bytes = NULL;
    size_t size, header = (size_t)(s.program - s.header);
    pir_arena arena = {0};
    pir_text text = {0};
    void *message;
    if (program && save_and_read(program, &bytes, &size) &&
        pir_desc_decode(&pirogue__program_desc__descriptor, bytes, size, &arena, &message, NULL) == PIR_OK) {
        pir_pbtxt_print(&text, message);
        replace(d, (place){header, d->length - header}, pir_text_string(&text));
    }
    pir_text_release(&text);
    pir_arena_free(&arena);
    pir_free(bytes);
    pir_program_free(program);
}
