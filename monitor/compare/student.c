#include "monitor/compare/student.h"

#include <math.h>

constexpr double PRECISION = 1e-13;
constexpr int STEP_LIMIT = 1000;

/* The regularised incomplete beta function by its continued fraction (DLMF 8.17.22), for an x below about the mean. */
static double beta_below(double x, double rest, double a, double b)
{
    double numerators = 1; /* each convergent's over the one before */
    double denominators = 0;
    double fraction = 1;

    for (int step = 1; step < STEP_LIMIT; step++) {
        const int m = step / 2;
        const double term = x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + step - 1) * (a + step));
        numerators = 1 + term / numerators;
        denominators = 1 / (1 + term * denominators);
        fraction *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < PRECISION)
            break;
    }
    return exp(a * log(x) + b * log(rest) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double fg_t_tails(double t, double freedom)
{
    const double x = freedom / (freedom + t * t);
    const double rest = t * t / (freedom + t * t);
    const double a = freedom / 2;

    return x < (a + 1) / (a + 2.5) ? beta_below(x, rest, a, 0.5) : 1 - beta_below(rest, x, 0.5, a);
}

/* Newton's method. The tails are convex, so from 0 it climbs to the root and never passes it. */
double fg_t_quantile(double chance, double freedom)
{
    const double peak = exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(freedom * M_PI);
    double t = 0;

    for (int i = 0; i < STEP_LIMIT; i++) {
        const double density = peak * pow(1 + t * t / freedom, -(freedom + 1) / 2);
        const double step = (fg_t_tails(t, freedom) - chance) / (2 * density);
        t += step;
        if (step < 1e-9 * t)
            break;
    }
    return t;
}
