#include "core/stats/noise.h"

#include "core/base/map.h"
#include "core/base/number.h"
#include "core/base/vec.h"
#include "core/stats/student.h"

// What is assumed of a kind before any data is seen. The fit rescales the deviations.
typedef struct {
    double deviations[TERM_COUNT];  // seconds for TERM_FIXED; shares for the others
    double most_scales[TERM_COUNT]; // of their variances, if single runs are all the evidence
    double lone_spread;             // stands in for the spread of a run with too few samples
    double freedom;                 // the prior's weight against a state's own repeated runs
    double single_freedom;          // of Student's t for one run a side
} Prior;

static const Prior PRIORS[NOISE_FITTED_KINDS] = {
    [NOISE_GPU_TIME] = {{0.07e-6, 0.0045, 0.001, 0.12}, {100, 16, 100, 25}, 0.04, 4, 10},
    [NOISE_OTHER] = {{0, 0, 0.01, 0.4}, {1, 1, 9, 9}, 0.05, 2.5, 3},
};

// A GPU time beyond this is taken to have longer kernels, not more launches.
static const double LAUNCHES_TIME = 200e-6;

// One-sided chances of a false alarm: for noise whose tails are heavier than the model's, and for
// a 95% interval.
static const double STRICT_TAIL = 0.007, INTERVAL_TAIL = 0.025;

// Tukey's contamination model: this share of GPU benchmarks drifts this many times as much as the
// prior's terms for launches say. Single runs cannot show which.
static const double UNSTEADY_SHARE = 0.15, UNSTEADY_FACTOR = 3.7;

// Reruns on one machine seldom raise a scale of the prior's variances above this.
static const double USUAL_SCALE = 2;

// The share of a state's variance that is common to its benchmark, unless the data shows more.
static const double SHARED_SHARE = 0.5;

// From samples to runs, and from runs to contrasts.

RunFigures run_figures(const Distribution *samples) {
    size_t count = samples->count, cut = (count + 5) / 10, kept = count - 2 * cut;
    const double *values = samples->values + cut;
    double middle = values[kept / 2], sum = 0, squares = 0;
    for (size_t i = 0; i < kept; i++) {
        double offset = values[i] - middle;
        sum += offset;
        squares += square(offset);
    }
    double level = middle + sum / (double)kept, n = (double)count;
    // Winsorising puts the samples that were cut at the two ends of those that were kept.
    double low = values[0] - middle, high = values[kept - 1] - middle;
    sum += (double)cut * (low + high);
    squares += (double)cut * (square(low) + square(high));
    double variance = count > 2 ? greater(squares - square(sum) / n, 0) / (n - 1) : NAN;
    double spread = sqrt(variance) * n / (double)kept / level;
    return (RunFigures){level, spread, spread / sqrt(n), NAN};
}

// One value for each run of two sides, the earlier side's first.
typedef struct {
    double *values, *spare;
    size_t earlier_count, count;
} Sides;

typedef struct {
    double means[2];
    double squares; // of the values' distances from their sides' means
} Moments;

static double middle_of(const Sides *sides, size_t start, size_t end) {
    size_t count = end - start;
    if (count <= 2)
        return (sides->values[start] + sides->values[end - 1]) / 2;
    memcpy(sides->spare, sides->values + start, count * sizeof *sides->spare);
    return (median_of(sides->spare, count) + value_at_rank(sides->spare, count, count / 2)) / 2;
}

// Leaves out values that are NAN. Welford's update gives equal values no variance at all.
static Moments moments_of(const Sides *sides, const double *values) {
    Moments moments = {0};
    double counts[2] = {0};
    for (size_t i = 0; i < sides->count; i++) {
        size_t side = i >= sides->earlier_count;
        double step = values[i] - moments.means[side];
        if (isnan(step))
            continue;
        moments.means[side] += step / ++counts[side];
        moments.squares += step * (values[i] - moments.means[side]);
    }
    return moments;
}

static double run_variance(const Contrast *contrast, const double scales[TERM_COUNT]) {
    double variance = contrast->sampling;
    for (NoiseTerm term = 0; term < TERM_COUNT; term++)
        variance += scales[term] * contrast->terms[term];
    return variance;
}

static double prior_variance(const Contrast *contrast) {
    return run_variance(contrast, (const double[TERM_COUNT]){1, 1, 1, 1});
}

// Copies the values to `spare`, with NAN in place of the few that are farthest from their sides'
// medians. A side of one or two runs cannot tell which of them is off. Returns how many those are.
static size_t mark_suspects(const Sides *sides, const double medians[2]) {
    size_t counts[2] = {sides->earlier_count, sides->count - sides->earlier_count}, marked = 0;
    memcpy(sides->spare, sides->values, sides->count * sizeof *sides->spare);
    for (; marked < (sides->count < 12 ? 1 : sides->count / 6); marked++) {
        size_t farthest = SIZE_MAX;
        double most = 0;
        for (size_t i = 0; i < sides->count; i++) {
            size_t side = i >= sides->earlier_count;
            if (counts[side] > 2 && fabs(sides->spare[i] - medians[side]) > most) {
                most = fabs(sides->spare[i] - medians[side]);
                farthest = i;
            }
        }
        if (farthest == SIZE_MAX)
            break;
        sides->spare[farthest] = NAN;
    }
    return marked;
}

// Pulls in a run whose externally studentised residual is large, so that one bad round cannot hide
// a change. A run at the other side's level stays: it shows that both sides can take that level.
static void winsorise_runs(const Sides *sides, const Contrast *contrast) {
    static const double LIMIT = 4;
    double medians[2] = {middle_of(sides, 0, sides->earlier_count),
                         middle_of(sides, sides->earlier_count, sides->count)};
    double freedom = contrast->freedom - (double)mark_suspects(sides, medians);
    double prior = PRIORS[contrast->kind].freedom;
    double squares = moments_of(sides, sides->spare).squares + prior * prior_variance(contrast);
    double reach = LIMIT * sqrt(squares / (prior + freedom));
    for (size_t i = 0; i < sides->count; i++) {
        size_t side = i >= sides->earlier_count;
        double *value = &sides->values[i];
        if (isnan(sides->spare[i]) && fabs(*value - medians[!side]) > reach)
            *value = clamp(*value, medians[side] - reach, medians[side] + reach);
    }
}

// Each term is the median over the runs, so that a bad round does not set it.
static void set_terms(Contrast *contrast, const RunFigures *runs, const Sides *sides) {
    const Prior *prior = &PRIORS[contrast->kind];
    for (size_t i = 0; i < sides->count; i++)
        sides->values[i] = runs[i].error >= 0 ? square(lesser(runs[i].error, 1)) : 0;
    contrast->sampling = middle_of(sides, 0, sides->count);
    for (size_t i = 0; i < sides->count; i++)
        sides->values[i] =
            square(runs[i].spread >= 0 ? lesser(runs[i].spread, 1) : prior->lone_spread);
    contrast->terms[TERM_SPREAD] = middle_of(sides, 0, sides->count);
    contrast->terms[TERM_SHARE] = 1;
    for (size_t i = 0; i < sides->count; i++)
        sides->values[i] = runs[i].level;
    double levels[2] = {middle_of(sides, 0, sides->earlier_count),
                        middle_of(sides, sides->earlier_count, sides->count)};
    for (size_t side = 0; side < 2; side++) {
        contrast->terms[TERM_FIXED] += 0.5 / square(greater(levels[side], 1e-7));
        contrast->terms[TERM_LAUNCHES] += 0.5 / (1 + square(levels[side] / LAUNCHES_TIME));
    }
    for (NoiseTerm term = 0; term < TERM_COUNT; term++)
        contrast->terms[term] *= square(prior->deviations[term]);
}

// 0 unless the clocks differ by more than they can be trusted to. A clock rate is measured over the
// kernel itself, so that of a short kernel is measured badly.
static double clock_effect(const Contrast *contrast, const RunFigures *runs, const Sides *sides) {
    static const double CLOCK_ERROR = 0.005, TIMING_ERROR = 0.1e-6;
    for (size_t i = 0; i < sides->count; i++) {
        if (!is_good(runs[i].clock))
            return 0;
        sides->values[i] = log(runs[i].clock);
    }
    Moments clocks = moments_of(sides, sides->values);
    double effect = clocks.means[0] - clocks.means[1];
    double error = sqrt(clocks.squares / greater(contrast->freedom, 1) * contrast->weight);
    double shorter = lesser(contrast->levels[0], contrast->levels[1]);
    return fabs(effect) > CLOCK_ERROR + TIMING_ERROR / shorter + 2 * error ? effect : 0;
}

Contrast contrast_of(NoiseKind kind, const RunFigures *runs, size_t earlier_count, size_t count) {
    double *values = mem_to_fill(2 * count, sizeof *values);
    const Sides *sides = &(Sides){values, values + count, earlier_count, count};
    double earlier = (double)sides->earlier_count, later = (double)sides->count - earlier;
    Contrast contrast = {kind, .weight = 1 / earlier + 1 / later, .freedom = earlier + later - 2};
    set_terms(&contrast, runs, sides);
    for (size_t i = 0; i < sides->count; i++)
        sides->values[i] = log(runs[i].level);
    if (earlier > 2 || later > 2)
        winsorise_runs(sides, &contrast);
    Moments moments = moments_of(sides, sides->values);
    contrast.change = moments.means[1] - moments.means[0];
    contrast.variance = moments.squares / greater(contrast.freedom, 1);
    for (size_t side = 0; side < 2; side++) {
        // A level that was recorded keeps its digits, which exp(log(x)) may not.
        const RunFigures *first = &runs[side ? sides->earlier_count : 0];
        contrast.levels[side] = first->level * exp(moments.means[side] - log(first->level));
    }
    contrast.clock = clock_effect(&contrast, runs, sides);
    free(values);
    return contrast;
}

void contrast_set_traced(Contrast *contrast) {
    static const double MOST_FIXED_SHARE = 0.04;
    contrast->is_traced = true;
    contrast->terms[TERM_FIXED] = lesser(contrast->terms[TERM_FIXED], square(MOST_FIXED_SHARE));
}

// Fitting the scales of the terms to a suite.

// A contrast that the fit uses. States of one benchmark are correlated, so each counts for less.
typedef struct {
    const Contrast *contrast;
    size_t group;
    double weight;
} Observation;

typedef struct {
    const Prior *prior;
    bool has_repeats;        // else the changes themselves are the only sign of the noise
    VEC(Observation) points; // those of a group are adjacent
} Fit;

// The expected squared score of a variance ratio under Student's t, which bounds what an outlier
// adds: the E step of the EM algorithm.
static double bounded_ratio(double ratio, double freedom, double prior_freedom) {
    return (prior_freedom + freedom) * ratio / (prior_freedom + freedom * ratio);
}

static double score_of(const Contrast *contrast, const double scales[TERM_COUNT]) {
    return contrast->change / sqrt(contrast->weight * run_variance(contrast, scales));
}

// For each term, the degrees of freedom that bear on it, and their bounded variance ratios summed
// apart for the states that fell and those that rose.
typedef struct {
    double freedom[TERM_COUNT], ratios[2][TERM_COUNT];
} Sums;

static void add_point(Sums *sums, const Fit *fit, const Observation *point,
                      const double scales[TERM_COUNT]) {
    static const double REAL_CHANGE = 5; // standard errors; in single runs, less is taken for drift
    const Contrast *contrast = point->contrast;
    double variance = run_variance(contrast, scales), freedom = greater(contrast->freedom, 1);
    double ratio =
        (fit->has_repeats ? contrast->variance : square(contrast->change) / 2) / variance;
    if (!fit->has_repeats && ratio > square(REAL_CHANGE))
        return;
    ratio = bounded_ratio(ratio, freedom,
                          fit->has_repeats ? fit->prior->freedom : fit->prior->single_freedom);
    for (NoiseTerm term = 0; term < TERM_COUNT; term++) {
        double part = point->weight * freedom * scales[term] * contrast->terms[term] / variance;
        sums->freedom[term] += part;
        sums->ratios[contrast->change > 0][term] += part * ratio;
    }
}

// The M step, with the prior as a few more degrees of freedom. Noise goes both ways and real
// changes seldom do, so single runs raise a scale only by the geometric mean of the two directions.
static double next_scale(const Fit *fit, const Sums *sums, NoiseTerm term, double scale) {
    static const double PRIOR_FREEDOM = 3, LEAST_SINGLE_SCALE = 0.15, LEAST_SCALE = 0.01;
    double fell = sums->ratios[0][term], rose = sums->ratios[1][term];
    double freedom = sums->freedom[term] + PRIOR_FREEDOM;
    double next = (scale * (fell + rose) + PRIOR_FREEDOM) / freedom;
    if (fit->has_repeats)
        return greater(next, LEAST_SCALE);
    double balanced = (scale * 2 * sqrt(fell * rose) + PRIOR_FREEDOM) / freedom;
    return clamp(next, LEAST_SINGLE_SCALE, clamp(balanced, 1, fit->prior->most_scales[term]));
}

// Noise leaves most states within two standard errors. If the fit does not, they really changed.
static bool explains_most(const Fit *fit, const double scales[TERM_COUNT]) {
    double balance = 0;
    for (const Observation *point = fit->points.items; point < vec_end(&fit->points); point++)
        balance += fabs(score_of(point->contrast, scales)) < 2 ? point->weight : -point->weight;
    return balance >= 0;
}

static void fit_scales(const Fit *fit, double scales[TERM_COUNT]) {
    enum { STEPS = 20 };
    for (NoiseTerm term = 0; term < TERM_COUNT; term++)
        scales[term] = 1;
    for (int step = 0; step < STEPS; step++) {
        Sums sums = {0};
        for (size_t i = 0; i < fit->points.count; i++)
            add_point(&sums, fit, &fit->points.items[i], scales);
        for (NoiseTerm term = 0; term < TERM_COUNT; term++)
            scales[term] = next_scale(fit, &sums, term, scales[term]);
    }
    if (!fit->has_repeats && !explains_most(fit, scales))
        for (NoiseTerm term = 0; term < TERM_COUNT; term++)
            scales[term] = lesser(scales[term], 1);
}

// The intraclass correlation of the changes that look like noise, shrunk towards the usual share.
static double fit_correlation(const Fit *fit, const double scales[TERM_COUNT]) {
    const Observation *points = fit->points.items;
    double squares = 2, products = squares * SHARED_SHARE;
    for (size_t start = 0, end = 0; start < fit->points.count && !fit->has_repeats; start = end) {
        double count = 0, sum = 0, own_squares = 0;
        for (; end < fit->points.count && points[end].group == points[start].group; end++) {
            double score = score_of(points[end].contrast, scales);
            if (fabs(score) >= 3)
                continue;
            count++;
            sum += score;
            own_squares += square(score);
        }
        if (count < 2)
            continue;
        products += points[start].weight * (square(sum) - own_squares) / (count - 1);
        squares += points[start].weight * own_squares;
    }
    return products / squares;
}

// Draws a sample from the `total` contrasts that suit the fit, which bounds its cost.
static void choose_points(Fit *fit, NoiseKind kind, const NoiseGroup *groups, size_t count,
                          size_t total) {
    enum { SAMPLE_SIZE = 1024 };
    static const double CORRELATION = 0.1; // for Kish's design effect
    double stride = greater((double)total / SAMPLE_SIZE, 1);
    for (size_t g = 0; g < count; g++) {
        const NoiseGroup *group = &groups[g];
        double weight = stride / (1 + CORRELATION * ((double)group->count - 1));
        for (const Contrast *one = group->contrasts; one < group->contrasts + group->count; one++)
            if (one->kind == kind && (one->freedom > 0) == fit->has_repeats &&
                one->key * stride <= UINT32_MAX)
                vec_push(&fit->points, (Observation){one, g, weight});
    }
}

NoiseModel noise_fit(const NoiseGroup *groups, size_t count) {
    NoiseModel model = {0};
    size_t totals[NOISE_FITTED_KINDS][2] = {0}; // with single runs, and with repeated ones
    for (size_t g = 0; g < count; g++) {
        const NoiseGroup *group = &groups[g];
        size_t before = model.tests;
        for (const Contrast *one = group->contrasts; one < group->contrasts + group->count; one++) {
            if (one->kind < NOISE_FITTED_KINDS) {
                totals[one->kind][one->freedom > 0]++;
                model.tests++;
            }
        }
        model.benchmarks += model.tests > before;
    }
    for (NoiseKind kind = 0; kind < NOISE_FITTED_KINDS; kind++) {
        Fit fit = {&PRIORS[kind], .has_repeats = 4 * totals[kind][1] >= totals[kind][0]};
        choose_points(&fit, kind, groups, count, totals[kind][fit.has_repeats]);
        fit_scales(&fit, model.scales[kind]);
        model.correlations[kind] = fit_correlation(&fit, model.scales[kind]);
        vec_release(&fit.points);
    }
    return model;
}

// From contrasts to changes.

// The t that is exceeded with probability `tail`. A suite needs only a few, each for many states.
static double quantile(NoiseModel *model, double tail, double freedom) {
    size_t slot =
        (size_t)(((bits_of(tail) + (bits_of(freedom) >> 29)) * 0x9e3779b97f4a7c15U) >> 32) %
        CACHED_QUANTILES;
    if (model->quantiles[slot].tail != tail || model->quantiles[slot].freedom != freedom)
        model->quantiles[slot] = (Quantile){tail, freedom, student_critical(2 * tail, freedom)};
    return model->quantiles[slot].value;
}

// Bonferroni's correction for the benchmarks that are expected to be unsteady. `most` holds in a
// small suite, whose only benchmark may be one of them.
static double unsteady_tail(size_t benchmarks, double most) {
    return lesser(SINGLE_ALPHA / (UNSTEADY_SHARE * (double)benchmarks), most);
}

double noise_unsteady_critical(size_t benchmarks) {
    return student_critical(2 * unsteady_tail(benchmarks, STRICT_TAIL),
                            PRIORS[NOISE_GPU_TIME].single_freedom);
}

static bool has_repeats(const Contrast *contrast) {
    return contrast->kind < NOISE_FITTED_KINDS && contrast->freedom > 0;
}

// How many times the suite's variance the benchmark's repeated runs show, by the same EM algorithm.
// A benchmark of one state has that state's own variance to say so. It is never less than 1: runs
// that have two levels look quiet whenever each side happens to keep to one of them.
static double benchmark_scale(const NoiseModel *model, const NoiseGroup *group) {
    enum { STEPS = 6 };
    static const double PRIOR_FREEDOM = 4;
    double scale = 1, weight = 1 / (1 + square(SHARED_SHARE) * ((double)group->count - 1));
    for (int step = 0; step < STEPS && group->count > 1; step++) {
        double ratios = 0, freedom = 0;
        for (const Contrast *one = group->contrasts; one < group->contrasts + group->count; one++) {
            if (!has_repeats(one))
                continue;
            double ratio = one->variance / (scale * run_variance(one, model->scales[one->kind]));
            ratios += one->freedom * bounded_ratio(ratio, one->freedom, PRIORS[one->kind].freedom);
            freedom += one->freedom;
        }
        if (freedom == 0)
            break;
        scale = (scale * weight * ratios + PRIOR_FREEDOM) / (weight * freedom + PRIOR_FREEDOM);
    }
    return greater(scale, 1);
}

void noise_priors(const NoiseModel *model, const NoiseGroup *group, RunPrior *priors) {
    double scale = benchmark_scale(model, group);
    for (const Contrast *one = group->contrasts; one < group->contrasts + group->count; one++)
        *priors++ = one->kind < NOISE_FITTED_KINDS
                        ? (RunPrior){scale * run_variance(one, model->scales[one->kind]),
                                     PRIORS[one->kind].freedom}
                        : (RunPrior){1e-12, 1};
}

static double unsteady_variance(const Contrast *contrast) {
    return contrast->weight * square(UNSTEADY_FACTOR) *
           (contrast->terms[TERM_FIXED] + contrast->terms[TERM_LAUNCHES]);
}

// Smyth's moderated variance: the state's own, and the model's as a few more degrees of freedom.
static void set_variances(Change *change, const NoiseModel *model, const Contrast *contrast,
                          double scale) {
    const Prior *prior = &PRIORS[contrast->kind];
    double expected = scale * run_variance(contrast, model->scales[contrast->kind]);
    double freedom = has_repeats(contrast) ? prior->freedom : prior->single_freedom;
    change->freedom = freedom + contrast->freedom;
    double variance =
        (freedom * expected + contrast->freedom * contrast->variance) / change->freedom;
    double shared = SHARED_SHARE * variance;
    if (!has_repeats(contrast)) {
        shared = greater(model->correlations[contrast->kind] * (variance - contrast->sampling),
                         SHARED_SHARE *
                             (lesser(variance, prior_variance(contrast)) - contrast->sampling));
        change->unsteady = contrast->is_traced ? 0 : unsteady_variance(contrast);
    }
    change->shared = contrast->weight * greater(shared, 0);
    change->own = contrast->weight * variance - change->shared;
}

// Alpha spending, after Lan and DeMets: the look after n runs a side may use this share of the
// chance of a false alarm. The shares sum to 1 over all n from 2 on, so that by the union bound it
// does not matter how many looks there are, or what decided on them. It raises only the margin for
// SLOW and FAST; SAME goes by the ordinary 95% interval.
static double spent_share(const Contrast *contrast) {
    double runs = greater(round(2 / contrast->weight), 2);
    return contrast->is_sequential ? 1 / (runs * (runs - 1)) : 1;
}

// The chance of a false alarm among all of a suite's states. More runs have power to spare.
static double suite_tail(const Contrast *contrast) {
    if (contrast->kind != NOISE_GPU_TIME)
        return STRICT_TAIL;
    return greater(SINGLE_ALPHA / square(1 + contrast->freedom), REPEATED_ALPHA);
}

// Bonferroni's correction for all the states, and then the allowance for an unsteady benchmark.
static double suite_margin(NoiseModel *model, const Contrast *contrast, const Change *change,
                           double variance, double most_unsteady_tail) {
    double tail = lesser(suite_tail(contrast) / greater((double)model->tests, 1), INTERVAL_TAIL);
    double margin = quantile(model, tail * spent_share(contrast), change->freedom) * sqrt(variance);
    if (change->unsteady == 0)
        return margin;
    tail = unsteady_tail(model->benchmarks, most_unsteady_tail);
    return greater(margin,
                   quantile(model, tail, change->freedom) * sqrt(variance + change->unsteady));
}

static double usual_variance(const NoiseModel *model, const Contrast *contrast) {
    double scales[TERM_COUNT];
    for (NoiseTerm term = 0; term < TERM_COUNT; term++)
        scales[term] = lesser(model->scales[contrast->kind][term], USUAL_SCALE);
    return contrast->weight * run_variance(contrast, scales);
}

// That of two uniform errors.
static double rounding_variance(double rounding) {
    return square(rounding) / 6;
}

// Rounding is bounded, so its worst case is added. Where states are pooled, it is an error like any
// other.
static void allow_for_rounding(Change *change, double rounding) {
    change->low -= rounding;
    change->high += rounding;
    change->margin += rounding;
    change->usual_margin += rounding;
    change->own += rounding_variance(rounding);
}

// A kernel that is bound by memory keeps its time when the clock changes, and one that is bound by
// arithmetic keeps its cycles. The interval spans the change in both.
static Change change_of(NoiseModel *model, const Contrast *contrast, double scale) {
    double estimate = contrast->change, in_cycles = estimate - contrast->clock;
    if (contrast->kind == NOISE_UNMEASURED)
        return (Change){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (contrast->kind == NOISE_EXACT)
        return (Change){estimate, .low = estimate, .high = estimate, .freedom = INFINITY};
    Change change = {estimate,
                     .clock = clamp(contrast->clock, lesser(estimate, 0), greater(estimate, 0))};
    set_variances(&change, model, contrast, scale);
    double variance = change.own + change.shared;
    double critical = quantile(model, INTERVAL_TAIL, change.freedom);
    change.low = lesser(estimate, in_cycles) - critical * sqrt(variance);
    change.high = greater(estimate, in_cycles) + critical * sqrt(variance);
    change.margin = change.usual_margin =
        suite_margin(model, contrast, &change, variance, STRICT_TAIL);
    if (contrast->kind == NOISE_GPU_TIME)
        change.drift = critical * sqrt(variance + unsteady_variance(contrast));
    if (!has_repeats(contrast))
        change.usual_margin =
            suite_margin(model, contrast, &change, usual_variance(model, contrast), INTERVAL_TAIL);
    allow_for_rounding(&change, contrast->rounding);
    return change;
}

NoiseModel noise_model_common(const NoiseModel *models, size_t count) {
    NoiseModel common = {.benchmarks = 1};
    double *values = mem_resize(NULL, count, sizeof *values);
    for (NoiseKind kind = 0; kind < NOISE_FITTED_KINDS; kind++) {
        for (NoiseTerm term = 0; term <= TERM_COUNT; term++) { // the last is the correlation
            size_t found = 0;
            for (const NoiseModel *each = models; each < models + count; each++)
                if (each->tests || (!found && each + 1 == models + count))
                    values[found++] =
                        term < TERM_COUNT ? each->scales[kind][term] : each->correlations[kind];
            *(term < TERM_COUNT ? &common.scales[kind][term] : &common.correlations[kind]) =
                value_at_rank(values, found, found / 4);
        }
    }
    for (const NoiseModel *each = models; each < models + count; each++) {
        common.tests = each->tests > common.tests ? each->tests : common.tests;
        common.benchmarks =
            each->benchmarks > common.benchmarks ? each->benchmarks : common.benchmarks;
    }
    free(values);
    return common;
}

void noise_model_adopt(NoiseModel *model, const NoiseModel *other) {
    memcpy(model, other, offsetof(NoiseModel, quantiles));
}

uint64_t noise_model_hash(const NoiseModel *model) {
    uint64_t hash = hash_number(hash_number(0, model->tests), model->benchmarks);
    for (NoiseKind kind = 0; kind < NOISE_FITTED_KINDS; kind++) {
        hash = hash_number(hash, bits_of(model->correlations[kind]));
        for (NoiseTerm term = 0; term < TERM_COUNT; term++)
            hash = hash_number(hash, bits_of(model->scales[kind][term]));
    }
    return hash;
}

// Serial gatekeeping: once a state shows that its benchmark moved in some direction, the others
// that went that way are corrected only for the states of that benchmark.
void noise_apply(NoiseModel *model, const NoiseGroup *group) {
    double scale = benchmark_scale(model, group);
    bool has_moved[2] = {false, false};
    for (size_t i = 0; i < group->count; i++) {
        const Change *change = &group->changes[i];
        group->changes[i] = change_of(model, &group->contrasts[i], scale);
        has_moved[change->estimate > 0] |=
            change->margin > 0 && fabs(change->estimate - change->clock) >= change->margin;
    }
    for (Change *change = group->changes; change < group->changes + group->count; change++) {
        if (!has_moved[change->estimate > 0] || !(change->margin > 0) || group->count == 1)
            continue;
        const Contrast *contrast = &group->contrasts[change - group->changes];
        double share = spent_share(contrast);
        double variance = change->own + change->shared - rounding_variance(contrast->rounding);
        double critical =
            quantile(model, share * SINGLE_ALPHA / (double)group->count, change->freedom);
        change->margin = lesser(change->margin, critical * sqrt(variance) + contrast->rounding);
    }
}

// What the model expects of more runs.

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
