/* Functions that C's maths library lacks. */
#ifndef PIR_KERNELS_CPU_SPECIAL_FUNCTIONS_H
#define PIR_KERNELS_CPU_SPECIAL_FUNCTIONS_H

#define PIR_PI 3.14159265358979323846

double pir_erfinv(double x);
double pir_digamma(double x);
/* lgamma, without its write to the global `signgam`. */
double pir_log_gamma(double x);
/* log(e^x + e^y), which does not overflow. */
double pir_log_add_exp(double x, double y);

#endif
