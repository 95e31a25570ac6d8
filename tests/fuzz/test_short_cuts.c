// Each quick path against the plain one, on generated inputs.
#include "core/load/format.h"
#include "core/stats/distribution.h"
#include "tests/fuzz/long_way.h"
#include "tests/support/support.h"

static const char *usually(Random *random, const char *usual, const char *const *others,
                           size_t count) {
    return random_real(random) < 0.97 ? usual : others[random_below(random, count)];
}

static void add_summary(Random *random, const char *tag, Buf *out) {
    static const char *const tags[] = {"nv/cold/time/gpu/mean",
                                       "nv/cold/time/gpu/ir/absolute",
                                       "nv/cold/time/gpu/iqr/absolute",
                                       "nv/cold/sample_size",
                                       "nv/json/bin:nv/cold/sample_times",
                                       "mine"};
    static const char *const names[] = {"other", "size"}, *const types[] = {"string", "int64"};
    static const char *const values[] = {"null", "\"inf\"", "\"x\"", "7", "\"\"", "\"1\\u0030\""};
    Label number = label_printf("\"%.17g\"", random_real(random));
    buf_printf(out,
               "{\"tag\": \"%s\", \"data\": [{\"name\": \"%s\", \"type\": \"%s\", \"value\": %s}]}",
               usually(random, tag, tags, COUNT_OF(tags)),
               usually(random, "value", names, COUNT_OF(names)),
               usually(random, "float64", types, COUNT_OF(types)),
               usually(random, number.text, values, COUNT_OF(values)));
}

Test(short_cuts, summaries_are_read_as_from_cjsons_own_trees) {
    static const char *const tags[] = {"nv/cold/time/gpu/mean", "nv/cold/time/gpu/ir/absolute",
                                       "nv/cold/sm_clock_rate/mean", "mine"};
    Random random = {2};
    size_t states = 0;
    for (int round = 0; round < 300; round++) {
        Buf text = {0};
        buf_add(&text, "{\"benchmarks\": [{\"name\": \"b\", \"states\": [");
        for (int state = 0; state < 30; state++) {
            buf_printf(&text, "%s{\"device\": %d, \"summaries\": [", state ? ",\n" : "",
                       state % 12);
            for (size_t i = 0; i < COUNT_OF(tags); i++) {
                add_summary(&random, tags[i], &text);
                buf_add(&text, i + 1 < COUNT_OF(tags) ? ", " : "]}");
            }
        }
        buf_add(&text, "]}]}");
        Result *result;
        Error error;
        cr_assert_eq(read_result_text("x.json", text.data, text.length, NULL, &result, &error),
                     READ_DONE, "%s", error.text);
        require_same_the_long_way(nvbench_read, text.data, text.length, result);
        states += result->benchmarks.items[0].state_count;
        result_unref(result);
        buf_release(&text);
    }
    cr_expect_eq(states, 9000);
}

static Distribution random_samples(Random *random, size_t count, double step) {
    double *values = mem_zeroed(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = 1 + step * floor(pow(random_real(random), 3) * 60);
    return distribution_adopt(values, count);
}

// As nvtui-verdicts(7) says it, with no thought for speed.
static Coverage plain_coverage(const Distribution *covered, const Distribution *by,
                               CoverageRule rule) {
    double count = (double)covered->count, samples = 0, rare_samples = 0, values[2] = {0},
           near[2] = {0};
    for (size_t i = 0; i < covered->count; i++) {
        bool is_near = false;
        double seen = 0;
        for (size_t k = 0; k < by->count; k++)
            is_near |= fabs(log(covered->values[i]) - log(by->values[k])) <= log1p(rule.nearness);
        for (size_t k = 0; k < covered->count; k++)
            seen += covered->values[k] == covered->values[i];
        bool is_rare = seen < fmax(2, ceil(rule.rare_share * count)),
             is_first = !i || covered->values[i - 1] != covered->values[i];
        samples += is_near;
        rare_samples += is_rare;
        values[is_rare] += is_first;
        near[is_rare] += is_first && is_near;
    }
    if (rule.rare_share > 0 && rule.rare_total > 0 && values[0] > 0 &&
        rare_samples / count <= rule.rare_total)
        values[1] = near[1] = 0;
    return (Coverage){samples / count, (near[0] + near[1]) / (values[0] + values[1])};
}

Test(short_cuts, coverage_is_that_of_the_definition) {
    static const double steps[] = {0.001, 0.005, 0.0025, 0.02}, shares[] = {0, 0.001, 0.05, 1};
    Random random = {3};
    for (int round = 0; round < 1000; round++) {
        double step = steps[random_below(&random, COUNT_OF(steps))];
        Distribution a = random_samples(&random, 1 + random_below(&random, 90), step);
        Distribution b =
            random_samples(&random, 1 + random_below(&random, 90), round % 2 ? step : 0.003);
        CoverageRule rule = {round % 7 ? 0.005 : 0, shares[random_below(&random, 4)],
                             shares[random_below(&random, 4)]};
        Coverage quick = distribution_coverage(&a, &b, rule), plain = plain_coverage(&a, &b, rule);
        cr_assert(quick.samples == plain.samples && quick.support == plain.support, "round %d",
                  round);
        distribution_release(&a);
        distribution_release(&b);
    }
}
