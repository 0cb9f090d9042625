/* The settings that have an effect: which model, and where it runs. */
#include "paddle_c/config.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "paddle_c/arrays.h"
#include "pirogue/walk.h"

const char *PD_GetVersion(void) {
    return "version: 3.0.0\npirogue: " PIR_VERSION "\n"; /* bindings parse the first line, and branch on it */
}

PD_Config *PD_ConfigCreate(void) {
    PD_Config *config = pd_alloc(__func__, 1, sizeof *config);
    if (config)
        *config = (PD_Config){.threads = 1, .pool_mb = 100, .hints = {.ir_optim = true, .fc_padding = true}};
    return config;
}

void PD_ConfigDestroy(PD_Config *config) {
    if (!config) return;
    PD_ConfigPartiallyRelease(config);
    free(config->folder);
    free(config->custom_type);
    pd_hints_free(&config->hints);
    free(config);
}

void PD_ConfigSetInvalid(PD_Config *config) {
    if (pd_given(__func__, config)) config->is_invalid = true;
}

PD_GETTER(PD_Bool, PD_ConfigIsValid, !config->is_invalid)

void pd_config_set_text(const char *call, PD_Config *config, char **field, const char *text) {
    char *copy = text ? pd_copy(call, text, strlen(text)) : NULL;
    config->is_invalid |= text && !copy;
    free(*field);
    *field = copy;
}

char *pd_give_text(const char *call, const char *text) {
    return pd_copy(call, pd_or_empty(text), strlen(pd_or_empty(text)));
}

/* ---- The model. ---- */

void PD_ConfigSetProgFile(PD_Config *config, const char *path) {
    if (!pd_given(__func__, config)) return;
    pd_config_set_text(__func__, config, &config->program_path, path);
    config->source = PD_FROM_FILES;
}

void PD_ConfigSetParamsFile(PD_Config *config, const char *path) {
    if (pd_given(__func__, config)) pd_config_set_text(__func__, config, &config->params_path, path);
}

void PD_ConfigSetModel(PD_Config *config, const char *program_path, const char *params_path) {
    if (!pd_given(__func__, config)) return;
    PD_ConfigSetProgFile(config, program_path);
    PD_ConfigSetParamsFile(config, params_path);
}

void PD_ConfigSetModelDir(PD_Config *config, const char *folder) {
    if (!pd_given(__func__, config)) return;
    pd_config_set_text(__func__, config, &config->folder, folder);
    config->source = PD_FROM_FOLDER;
}

static void set_buffer(const char *call, PD_Config *config, pd_buffer *buffer, const char *bytes,
                       size_t size) {
    free(buffer->bytes);
    *buffer = (pd_buffer){bytes ? pd_copy(call, bytes, size) : NULL, size};
    config->is_invalid |= bytes && !buffer->bytes;
}

void PD_ConfigSetModelBuffer(PD_Config *config, const char *program, size_t program_size, const char *params,
                             size_t params_size) {
    if (!pd_given(__func__, config)) return;
    set_buffer(__func__, config, &config->program, program, program_size);
    set_buffer(__func__, config, &config->params, params, params_size);
    config->source = PD_FROM_MEMORY;
}

void PD_ConfigPartiallyRelease(PD_Config *config) {
    if (!pd_given(__func__, config)) return;
    pd_config_set_text(__func__, config, &config->program_path, NULL);
    pd_config_set_text(__func__, config, &config->params_path, NULL);
    set_buffer(__func__, config, &config->program, NULL, 0);
    set_buffer(__func__, config, &config->params, NULL, 0);
}

PD_GETTER(const char *, PD_ConfigGetModelDir, pd_or_empty(config->folder))
PD_GETTER(const char *, PD_ConfigGetProgFile, pd_or_empty(config->program_path))
PD_GETTER(const char *, PD_ConfigGetParamsFile, pd_or_empty(config->params_path))
PD_GETTER(PD_Bool, PD_ConfigModelFromMemory, config->source == PD_FROM_MEMORY)

/* ---- Where it runs. ---- */

void PD_ConfigSetCpuMathLibraryNumThreads(PD_Config *config, int32_t count) {
    if (pd_given(__func__, config)) config->threads = count;
}

void PD_ConfigEnableUseGpu(PD_Config *config, uint64_t pool_mb, int32_t device_id,
                           PD_PrecisionType precision) {
    if (!pd_given(__func__, config)) return;
    config->gpu = (pd_device){true, device_id};
    config->pool_mb = pool_mb < INT32_MAX ? (int32_t)pool_mb : INT32_MAX;
}

void PD_ConfigDisableGpu(PD_Config *config) {
    if (pd_given(__func__, config)) config->gpu.is_used = false;
}

void PD_ConfigEnableCustomDevice(PD_Config *config, const char *type, int32_t device_id,
                                 PD_PrecisionType precision) {
    if (!pd_given(__func__, config)) return;
    config->custom = (pd_device){true, device_id};
    pd_config_set_text(__func__, config, &config->custom_type, type);
}

void PD_ConfigEnableXpu(PD_Config *config, int32_t l3_size, PD_Bool l3_locked, PD_Bool autotune,
                        const char *autotune_file, const char *precision, PD_Bool adaptive_seqlen,
                        PD_Bool multi_stream) {
    if (pd_given(__func__, config)) config->xpu.is_used = true;
}

void PD_ConfigEnableNpu(PD_Config *config, int32_t device_id) {
    if (pd_given(__func__, config)) config->npu = (pd_device){true, device_id};
}

PD_GETTER(int32_t, PD_ConfigGetCpuMathLibraryNumThreads, config->threads)
PD_GETTER(PD_Bool, PD_ConfigUseGpu, config->gpu.is_used)
PD_GETTER(int32_t, PD_ConfigGpuDeviceId, config->gpu.id)
PD_GETTER(int32_t, PD_ConfigMemoryPoolInitSizeMb, config->pool_mb)
PD_GETTER(float, PD_ConfigFractionOfGpuMemoryForPool, 0)
PD_GETTER(PD_Bool, PD_ConfigUseCustomDevice, config->custom.is_used)
PD_GETTER(int32_t, PD_ConfigCustomDeviceId, config->custom.id)
PD_GETTER(char *, PD_ConfigCustomDeviceType, pd_give_text(__func__, config->custom_type))
PD_GETTER(PD_Bool, PD_ConfigUseXpu, config->xpu.is_used)
PD_GETTER(int32_t, PD_ConfigXpuDeviceId, config->xpu.id)
PD_GETTER(PD_Bool, PD_ConfigUseNpu, config->npu.is_used)
PD_GETTER(int32_t, PD_ConfigNpuDeviceId, config->npu.id)

/* ---- What they come to. ---- */

typedef struct {
    char text[128];
} device_name;

/* As pir_options_set_device spells it. */
static device_name device_of(const PD_Config *config) {
    const struct {
        const char *kind;
        pd_device device;
    } choices[] = {{"xpu", config->xpu},
                   {"npu", config->npu},
                   {pd_or_empty(config->custom_type), config->custom},
                   {"cuda", config->gpu}};
    device_name name = {"cpu"};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        if (!choices[i].device.is_used) continue;
        snprintf(name.text, sizeof name.text, "%.100s:%d", choices[i].kind, (int)choices[i].device.id);
        break;
    }
    return name;
}

static const char *path_of(const PD_Config *config) {
    return config->source == PD_FROM_FOLDER ? config->folder : config->program_path;
}

PD_Cstr *PD_ConfigSummary(PD_Config *config) {
    if (!pd_given(__func__, config)) return NULL;
    bool in_memory = config->source == PD_FROM_MEMORY;
    char text[4096];
    snprintf(text, sizeof text,
             "engine: Pirogue " PIR_VERSION "\ndevice: %s\ncpu_math_thread: %d\nmodel: %s\nparams: %s\n",
             device_of(config).text, (int)config->threads,
             in_memory ? "in memory" : pd_or_empty(path_of(config)),
             in_memory ? "in memory" : pd_or_empty(config->params_path));
    return pd_new_text(__func__, text);
}

/* Paddle 3's PD_ConfigSetModel also takes a folder, and the prefix of the files in it. */
static bool is_folder_and_prefix(const char *path, const char *params) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISDIR(about.st_mode) || strchr(params, '/')) return false;
    return stat(params, &about) != 0 || !S_ISREG(about.st_mode);
}

static bool has_parameters(const pir_block *block) {
    for (const pir_op *op = pir_block_first(block); op; op = pir_op_next(op)) {
        if (strcmp(pir_op_name(op), "builtin.parameter") == 0) return true;
        for (size_t i = 0; pir_op_region(op, i); i++)
            if (has_parameters(pir_op_region(op, i))) return true;
    }
    return false;
}

/* Paddle saves no weights file for a model that has none, but clients name one all the same. */
static pir_status name_weights(pir_options *options, const char *path, const char *params, pir_error *err) {
    pir_program *program = NULL;
    if (access(params, F_OK) != 0 && pir_program_load(path, NULL, &program, err) == PIR_NO_MEMORY)
        return PIR_NO_MEMORY;
    bool is_needless = program && !has_parameters(pir_program_body(program));
    pir_program_free(program);
    return is_needless ? PIR_OK : pir_options_set_params(options, params, err);
}

static pir_status load(const PD_Config *config, pir_options *options, pir_model **model, pir_error *err) {
    if (config->source == PD_FROM_MEMORY)
        return pir_model_load_memory(config->program.bytes, config->program.size, config->params.bytes,
                                     config->params.size, options, model, err);
    const char *path = path_of(config), *params = config->params_path;
    if (!params || !*params) return pir_model_load(path, options, model, err);
    char prefix[PATH_MAX];
    if (config->source == PD_FROM_FILES && is_folder_and_prefix(path, params) &&
        snprintf(prefix, sizeof prefix, "%s/%s", path, params) < PATH_MAX)
        return pir_model_load(prefix, options, model, err);
    pir_status status = name_weights(options, path, params, err);
    return status == PIR_OK ? pir_model_load(path, options, model, err) : status;
}

static bool is_usable(const char *call, const PD_Config *config) {
    if (config->is_invalid)
        return pd_fail(
            call, "the config is marked invalid, or memory ran out for one of its settings; make a new one");
    if (config->source == PD_FROM_MEMORY ? !config->program.bytes : !*pd_or_empty(path_of(config)))
        return pd_fail(call, "the config names no model; call PD_ConfigSetModel, PD_ConfigSetModelDir or "
                             "PD_ConfigSetModelBuffer first");
    if (config->xpu.is_used || config->npu.is_used)
        return pd_fail(call, "Pirogue does not run on an %s; use the CPU or a GPU",
                       config->xpu.is_used ? "XPU" : "NPU");
    return true;
}

pir_model *pd_config_load(const char *call, const PD_Config *config) {
    if (!is_usable(call, config)) return NULL;
    pir_error err;
    pir_options *options;
    pir_model *model = NULL;
    pir_status status = pir_options_create(&options, &err);
    if (status == PIR_OK) status = pir_options_set_device(options, device_of(config).text, &err);
    if (status == PIR_OK) status = load(config, options, &model, &err);
    pir_options_free(options);
    return pd_succeeded(call, status, &err) ? model : NULL;
}
