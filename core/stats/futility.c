#include "core/stats/futility.h"

#include "core/base/number.h"

static double normal_below(double z) {
    return erfc(-z / sqrt(2)) / 2;
}

// What the model would say after more runs with the same mean and the same scatter.
static Change change_later(NoiseModel model, Contrast contrast, const Change *now, double added) {
    Change later;
    contrast.variance = (now->own + now->shared) / contrast.weight;
    contrast.weight = 2 / (2 / contrast.weight + added);
    contrast.freedom += 2 * added;
    noise_apply(&model, &(NoiseGroup){&contrast, &later, 1});
    later.margin = lesser(later.margin, now->margin);
    return later;
}

// Under a flat prior, the later estimate is normal around the present one, and its variance is what
// the present one's will have lost by then.
double predictive_power(const NoiseModel *model, const Contrast *contrast, const Change *change,
                        double tolerance, double allowance, double added) {
    Change later = change_later(*model, *contrast, change, added);
    double now = change->estimate, runs = 2 / contrast->weight;
    double deviation = sqrt((change->own + change->shared) * added / (runs + added));
    double most = log1p(allowance), least = greater(log1p(tolerance), later.margin);
    double within = normal_below((most - later.high) / deviation) -
                    normal_below((-most - later.low) / deviation);
    double above = normal_below((now - change->clock - least) / deviation);
    double below = normal_below((change->clock - now - least) / deviation);
    return lesser(greater(within, 0) + above + below, 1);
}
