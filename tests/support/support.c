#include "tests/support/support.h"

#include "core/load/format.h"

#include <math.h>
#include <string.h>

_Noreturn void on_out_of_memory(void) {
    abort();
}

Result *result_from_text(char *text) {
    Result *result;
    Error error;
    cr_assert_eq(read_result_text("r.json", text, strlen(text), NULL, &result, &error), READ_DONE,
                 "%s", error.text);
    free(text);
    return result;
}

double random_real(Random *random) {
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (double)(hash_number(0, random->state) >> 11) / 0x1p53;
}

size_t random_below(Random *random, size_t bound) {
    return (size_t)(random_real(random) * (double)bound);
}

Measurement measurement(double center, double spread) {
    Measurement made = {.count = 101, .clock = 1e9, .sample_clock = 1e9};
    for (size_t i = 0; i < made.count; i++)
        made.times[i] = center * (1 + spread * ((double)i - 50) / 50);
    return made;
}

void measurement_set(Measurement *measurement, Stat stat, double value) {
    measurement->overridden |= 1U << stat;
    measurement->stats[stat] = value;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void measurement_summarise(Measurement measurement, double stats[STAT_COUNT]) {
    size_t last = measurement.count - 1;
    double sum = 0, squares = 0;
    qsort(measurement.times, measurement.count, sizeof(double), ascending);
    for (size_t i = 0; i <= last; i++)
        sum += measurement.times[i];
    stats[STAT_MEAN] = sum / (double)measurement.count;
    for (size_t i = 0; i <= last; i++)
        squares += pow(measurement.times[i] - stats[STAT_MEAN], 2);
    stats[STAT_MIN] = measurement.times[0];
    stats[STAT_MAX] = measurement.times[last];
    stats[STAT_STDEV] = sqrt(squares / (double)last);
    stats[STAT_STDEV_RELATIVE] = stats[STAT_STDEV] / stats[STAT_MEAN];
    stats[STAT_Q1] = measurement.times[(25 * last + 50) / 100];
    stats[STAT_MEDIAN] = measurement.times[(50 * last + 50) / 100];
    stats[STAT_Q3] = measurement.times[(75 * last + 50) / 100];
    stats[STAT_IQR] = stats[STAT_Q3] - stats[STAT_Q1];
    stats[STAT_IQR_RELATIVE] = stats[STAT_IQR] / stats[STAT_MEDIAN];
    stats[STAT_CLOCK] = measurement.clock;
}

static void add_metric(Builder *builder, const Measurement *from) {
    MetricDraft *metric = builder_metric(builder, "time");
    *metric->info = (MetricInfo){"time", "gpu", 1, UNIT_SECONDS, .direction = LESS_IS_BETTER};
    double stats[STAT_COUNT], clocks[MOST_SAMPLES];
    measurement_summarise(*from, stats);
    for (Stat stat = STAT_MIN; stat <= STAT_CLOCK; stat++) {
        if (stat == STAT_STEP || stat == STAT_ERROR)
            continue;
        if (from->overridden >> stat & 1)
            builder_set_stat(builder, metric, stat, from->stats[stat]);
        else if (!(from->omitted >> stat & 1) && (stat != STAT_CLOCK || from->clock != 0))
            builder_set_stat(builder, metric, stat, stats[stat]);
    }
    for (size_t i = 0; i < from->count; i++)
        clocks[i] = from->sample_clock;
    int64_t count = (int64_t)from->count;
    if (!from->hides_times)
        builder_set_source(builder, metric, SAMPLE_TIMES, (SampleSource){NULL, from->times, count});
    if (from->sample_clock != 0)
        builder_set_source(builder, metric, SAMPLE_CLOCKS, (SampleSource){NULL, clocks, count});
}

static Result *result_of(const Measurement *from) {
    Builder builder;
    builder_init(&builder, "synthetic.json");
    if (from->count)
        add_metric(&builder, from);
    builder_end_state(&builder, 0, from->skip_reason, from->count > 0);
    builder_end_benchmark(&builder, "synthetic");
    return builder_finish(&builder);
}

Judged judged_new(const Measurement *ref, const Measurement *cmp, Criteria criteria) {
    Judged judged = {.results = {result_of(ref), result_of(cmp)}};
    atomic_bool abandoned = false;
    const Result *results[] = {judged.results[REF], judged.results[CMP]};
    judged.rows =
        file_rows_new("synthetic.json", (Results[]){{&results[REF], 1, 1}, {&results[CMP], 1, 1}},
                      &criteria, &abandoned);
    judged.row = judged.rows->groups.items[0]->rows;
    return judged;
}

void judged_release(Judged *judged) {
    file_rows_unref(judged->rows);
    result_unref(judged->results[REF]);
    result_unref(judged->results[CMP]);
}

Verdict judge(const Measurement *ref, const Measurement *cmp, const Rule *rule,
              Thresholds thresholds) {
    Judged judged = judged_new(ref, cmp, (Criteria){.rule = rule, .thresholds = thresholds});
    Verdict verdict = judged.row->verdict;
    judged_release(&judged);
    return verdict;
}
