/* The op_version_map. A reader takes an op that it does not list for the op's oldest form. */
#include "translator/export/exporter.h"

/* Those of Paddle 2.6. */
static const struct {
    const char *type;
    int32_t version;
} versions[] = {
    // clang-format off
    {"affine_grid", 1}, {"allclose", 2}, {"auc", 1}, {"clip", 1}, {"coalesce_tensor", 2},
    {"collect_fpn_proposals", 1}, {"conv2d", 1}, {"conv2d_transpose", 2}, {"conv3d", 1}, {"conv3d_transpose",
    1}, {"cumsum", 1}, {"depthwise_conv2d", 1}, {"depthwise_conv2d_transpose", 1},
    {"distribute_fpn_proposals", 2}, {"elementwise_add", 1}, {"elementwise_div", 1}, {"elementwise_mul", 1},
    {"elementwise_pow", 1}, {"elementwise_sub", 1}, {"equal", 1}, {"fake_channel_wise_dequantize_max_abs",
    2}, {"fake_channel_wise_quantize_abs_max", 1}, {"fill_constant", 2}, {"flip", 1}, {"gather", 1},
    {"generate_proposals_v2", 1}, {"greater_equal", 1}, {"greater_than", 1}, {"grid_sampler", 1},
    {"hard_shrink", 1}, {"instance_norm", 1}, {"lamb", 1}, {"leaky_relu", 1}, {"less_equal", 1},
    {"less_than", 1}, {"linspace", 1}, {"lookup_table_v2", 1}, {"matrix_nms", 1}, {"mish", 1}, {"momentum",
    1}, {"moving_average_abs_max_scale", 2}, {"not_equal", 1}, {"p_norm", 1}, {"pixel_shuffle", 1}, {"print",
    1}, {"roi_align", 3}, {"roi_pool", 2}, {"roll", 2}, {"seed", 1}, {"send_and_recv", 1}, {"set_value", 4},
    {"softplus", 1}, {"trace", 1}, {"unique_consecutive", 1}, {"yolo_box", 1},
    // clang-format on
};

Pirogue__OpVersionMap *pir_export_op_versions(pir_exporter *e) {
    struct {
        Pirogue__OpVersionMap map;
        Pirogue__OpVersionPair *list[PIR_COUNT(versions)], pairs[PIR_COUNT(versions)];
        Pirogue__OpVersion numbers[PIR_COUNT(versions)];
    } *made = pir_export_alloc(e, 1, sizeof *made);
    if (!made) return NULL;
    for (size_t i = 0; i < PIR_COUNT(versions); i++) {
        pirogue__op_version__init(&made->numbers[i]);
        made->numbers[i].version = versions[i].version;
        made->list[i] = &made->pairs[i];
        pirogue__op_version_pair__init(made->list[i]);
        made->list[i]->op_name = (char *)versions[i].type;
        made->list[i]->op_version = &made->numbers[i];
    }
    pirogue__op_version_map__init(&made->map);
    made->map.pair = made->list;
    made->map.n_pair = PIR_COUNT(versions);
    return &made->map;
}
