/* Student's t distribution, for any positive degrees of freedom. No state; main thread only. */
#pragma once

/* The chance of a value further from 0 than `t`, on either side. */
double fg_t_tails(double t, double freedom);

/* The t whose two tails hold `chance`, which is between 0 and 1. */
double fg_t_quantile(double chance, double freedom);
