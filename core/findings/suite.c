// What the whole comparison shows: how much rows and benchmarks scatter between runs, and whether
// every benchmark moved alike.
#include "core/findings/internal.h"

Status status_of_change(const Row *row, double change) {
    Status rise = row_status_of_rise(row);
    return change > 0 ? rise : rise == STATUS_SLOW ? STATUS_FAST : STATUS_SLOW;
}

// Fills `out` from the rows that have a %Diff, and returns their number. A row's statistics are two
// pointers away, so the first two loops prefetch them: this pass is bound by memory latency.
static size_t observe_group(const Group *group, Observation *out) {
    size_t count = 0;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (!is_good(row_ratio(row)) || !row->metrics[REF] || !row->metrics[CMP])
            continue;
        out[count++].row = row;
        __builtin_prefetch(row->metrics[REF]);
        __builtin_prefetch(row->metrics[CMP]);
    }
    for (size_t i = 0; i < count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            metric_prefetch(out[i].row->metrics[side]);
    double drift = group_least_drift(group);
    for (size_t i = 0; i < count; i++)
        out[i] = row_observe(out[i].row, drift);
    return count;
}

static RowKind kind_of(const Observation *observation, double least_drift) {
    return observation->expected > square(3 * least_drift) ? ROWS_NOISY : ROWS_STEADY;
}

// A benchmark's rows of one kind. The gather functions fill `values` and return their number.
typedef struct {
    const Observation *observations;
    size_t count;
    double least_drift;
    RowKind kind;
    double *values;
} Sample;

static size_t gather_changes(const Sample *sample, double *weight) {
    size_t count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const Observation *observation = &sample->observations[i];
        if (kind_of(observation, sample->least_drift) == sample->kind) {
            sample->values[count++] = observation->change;
            *weight += 1 / observation->expected;
        }
    }
    return count;
}

static size_t gather_deviations(const Sample *sample, double center) {
    size_t count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const Observation *observation = &sample->observations[i];
        if (kind_of(observation, sample->least_drift) == sample->kind)
            sample->values[count++] = square(observation->change - center) / observation->expected;
    }
    return count;
}

static size_t gather_steps(const Sample *sample, size_t stride) {
    size_t count = 0;
    for (size_t i = stride; i < sample->count; i++) {
        const Observation *a = &sample->observations[i - stride], *b = &sample->observations[i];
        if (kind_of(a, sample->least_drift) == sample->kind &&
            kind_of(b, sample->least_drift) == sample->kind)
            sample->values[count++] = square(a->change - b->change) / (a->expected + b->expected);
    }
    return count;
}

// The least median squared difference between rows that are 1 to LONGEST_STRIDE apart. It measures
// noise even if most rows changed, because nearby rows tend to lie in the same region.
static double least_step(const Sample *sample) {
    double least = INFINITY;
    for (size_t stride = 1; stride <= LONGEST_STRIDE; stride++) {
        size_t count = gather_steps(sample, stride);
        if (count >= FEWEST_PAIRS)
            least = lesser(least, value_at_rank(sample->values, count, count / 2));
    }
    return least;
}

// The scatter seen over the scatter expected, from the median absolute deviation.
static double factor_of(const Sample *sample, double median) {
    size_t count = gather_deviations(sample, median);
    double seen = value_at_rank(sample->values, count, count / 2);
    if (seen > 1)
        seen = lesser(seen, median_of(sample->values, gather_deviations(sample, 0)));
    if (seen > square(MAX_NEIGHBOUR_AGREEMENT * LEAST_FACTOR))
        seen = lesser(seen, square(MAX_NEIGHBOUR_AGREEMENT) * least_step(sample));
    return greater(sqrt(seen) / MEDIAN_DEVIATION, LEAST_FACTOR);
}

Scatter scatter_of(const Observation *observations, size_t count, double least_drift,
                   double *spare) {
    Scatter scatter = {least_drift, .factors = {1, 1}};
    double total_weight = 0;
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) {
        Sample sample = {observations, count, least_drift, kind, spare};
        double weight = 0;
        size_t size = gather_changes(&sample, &weight);
        if (!size)
            continue;
        double median = median_of(spare, size);
        scatter.factors[kind] = factor_of(&sample, median);
        scatter.evidence[kind] = size - 1;
        total_weight += weight;
        scatter.center += (median - scatter.center) * weight / total_weight;
    }
    return scatter;
}

// The weighted geometric mean of an estimate and a prior.
static double blend(double seen, double times, double assumed, double assumed_times) {
    return assumed * pow(seen / assumed, times / (times + assumed_times));
}

Scatter scatter_shrunk(Scatter scatter, const double pooled[ROW_KINDS]) {
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) {
        double own = scatter.factors[kind], rows = (double)scatter.evidence[kind];
        scatter.factors[kind] = blend(own, rows, pooled[kind], own > pooled[kind] ? 1 : 12);
    }
    return scatter;
}

double scatter_variance(const Scatter *scatter, const Observation *observation) {
    double factor = scatter->factors[kind_of(observation, scatter->least_drift)];
    return clamp(square(factor) * observation->expected, observation->least,
                 4 * observation->expected + square(MAX_SCATTER));
}

// Such a benchmark's scatter is likely to be real change, so it is not pooled.
static bool has_large_change(const SuiteGroup *member, double baseline) {
    for (size_t i = 0; i < member->count; i++) {
        const Observation *observation = &member->observations[i];
        if (square(observation->change - baseline) >
            greater(square(LARGE_CHANGE), square(OBVIOUS_ERRORS) * observation->expected))
            return true;
    }
    return false;
}

// The pooled factor of scatter among benchmarks with at least this many rows; 0 if there are not
// two. Undetected changes inflate a factor, so it takes the lower tercile and not the median.
static double factor_among(const Suite *suite, RowKind kind, size_t rows) {
    size_t count = 0;
    for (size_t i = 0; i < suite->groups.count; i++) {
        const SuiteGroup *member = &suite->groups.items[i];
        if (member->is_typical && member->scatter.evidence[kind] + 1 >= rows)
            suite->spare[count++] = member->scatter.factors[kind];
    }
    if (count < 2)
        return 0;
    return blend(value_at_rank(suite->spare, count, (count - 1) / 3), (double)count - 1, 1, 1);
}

// Very small benchmarks may raise the pooled factor above 1, but are too weak to lower it.
static double usual_factor(const Suite *suite, RowKind kind) {
    double factor = factor_among(suite, kind, ROWS_FOR_SCATTER);
    return factor > 0 ? factor : greater(factor_among(suite, kind, 2), 1);
}

static void pool_scatter(Suite *suite) {
    for (size_t i = 0; i < suite->groups.count; i++)
        suite->groups.items[i].is_typical =
            !has_large_change(&suite->groups.items[i], suite->baseline);
    for (RowKind kind = 0; kind < ROW_KINDS; kind++)
        suite->pooled[kind] = usual_factor(suite, kind);
}

// A benchmark's typical change including the clock's part, since machines can differ in clock.
static double center_in_time(const SuiteGroup *member) {
    double sum = 0, weight = 0;
    for (size_t i = 0; i < member->count; i++) {
        sum += member->observations[i].discount / member->observations[i].expected;
        weight += 1 / member->observations[i].expected;
    }
    return member->scatter.center + sum / weight;
}

static double center_discounted(const SuiteGroup *member) {
    return member->scatter.center;
}

static double median_center(const Suite *suite, double (*center)(const SuiteGroup *)) {
    for (size_t i = 0; i < suite->groups.count; i++)
        suite->spare[i] = center(&suite->groups.items[i]);
    return median_of(suite->spare, suite->groups.count);
}

// Whether the benchmark moved by about `shift` as a whole, and not just in some of its rows.
static bool moved_by(const SuiteGroup *member, double shift) {
    size_t moved = 0;
    for (size_t i = 0; i < member->count; i++) {
        const Observation *observation = &member->observations[i];
        double change = observation->change + observation->discount;
        moved += change / shift > 1.0 / 3 || square(change - shift) < 4 * observation->expected;
    }
    return fabs(center_in_time(member) / shift - 1) <= ALIKE && 4 * moved >= 3 * member->count;
}

// A benchmark counts once, and as alike only if it is so on each of its devices.
static Shift count_alike(const Suite *suite, double change) {
    const SuiteGroup *groups = suite->groups.items;
    Shift shift = {.ratio = exp(change),
                   .status = status_of_change(groups[0].observations[0].row, change)};
    for (size_t start = 0, end = 0; start < suite->groups.count; start = end) {
        bool is_alike = true;
        for (; end < suite->groups.count &&
               groups[end].group->benchmark_id == groups[start].group->benchmark_id;
             end++)
            is_alike &= moved_by(&groups[end], change);
        shift.benchmarks++;
        shift.alike += is_alike;
    }
    return shift;
}

static void find_shift(Suite *suite) {
    double change = median_center(suite, center_in_time);
    if (change == 0 || fabs(expm1(change)) < suite->least_change)
        return;
    Shift shift = count_alike(suite, change);
    if (shift.alike < BENCHMARKS_TO_SHIFT ||
        (double)shift.alike < NEARLY_ALL * (double)shift.benchmarks)
        return;
    suite->shift = shift;
    suite->baseline = median_center(suite, center_discounted);
    suite->shift.is_discounted =
        fabs(expm1(suite->baseline)) < lesser(suite->least_change, fabs(change) / 4);
}

// Puts in `spare` the size of each benchmark's move, leaving out those too large to be drift.
static size_t gather_drifts(const Suite *suite) {
    Extremes extremes = {0};
    for (size_t i = 0; i < suite->groups.count; i++)
        extremes_add(&extremes, suite->groups.items[i].scatter.center - suite->baseline);
    size_t count = 0;
    for (size_t i = 0; i < suite->groups.count; i++) {
        const Scatter *scatter = &suite->groups.items[i].scatter;
        double offset = scatter->center - suite->baseline;
        if (fabs(offset) <= most_drift(scatter) || extremes_explain(&extremes, offset))
            suite->spare[count++] = fabs(offset);
    }
    return count;
}

// The standard deviation of drift between benchmarks. Many may have really changed, so a rough
// scale comes from the third that moved least, and moves beyond three times that are rejected.
static double drift_seen(const Suite *suite) {
    size_t count = gather_drifts(suite), within = 0;
    if (!count)
        return 0;
    double rough = value_at_rank(suite->spare, count, count / 3) / THIRD_DEVIATION, squares = 0;
    for (size_t i = 0; i < count; i++) {
        within += suite->spare[i] <= 3 * rough;
        squares += suite->spare[i] <= 3 * rough ? square(suite->spare[i]) : 0;
    }
    return sqrt(squares / (double)within);
}

void suite_init(Suite *suite, const Comparison *comparison) {
    size_t most = comparison->rows->groups.count;
    for (size_t i = 0; i < comparison->rows->groups.count; i++) {
        size_t rows = comparison->rows->groups.items[i]->row_count;
        most = rows > most ? rows : most;
    }
    *suite = (Suite){
        .least_change = threshold(&comparison->criteria.thresholds, LIMIT_FINDING),
        .observations = mem_resize(NULL, comparison->rows->row_count, sizeof(Observation)),
        .spare = mem_resize(NULL, most, sizeof(double)),
    };
}

void suite_add(Suite *suite, const Group *group) {
    Observation *next = suite->observations + suite->observation_count;
    size_t count = observe_group(group, next);
    if (!count)
        return;
    Scatter scatter = scatter_of(next, count, group_least_drift(group), suite->spare);
    vec_push(&suite->groups, (SuiteGroup){group, next, count, scatter,
                                          .drift_over_runs = group_drift_over_runs(group)});
    suite->observation_count += count;
}

void suite_finish(Suite *suite) {
    if (!suite->groups.count)
        return;
    find_shift(suite);
    pool_scatter(suite);
    suite->drift = drift_seen(suite);
}

void suite_release(Suite *suite) {
    vec_release(&suite->groups);
    free(suite->observations);
    free(suite->spare);
}

double suite_drift(const Suite *suite, const SuiteGroup *member) {
    const Scatter *scatter = &member->scatter;
    double seen = clamp(suite->drift, scatter->least_drift, most_drift(scatter));
    return greater(blend(seen, (double)suite->groups.count - 1, scatter->least_drift, 5),
                   greater(member->drift_over_runs, fabs(suite->baseline) * ALIKE / 3));
}
