#include "tests/support/scenario.h"

#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/session/input_check.h"
#include "tests/support/support.h"

#include <string.h>
#include <unistd.h>

enum { MOST_WORDS = 16 };

typedef struct {
    size_t repeats, far;
    double seconds, spread, clock;
    bool is_cpu, is_damaged, is_warm_up;
    const char *skip_reason;
    Buf summaries; // each ends with a comma
} RowDraft;

typedef struct {
    const char *folder, *gpu;
    bool has_broken_file;
    size_t row_count;
    Buf states;
} RoundDraft;

static void write_file(const char *folder, const char *name, const void *data, size_t length) {
    char *path = path_join(folder, name);
    Error error;
    cr_assert(file_write_with_folders(path, data, length, &error), "%s", error.text);
    free(path);
}

static void add_summary(Buf *out, const char *tag, const char *type, double value) {
    buf_printf(out, "{'tag':'%s','data':[{'name':'value','type':'%s','value':'%.17g'}]},", tag,
               type, value);
}

static void parse_setting(RowDraft *row, const char *name, double value) {
    if (text_equal(name, "spread"))
        row->spread = value;
    else if (text_equal(name, "clock"))
        row->clock = value * 1e9;
    else if (text_equal(name, "far"))
        row->far = (size_t)value;
    else if (text_equal(name, "batch"))
        add_summary(&row->summaries, "nv/batch/time/gpu/mean", "float64", value * 1e-6);
    else
        add_summary(&row->summaries, name, "int64", value);
}

static void parse_word(RoundDraft *round, RowDraft *row, char *word) {
    char *value = strchr(word, '='), *end;
    double number = strtod(value ? value + 1 : word, &end);
    if (value && !*end) {
        *value = '\0';
        parse_setting(row, word, number);
    } else if (!*end) {
        row->seconds = number * 1e-6;
    } else if (text_equal(end, "x")) {
        row->repeats = (size_t)number;
    } else if (text_equal(word, "cpu")) {
        row->is_cpu = true;
    } else if (text_equal(word, "damaged")) {
        row->is_damaged = true;
    } else if (text_equal(word, "error")) {
        row->skip_reason = "Unexpected error: out of memory";
    } else if (text_equal(word, "skipped")) {
        row->skip_reason = "Not supported";
    } else if (text_equal(word, "warm-up")) {
        row->is_warm_up = true;
    } else if (text_equal(word, "other-gpu")) {
        round->gpu = "NVIDIA A100";
    } else {
        cr_assert_str_eq(word, "broken", "unknown word: %s", word);
        round->has_broken_file = true;
    }
}

static void add_times(RoundDraft *round, const RowDraft *row) {
    static const char *const names[] = {
        [STAT_MIN] = "min",
        [STAT_MAX] = "max",
        [STAT_MEAN] = "mean",
        [STAT_STDEV] = "stdev/absolute",
        [STAT_STDEV_RELATIVE] = "stdev/relative",
        [STAT_Q1] = "q1",
        [STAT_MEDIAN] = "median",
        [STAT_Q3] = "q3",
        [STAT_IQR] = "iqr/absolute",
        [STAT_IQR_RELATIVE] = "iqr/relative",
    };
    const char *timing = row->is_cpu ? "nv/cpu_only" : "nv/cold";
    Measurement made = measurement(row->seconds, row->spread);
    float samples[MOST_SAMPLES];
    for (size_t i = 0; i < made.count; i++) {
        made.times[i] *= i + row->far >= made.count ? 10 : 1;
        samples[i] = (float)made.times[i];
    }
    double stats[STAT_COUNT];
    measurement_summarise(made, stats);
    for (Stat stat = STAT_MIN; stat < COUNT_OF(names); stat++) {
        Label tag = label_printf("%s/time/%s/%s", timing, row->is_cpu ? "cpu" : "gpu", names[stat]);
        add_summary(&round->states, tag.text, "float64", stats[stat]);
    }
    add_summary(&round->states, label_printf("%s/sample_size", timing).text, "int64",
                (double)made.count);
    if (!row->is_cpu)
        add_summary(&round->states, "nv/cold/sm_clock_rate/mean", "float64", row->clock);
    if (row->seconds == 0) // such samples would count as damaged
        return;
    Label file = label_printf("a.json-bin/%zu.bin", round->row_count);
    write_file(round->folder, file.text, samples,
               (row->is_damaged ? made.count / 2 : made.count) * sizeof *samples);
    buf_printf(&round->states,
               "{'tag':'nv/json/bin:%s/sample_times','data':[{'name':'filename','type':'string',"
               "'value':'%s'},{'name':'size','type':'int64','value':'%zu'}]},",
               timing, file.text, made.count);
}

static void add_state(RoundDraft *round, const RowDraft *row) {
    Buf *out = &round->states;
    buf_separate(out, ",");
    buf_printf(out, "{'device':0,'axis_values':[{'name':'N','type':'int64','value':'%zu'}],",
               ++round->row_count);
    if (row->is_warm_up) {
        buf_printf(out,
                   "'is_skipped':true,'skip_reason':'Warmup time did not meet skip_time limit: "
                   "%.3fus < 1000.000us.'}",
                   row->seconds * 1e6);
    } else if (row->skip_reason) {
        buf_printf(out, "'is_skipped':true,'skip_reason':'%s'}", row->skip_reason);
    } else {
        buf_printf(out, "'summaries':[%s", buf_text(&row->summaries));
        add_times(round, row);
        out->data[out->length - 1] = ']';
        buf_add(out, "}");
    }
}

static void write_round(const char *folder, char *rows) {
    RoundDraft round = {folder, .gpu = "NVIDIA H200"};
    while (rows) {
        RowDraft row = {.repeats = 1, .spread = 0.001, .clock = 1e9};
        for (char *words = text_trim(strsep(&rows, ",")); words;)
            parse_word(&round, &row, strsep(&words, " "));
        for (size_t i = 0; i < row.repeats; i++)
            add_state(&round, &row);
        buf_release(&row.summaries);
    }
    char *text = string_printf("{'devices':[{'id':0,'name':'%s'}],"
                               "'benchmarks':[{'name':'copy','states':[%s]}]}",
                               round.gpu, buf_text(&round.states));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_file(folder, "a.json", text, strlen(text));
    if (round.has_broken_file)
        write_file(folder, "b.json", text, strlen(text) - 10);
    free(text);
    buf_release(&round.states);
}

static void write_side(const char *folder, const char *side) {
    char *copy = mem_string(side), *rounds = copy;
    for (int number = 1; rounds; number++)
        write_round(strchr(side, '|') ? label_printf("%s/round-%d", folder, number).text : folder,
                    strsep(&rounds, "|"));
    free(copy);
}

void scenario_init(Scenario *scenario, const char *ref, const char *cmp, const char *options) {
    *scenario = (Scenario){"/tmp/nvtui-unit-XXXXXX",
                           .command_line = string_printf("nvtui ref cmp%s%s", options ? " " : "",
                                                         options ? options : "")};
    cr_assert(mkdtemp(scenario->folder) && chdir(scenario->folder) == 0);
    write_side("ref", ref);
    write_side("cmp", cmp);
    char *words[MOST_WORDS];
    int count = 0;
    for (char *rest = scenario->command_line; rest; words[count++] = strsep(&rest, " "))
        cr_assert_lt(count, MOST_WORDS);
    Options *parsed = &scenario->options;
    Error error;
    cr_assert(options_parse(parsed, count, words, &error), "%s: %s", options, error.text);
    scenario->comparison = comparison_open_paths(parsed->paths, parsed->path_count,
                                                 &parsed->view.criteria, 1, NULL, &error);
    cr_assert(scenario->comparison, "%s", error.text);
    comparison_wait(scenario->comparison, -1);
    cr_assert(inputs_check(scenario->comparison, &error), "%s to %s: %s", ref, cmp, error.text);
    selection_init(&scenario->selection, scenario->comparison, &parsed->view);
    conclusion_init(&scenario->conclusion, &scenario->selection);
}

void scenario_release(Scenario *scenario) {
    conclusion_release(&scenario->conclusion);
    selection_release(&scenario->selection);
    comparison_free(scenario->comparison);
    options_release(&scenario->options);
    free(scenario->command_line);
    Error error;
    cr_assert(chdir("/") == 0 && disk_remove(scenario->folder, &error));
}

const Row *scenario_row(const Scenario *scenario, size_t index) {
    const Group *group = scenario->comparison->rows->groups.items[0];
    cr_assert_lt(index, group->row_count);
    return &group->rows[index];
}
