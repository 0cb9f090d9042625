/* Settings for engines that Pirogue does not have. Those with a getter are kept for it. The others' arguments
 * are not even read: they differ between releases of Paddle, and one binding overstates the length of its
 * lists. */
#include <stdlib.h>
#include <string.h>

#include "paddle_c/arrays.h"
#include "paddle_c/config.h"

/* Each defines a function with those parameters. */
#define SETS(hint, value, name, ...)                                  \
    void name(__VA_ARGS__) {                                          \
        if (pd_given(__func__, config)) config->hints.hint = (value); \
    }
#define ENABLES(hint, name) SETS(hint, true, name, PD_Config *config)
#define DISABLES(hint, name) SETS(hint, false, name, PD_Config *config)
#define SWITCHES(hint, name) SETS(hint, on, name, PD_Config *config, PD_Bool on)
#define ECHOES(hint, name) PD_GETTER(PD_Bool, name, config->hints.hint)
#define IGNORES(name, ...)                \
    void name(__VA_ARGS__) {              \
        (void)pd_given(__func__, config); \
    }

/* clang-format off */
SWITCHES(ir_optim, PD_ConfigSwitchIrOptim)                  ECHOES(ir_optim, PD_ConfigIrOptim)
SWITCHES(memory_optim, PD_ConfigEnableMemoryOptim)          ECHOES(memory_optim, PD_ConfigMemoryOptimEnabled)
SWITCHES(new_executor, PD_ConfigEnableNewExecutor)          ECHOES(new_executor, PD_ConfigNewExecutorEnabled)
SWITCHES(new_ir, PD_ConfigEnableNewIR)                      ECHOES(new_ir, PD_ConfigNewIREnabled)
DISABLES(fc_padding, PD_ConfigDisableFCPadding)             ECHOES(fc_padding, PD_ConfigUseFcPadding)
ENABLES(profile, PD_ConfigEnableProfile)                    ECHOES(profile, PD_ConfigProfileEnabled)
ENABLES(glog_disabled, PD_ConfigDisableGlogInfo)            ECHOES(glog_disabled, PD_ConfigGlogInfoDisabled)
ENABLES(mkldnn, PD_ConfigEnableMKLDNN)                      ECHOES(mkldnn, PD_ConfigMkldnnEnabled)
ENABLES(mkldnn_quantizer, PD_ConfigEnableMkldnnQuantizer)   ECHOES(mkldnn_quantizer, PD_ConfigMkldnnQuantizerEnabled)
ENABLES(mkldnn_bfloat16, PD_ConfigEnableMkldnnBfloat16)     ECHOES(mkldnn_bfloat16, PD_ConfigMkldnnBfloat16Enabled)
ENABLES(mkldnn_int8, PD_ConfigEnableMkldnnInt8)             ECHOES(mkldnn_int8, PD_ConfigMkldnnInt8Enabled)
ENABLES(onnx_runtime, PD_ConfigEnableONNXRuntime)           ECHOES(onnx_runtime, PD_ConfigONNXRuntimeEnabled)
DISABLES(onnx_runtime, PD_ConfigDisableONNXRuntime)
ENABLES(cudnn, PD_ConfigEnableCudnn)                        ECHOES(cudnn, PD_ConfigCudnnEnabled)
ENABLES(multi_stream, PD_ConfigEnableGpuMultiStream)        ECHOES(multi_stream, PD_ConfigThreadLocalStreamEnabled)
ENABLES(varseqlen, PD_ConfigEnableVarseqlen)                ECHOES(varseqlen, PD_ConfigTensorRtOssEnabled)
ENABLES(varseqlen, PD_ConfigEnableTensorRtOSS)

SETS(lite_engine, true, PD_ConfigEnableLiteEngine, PD_Config *config, PD_PrecisionType precision,
     PD_Bool zero_copy, size_t pass_count, const char **passes, size_t op_count, const char **ops)
ECHOES(lite_engine, PD_ConfigLiteEngineEnabled)
SETS(tensorrt, true, PD_ConfigEnableTensorRtEngine, PD_Config *config, int64_t workspace_size,
     int32_t max_batch_size, int32_t min_subgraph_size, PD_PrecisionType precision, PD_Bool use_static,
     PD_Bool use_calibration)
ECHOES(tensorrt, PD_ConfigTensorRtEngineEnabled)
SETS(dynamic_shape, count > 0, PD_ConfigSetTrtDynamicShapeInfo, PD_Config *config, size_t count,
     const char **names, size_t *ranks, int32_t **min_shapes, int32_t **max_shapes, int32_t **best_shapes,
     PD_Bool disable_plugin_fp16)
ECHOES(dynamic_shape, PD_ConfigTensorRtDynamicShapeEnabled)
SETS(dla, true, PD_ConfigEnableTensorRtDla, PD_Config *config, int32_t core)
ECHOES(dla, PD_ConfigTensorRtDlaEnabled)

IGNORES(PD_ConfigSwitchIrDebug, PD_Config *config, PD_Bool on)
IGNORES(PD_ConfigUseOptimizedModel, PD_Config *config, PD_Bool on)
IGNORES(PD_ConfigSetOptimCacheDir, PD_Config *config, const char *folder)
IGNORES(PD_ConfigSetMkldnnCacheCapacity, PD_Config *config, int32_t capacity)
IGNORES(PD_ConfigSetMkldnnOp, PD_Config *config, size_t count, const char **ops)
IGNORES(PD_ConfigSetBfloat16Op, PD_Config *config, size_t count, const char **ops)
IGNORES(PD_ConfigEnableORTOptimization, PD_Config *config)
IGNORES(PD_ConfigSetExecStream, PD_Config *config, void *stream)
IGNORES(PD_ConfigDisableTensorRtOPs, PD_Config *config, size_t count, const char **ops)
    /* clang-format on */

    /* ---- TensorRT's file of shapes. ---- */

    void PD_ConfigEnableTunedTensorRtDynamicShape(PD_Config *config, const char *path,
                                                  PD_Bool allow_build_at_runtime) {
    if (!pd_given(__func__, config)) return;
    config->hints.tuned_shape = true;
    config->hints.build_at_runtime = allow_build_at_runtime;
    pd_config_set_text(__func__, config, &config->hints.shape_range_path, path);
}

void PD_ConfigCollectShapeRangeInfo(PD_Config *config, const char *path) {
    if (!pd_given(__func__, config)) return;
    config->hints.collect_shapes = true;
    pd_config_set_text(__func__, config, &config->hints.shape_range_path, path);
}

ECHOES(tuned_shape, PD_ConfigTunedTensorRtDynamicShape)
ECHOES(build_at_runtime, PD_ConfigTrtAllowBuildAtRuntime)
ECHOES(collect_shapes, PD_ConfigShapeRangeInfoCollected)
PD_GETTER(const char *, PD_ConfigShapeRangeInfoPath, pd_give_text(__func__, config->hints.shape_range_path))

/* ---- Passes. ---- */

void PD_ConfigInsertPass(PD_Config *config, size_t index, const char *pass) {
    if (!pd_given(__func__, config) || !pd_given(__func__, pass)) return;
    pd_hints *hints = &config->hints;
    char **passes = pd_alloc(__func__, hints->pass_count + 1, sizeof *passes);
    if (index > hints->pass_count) index = hints->pass_count;
    if (!passes || !(passes[index] = pd_give_text(__func__, pass))) {
        free((void *)passes);
        config->is_invalid = true;
        return;
    }
    for (size_t i = 0; i < hints->pass_count; i++) passes[i + (i >= index)] = hints->passes[i];
    free((void *)hints->passes);
    hints->passes = passes;
    hints->pass_count++;
}

void PD_ConfigAppendPass(PD_Config *config, const char *pass) {
    PD_ConfigInsertPass(config, SIZE_MAX, pass);
}

void PD_ConfigDeletePass(PD_Config *config, const char *pass) {
    if (!pd_given(__func__, config) || !pd_given(__func__, pass)) return;
    pd_hints *hints = &config->hints;
    size_t kept = 0;
    for (size_t i = 0; i < hints->pass_count; i++) {
        if (strcmp(hints->passes[i], pass) == 0)
            free(hints->passes[i]);
        else
            hints->passes[kept++] = hints->passes[i];
    }
    hints->pass_count = kept;
}

PD_OneDimArrayCstr *PD_ConfigAllPasses(PD_Config *config) {
    if (!pd_given(__func__, config)) return NULL;
    PD_OneDimArrayCstr *passes = pd_new_strings(__func__, config->hints.pass_count);
    for (size_t i = 0; passes && i < passes->size; i++)
        pd_set_string(__func__, &passes, i, config->hints.passes[i]);
    return passes;
}

void pd_hints_free(pd_hints *hints) {
    for (size_t i = 0; i < hints->pass_count; i++) free(hints->passes[i]);
    free((void *)hints->passes);
    free(hints->shape_range_path);
}
