/* What every softmax kernel has to agree on. */
#ifndef PIR_OPS_SOFTMAX_H
#define PIR_OPS_SOFTMAX_H

/* As in Paddle, no logit counts as lower than this, from the highest. So a probability's logarithm is finite.
 */
#define PIR_LOWEST_LOGIT (-64)

#endif
