#ifndef PIR_OPS_COLLECTIVES_H
#define PIR_OPS_COLLECTIVES_H

/* The `reduce_type` of all_reduce and reduce. NCCL numbers these differently. */
typedef enum {
    PIR_REDUCE_TYPE_SUM,
    PIR_REDUCE_TYPE_MAX,
    PIR_REDUCE_TYPE_MIN,
    PIR_REDUCE_TYPE_PROD,
    PIR_REDUCE_TYPE_AVG,
    PIR_REDUCE_TYPE_ANY,
    PIR_REDUCE_TYPE_ALL,
    PIR_REDUCE_TYPE_COUNT,
} pir_reduce_type;

#endif
