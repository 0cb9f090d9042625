#include <string.h>

#include "base/cpu.h"
#include "base/plugin.h"
#include "cli/command.h"
#include "cli/conformance/report.h"
#include "cli/print.h"
#include "devices/device.h"

enum { DESCRIPTION_SIZE = 256 };

typedef struct {
    bool as_json;
    pir_text *out;
    json_t *devices;
} listing;

static void list(listing *l, const char *name, bool available, const char *text) {
    if (l->as_json) {
        l->devices = pir_json_append(
            l->devices, json_pack("{s:o s:b s:o}", "name", json_text(name), "available", available,
                                  available ? "description" : "reason", json_text(text)));
        return;
    }
    put_name(l->out, name);
    pir_text_printf(l->out, "%*s %s", strlen(name) < 10 ? 10 - (int)strlen(name) : 0, "",
                    available ? "" : "not available: ");
    put_message(l->out, text, "           ");
    pir_text_put(l->out, "\n");
}

static void list_kind(listing *l, const char *kind) {
    pir_error why = {"there is no such device"};
    const pir_device_table *table;
    int count = 0;
    if (pir_device_table_of(kind, &table, &why) != PIR_OK || table->count(&count, &why) != PIR_OK ||
        count < 1) {
        list(l, kind, false, why.text);
        return;
    }
    for (int i = 0; i < count; i++) {
        char name[PIR_DEVICE_NAME_SIZE], description[DESCRIPTION_SIZE] = "";
        snprintf(name, sizeof name, "%.32s:%d", kind, i);
        bool described = table->describe(i, description, sizeof description, &why) == PIR_OK;
        list(l, name, described, described ? description : why.text);
    }
}

static pir_status list_devices(arguments *args, pir_text *out, pir_error *err) {
    static const char *const ours[] = {"cuda", "opencl"}; /* listed even when they are not installed */
    const char **plugins;
    size_t count;
    pir_isa isa;
    PIR_CHECK(pir_plugin_list(&args->arena, &plugins, &count, err));
    PIR_CHECK(pir_cpu_isa(&isa, err));
    char description[DESCRIPTION_SIZE];
    snprintf(description, sizeof description, "%zu cores, %s kernels", pir_cpu_count(), pir_isa_name(isa));
    listing l = {GIVEN(args, JSON), out, GIVEN(args, JSON) ? json_array() : NULL};
    list(&l, "cpu", true, description);
    for (size_t i = 0; i < PIR_COUNT(ours); i++) list_kind(&l, ours[i]);
    for (size_t i = 0; i < count; i++) {
        bool is_ours = strcmp(plugins[i], "mpi") == 0; /* which is no device */
        for (size_t k = 0; k < PIR_COUNT(ours); k++) is_ours |= strcmp(plugins[i], ours[k]) == 0;
        if (!is_ours) list_kind(&l, plugins[i]);
    }
    return l.as_json ? print_json(out, json_pack("{s:o}", "devices", l.devices), err) : PIR_OK;
}

static pir_status set_checked(arguments *args, const char *text, pir_error *err) {
    args->device = text;
    return PIR_OK;
}

static pir_status check_usage(arguments *args, pir_error *err) {
    PIR_REQUIRE(err, !args->device || !GIVEN(args, JSON), "give --json or --check, not both");
    return PIR_OK;
}

static pir_status devices(arguments *args, pir_text *out, pir_error *err) {
    return args->device ? check_device(args->device, args->comm, out, err) : list_devices(args, out, err);
}

static const command_option own_options[] = {
    {"--check", NULL, "DEVICE", set_checked,
     "runs the conformance suite; under mpirun, on its communicator too"},
};

const command devices_command = {
    .name = "devices",
    .summary = "lists the devices, or checks a plug-in",
    .synopsis = "[options]",
    .description = "Lists the devices that --device takes, and says why any other is not available.",
    .example = "--check opencl",
    .options = TAKES(JSON) | TAKES(TIMEOUT),
    .own_options = own_options,
    .own_option_count = PIR_COUNT(own_options),
    .check = check_usage,
    .joins_job = true,
    .takes_no_operand = true,
    .run = devices,
};
