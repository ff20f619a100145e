#include "monitor/compare/welch.h"

#include "monitor/compare/student.h"

#include <math.h>

constexpr double POWER = 0.8;

void fg_moments_add(struct fg_moments *moments, double value)
{
    const double deviation = value - moments->mean;

    moments->mean += deviation / (double)++moments->count;
    moments->squares += deviation * (value - moments->mean);
}

double fg_moments_variance(const struct fg_moments *moments)
{
    return moments->count > 1 ? moments->squares / (double)(moments->count - 1) : (double)NAN;
}

struct uncertainty {
    double error, freedom;
};

/*
 * Welch and Satterthwaite's. Where a side's few runs happen to agree, their formula trusts the other side's many: 2
 * runs against 10 raise a 0.3 % rate of false alarms to 5 %. So it has a ceiling, which sides of one size never pass.
 */
static struct uncertainty uncertainty_of(const double variances[2], double a_count, double b_count)
{
    const double a = variances[0] / a_count;
    const double b = variances[1] / b_count;
    const double fewer = fmin(a_count, b_count);
    const double freedom = (a + b) * (a + b) / (a * a / (a_count - 1) + b * b / (b_count - 1));

    return (struct uncertainty){sqrt(a + b), fmin(freedom, (fewer - 1) * (1 + fewer / fmax(a_count, b_count)))};
}

static double detectable(struct uncertainty known, double alpha)
{
    return known.error * (fg_t_quantile(alpha, known.freedom) + fg_t_quantile(2 * (1 - POWER), known.freedom));
}

struct fg_welch fg_welch(const struct fg_moments sides[2], double least_variance, double alpha)
{
    struct fg_welch welch = {sides[1].mean - sides[0].mean, NAN, NAN, NAN, NAN, {NAN, NAN}, alpha};

    if (sides[0].count < 2 || sides[1].count < 2)
        return welch;
    for (int i = 0; i < 2; i++)
        welch.variances[i] = fmax(fg_moments_variance(&sides[i]), least_variance);
    const struct uncertainty known = uncertainty_of(welch.variances, (double)sides[0].count, (double)sides[1].count);
    const double margin = known.error * fg_t_quantile(alpha, known.freedom);
    welch.low = welch.difference - margin;
    welch.high = welch.difference + margin;
    welch.p_value = fg_t_tails(welch.difference / known.error, known.freedom);
    welch.detectable = detectable(known, alpha);
    return welch;
}

unsigned fg_welch_runs_needed(const struct fg_welch *welch, double difference)
{
    unsigned too_few = 1;
    unsigned enough = FG_RUNS_LIMIT + 1;

    if (isnan(welch->detectable))
        return 0;
    while (too_few + 1 < enough) {
        const unsigned runs = (too_few + enough) / 2;
        if (detectable(uncertainty_of(welch->variances, runs, runs), welch->alpha) <= fabs(difference))
            enough = runs;
        else
            too_few = runs;
    }
    return enough;
}
