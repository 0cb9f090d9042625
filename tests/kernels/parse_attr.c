#include "tests/kernels/parse_attr.h"

#include "dialect/attr_text.h"

static pir_status store(const pir_attr_def *def, pir_attr value, void *args, pir_arena *arena,
                        pir_error *err) {
    PIR_TRY(err, pir_attr_convert(value, def->kind, arena, &value, err), "attribute %s", def->name);
    pir_attr_store((char *)args + def->offset, def->kind, value);
    return PIR_OK;
}

pir_status parse_attrs(const char *text, const pir_op_def *def, void *args, pir_arena *arena,
                       pir_error *err) {
    for (size_t i = 0; i < def->attr_count; i++)
        PIR_CHECK(store(&def->attrs[i], pir_attr_initial(&def->attrs[i]), args, arena, err));
    pir_scanner s = {text, text, arena, err};
    while (pir_scan_peek(&s)) {
        pir_named_attr attr;
        PIR_CHECK(pir_scan_named_attr(&s, &attr));
        int index = pir_def_attr(def, attr.name);
        PIR_REQUIRE(err, index != PIR_NO_PORT, "%s has no attribute %s", def->name, attr.name);
        PIR_CHECK(store(&def->attrs[index], attr.value, args, arena, err));
        if (pir_scan_peek(&s)) PIR_CHECK(pir_scan_expect(&s, ","));
    }
    return PIR_OK;
}
