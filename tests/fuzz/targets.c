#include "tests/fuzz/targets.h"

#include "core/base/text.h"
#include "core/chart/roofline_chart.h"
#include "core/chart/sample_chart.h"
#include "core/chart/series_chart.h"
#include "core/config/config.h"
#include "core/kernels/ncu.h"
#include "core/kernels/profile.h"
#include "core/read/decode.h"
#include "core/session/input_check.h"
#include "core/words/command.h"
#include "src/options/options.h"
#include "tests/fuzz/long_way.h"
#include "ui/grid.h"
#include "ui/inspection.h"

#include <string.h>
#include <unistd.h>

enum { MOST_WORDS = 24, ROWS_INSPECTED = 4 };

static void require(bool condition) {
    if (!condition)
        abort();
}

// Apart from its line ends.
static bool is_clean(Buf *text) {
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] == '\n' || text->data[i] == '\r')
            text->data[i] = ' ';
    return strlen(buf_text(text)) == text->length && text_is_clean(buf_text(text));
}

static void check_reports(const Selection *selection) {
    static const char *const paths[] = {".md", ".json", ".csv", ".html"};
    Conclusion conclusion;
    conclusion_init(&conclusion, selection);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Buf text = {0};
        format_for_path(paths[i], &(Error){0})
            ->write(&(Report){selection, &conclusion, .ansi = false}, &text);
        require(i != 0 || !selection->view->max_bytes || text.length <= selection->view->max_bytes);
        cJSON *parsed = i == 1 ? cJSON_Parse(buf_text(&text)) : NULL;
        require((i != 1 || parsed) && is_clean(&text));
        cJSON_Delete(parsed);
        buf_release(&text);
    }
    Buf brief = {0};
    report_markdown(&(Report){selection, &conclusion, .is_brief = true}, &brief);
    require(!selection->view->max_bytes || brief.length <= selection->view->max_bytes);
    require(is_clean(&brief));
    buf_release(&brief);
    conclusion_release(&conclusion);
}

static void check_row(const Row *row, const Criteria *criteria, size_t variant) {
    Inspection inspection = {0};
    Grid grid = {0};
    Buf command = {0};
    Error error;
    inspection_update(&inspection, row, criteria);
    Histogram histogram =
        inspection_histogram(&inspection, (HistogramStyle){.zoom = (int)(variant % 3) - 1});
    CellCanvas cells = cell_canvas(grid_reset(&grid, 60, 14));
    sample_plot_draw(&histogram, PLOT_HISTOGRAMS, &cells.canvas, 0);
    require(!rerun_command(&row, 1, &command, &error) || is_clean(&command));
    buf_release(&command);
    grid_release(&grid);
    inspection_release(&inspection);
}

static void check_roofline(const Selection *selection, size_t variant) {
    RooflineChart chart;
    roofline_chart_init(&chart, selection, DEFAULT_ROOFS);
    chart.highlight = variant % 3;
    Grid grid = {0};
    CellCanvas cells =
        cell_canvas(grid_reset(&grid, variant % 2 ? 76 : 130, variant % 2 ? 14 : 36));
    roofline_chart_draw(&chart, &cells.canvas, 0);
    grid_release(&grid);
    roofline_chart_release(&chart);
}

// Against itself, every state has its row, and none has changed.
static void check_result(const Result *result, size_t variant) {
    View view;
    view_init(&view);
    view.criteria.rule = rule_at((int)(variant % RULE_COUNT));
    view.max_bytes = variant % 2 ? 0 : LEAST_MAX_BYTES + variant;
    view.display = (DisplayKind)(variant % DISPLAY_COUNT);
    atomic_bool abandoned = false;
    FileRows *file = file_rows_new("file", (Results[]){{&result, 1, 1}, {&result, 1, 1}},
                                   &view.criteria, &abandoned);
    Inputs inputs = {.sources = {(Source[]){{.path = "a"}, {.path = "b"}}, SIDE_COUNT, SIDE_COUNT}};
    Comparison comparison = {&paths_mode, {"a", "b"}, .inputs = &inputs, .rows = rows_new()};
    variants_resolve(&comparison.variants, variants_of_paths, &inputs, &comparison.criteria);
    rows_add(comparison.rows, file);
    Selection selection;
    selection_init(&selection, &comparison, &view);
    size_t states = 0;
    for (size_t i = 0; i < result->benchmarks.count; i++)
        states += result->benchmarks.items[i].state_count;
    require(totals_matched(&selection.totals) == totals_rows(&selection.totals));
    if (result->profile) // its states may have been split, and then every launch has its row
        require(selection.gpu_time.totals.launches[CMP] ==
                (double)result->profile->launches.launches.count);
    else
        require(totals_matched(&selection.totals) == states);
    require(!totals_count(&selection.totals, 1U << STATUS_SLOW | 1U << STATUS_FAST));
    check_reports(&selection);
    if (result->tool == TOOL_NSIGHT_COMPUTE)
        check_roofline(&selection, variant);
    for (size_t i = 0; i < selection.visible.count && i < ROWS_INSPECTED; i++)
        check_row(selection.visible.items[i].row, &view.criteria, variant);
    selection_release(&selection);
    rows_unref(comparison.rows);
    variants_release(&comparison.variants);
    file_rows_unref(file);
    view_release(&view);
}

// Made-up paths must not reach real files, so every sidecar's becomes one that cannot exist.
static void hide_sidecars(const Result *result) {
    for (size_t b = 0; b < result->benchmarks.count; b++) {
        const Benchmark *benchmark = &result->benchmarks.items[b];
        for (size_t s = 0; s < benchmark->state_count; s++) {
            for (size_t m = 0; m < benchmark->states[s].metric_count; m++) {
                SampleSource *sources = (SampleSource *)benchmark->states[s].metrics[m].sources;
                for (SampleKind series = 0; sources && series < SAMPLE_KIND_COUNT; series++)
                    sources[series].file = sources[series].file ? "/dev/null/x-bin/0.bin" : NULL;
            }
        }
    }
}

static void fuzz_reader(Reader *reader, const char *text, size_t length) {
    Bytes bytes = {memcpy(mem_zeroed(length + 1, 1), text, length), length};
    Error error = {""};
    if (decode_text(&bytes, NULL, &error)) {
        Json json;
        Builder builder;
        json_init(&json, bytes.data, bytes.length, &error);
        builder_init(&builder, "/dev/null/fuzz.json");
        ReadOutcome outcome = reader(&json, &builder);
        Result *result = builder_finish(&builder);
        require(outcome != READ_FAILED || *error.text);
        if (outcome == READ_DONE && result->tool != TOOL_NSIGHT_COMPUTE)
            require_same_the_long_way(reader, bytes.data, bytes.length, result);
        hide_sidecars(result);
        if (outcome == READ_DONE)
            check_result(result, length);
        result_unref(result);
        json_release(&json);
    }
    require(text_is_clean(error.text));
    free(bytes.data);
}

static void fuzz_nvbench(const char *text, size_t length) {
    fuzz_reader(nvbench_read, text, length);
}

static void fuzz_gbench(const char *text, size_t length) {
    fuzz_reader(gbench_read, text, length);
}

static void fuzz_pytest(const char *text, size_t length) {
    fuzz_reader(pytest_read, text, length);
}

static void fuzz_ncu(const char *text, size_t length) {
    fuzz_reader(ncu_read, text, length);
}

#define TEMPORARY_FILE "/tmp/nvtui-fuzz-XXXXXX"

static void write_temporary(char *path, const char *text, size_t length) {
    int fd = mkstemp(path);
    require(fd >= 0 && fd_write(fd, text, length) && close(fd) == 0);
}

// The whole way from two files, since their totals and roles depend on both. They are the text's
// parts before and after a form feed, or else both are all of it.
static void fuzz_pair(const char *text, size_t length, TableRequest tables) {
    const char *feed = memchr(text, '\f', length);
    char paths[SIDE_COUNT][sizeof TEMPORARY_FILE] = {TEMPORARY_FILE, TEMPORARY_FILE};
    write_temporary(paths[REF], text, feed ? (size_t)(feed - text) : length);
    write_temporary(paths[CMP], feed ? feed + 1 : text,
                    feed ? length - (size_t)(feed + 1 - text) : length);
    View view;
    Error error = {""};
    view_init(&view);
    view.criteria.tables = tables;
    view.criteria.matching.renames = (Renames){&(Rename){.from = "run"}, tables.values.count > 0};
    Comparison *comparison =
        comparison_open((const char *[]){paths[REF], paths[CMP]}, &view.criteria, 1, NULL, &error);
    require(comparison);
    comparison_wait(comparison, -1);
    Selection selection;
    selection_init(&selection, comparison, &view);
    require(feed ||
            !totals_count(&selection.totals, 1U << STATUS_SLOW | 1U << STATUS_FAST |
                                                 1U << STATUS_ADDED | 1U << STATUS_REMOVED));
    check_reports(&selection);
    if (selection.visible.count)
        check_row(selection.visible.items[0].row, &view.criteria, length);
    require(inputs_check(comparison, &error) || text_is_clean(error.text));
    selection_release(&selection);
    comparison_free(comparison);
    view_release(&view);
    for (Side side = 0; side < SIDE_COUNT; side++)
        unlink(paths[side]);
}

// Traces, and tables of a known layout.
static void fuzz_without_options(const char *text, size_t length) {
    fuzz_pair(text, length, (TableRequest){0});
}

static void fuzz_table(const char *text, size_t length) {
    fuzz_pair(text, length, (TableRequest){.values = {(const char *[]){"A", "B"}, 1 + length % 2}});
}

static void check_history(const Comparison *comparison, const View *view) {
    Selection selection;
    Grid grid = {0};
    selection_init(&selection, comparison, view);
    check_reports(&selection);
    SeriesChart chart = series_chart_of_view(&selection);
    Figure figure = series_chart_figure(&chart);
    CellCanvas cells = cell_canvas(grid_reset(&grid, figure.width, figure.height));
    figure.draw(figure.data, &cells.canvas);
    grid_release(&grid);
    selection_release(&selection);
}

// The whole way, from a file to the reports and the chart, since its numbers are a history's.
static void fuzz_data_js(const char *text, size_t length) {
    char path[] = TEMPORARY_FILE;
    write_temporary(path, text, length);
    View view;
    Error error = {""};
    view_init(&view);
    view.criteria.history.is_on = true;
    Comparison *comparison =
        comparison_open((const char *[]){path, path}, &view.criteria, 1, NULL, &error);
    unlink(path);
    require(comparison || (*error.text && text_is_clean(error.text)));
    if (comparison) {
        comparison_wait(comparison, -1);
        check_history(comparison, &view);
    }
    comparison_free(comparison);
    view_release(&view);
}

// What is accepted must survive being written out and read again.
static void fuzz_toml(const char *text, size_t length) {
    Config configs[2] = {0};
    Buf dumps[2] = {0};
    Arena arena = {0};
    Error error;
    bool is_valid = config_parse(&(ConfigFile){"a.toml", text, length, .is_project = false},
                                 &configs[0], &error);
    for (size_t i = 0; is_valid && i < COUNT_OF(dumps); i++) {
        ConfigFile dump = {"b.toml", buf_text(&dumps[0]), dumps[0].length, .needs_version = true};
        require(!i || config_parse(&dump, &configs[1], &error));
        Criteria criteria = {.rule = configs[i].rule ? configs[i].rule : &rule_interval,
                             .thresholds = configs[i].thresholds,
                             .tolerances = tolerances_from(&configs[i].tolerances, &arena)};
        config_add_names(&configs[i], &criteria, &arena);
        config_write(&criteria, false, &dumps[i]);
    }
    for (Limit limit = 0; is_valid && limit < LIMIT_COUNT; limit++)
        require(threshold(&configs[0].thresholds, limit) ==
                threshold(&configs[1].thresholds, limit));
    require(text_equal(buf_text(&dumps[0]), buf_text(&dumps[1])));
    for (size_t i = 0; i < COUNT_OF(dumps); i++) {
        config_release(&configs[i]);
        buf_release(&dumps[i]);
    }
    arena_release(&arena);
}

// A spec, and after a NUL a value to try it on.
static void fuzz_axis(const char *text, size_t length) {
    const char *value = strlen(text) < length ? text + strlen(text) + 1 : "1024";
    AxisFilter filter;
    Error error;
    if (!axis_filter_parse(&filter, text, &error))
        return;
    bool passes = axis_filter_passes(&filter, &(AxisValue){value, value, .kind = VALUE_TEXT});
    if (filter.test <= AXIS_IS_NOT) {
        filter.test = filter.test == AXIS_IS ? AXIS_IS_NOT : AXIS_IS;
        require(axis_filter_passes(&filter, &(AxisValue){value, value, .kind = VALUE_TEXT}) !=
                passes);
    }
    axis_filter_release(&filter);
}

// A word to a line. --config is left out, since it would open whatever file follows it.
static void fuzz_options(const char *text, size_t length) {
    (void)length;
    if (strstr(text, "--config"))
        return;
    char *copy = mem_string(text), *words[MOST_WORDS] = {"nvtui"};
    int count = 1;
    for (char *rest = copy; rest && count < MOST_WORDS;)
        words[count++] = strsep(&rest, "\n");
    Options options;
    Error error;
    Buf command = {0};
    if (!options_parse(&options, count, words, &error))
        require(text_is_clean(error.text));
    else if (options.request == RUN_COMMAND && !options.command->name)
        command_for_view(&options.view, options.paths, options.path_count, &command);
    require(text_is_clean(buf_text(&command)));
    buf_release(&command);
    options_release(&options);
    free(copy);
}

const FuzzTarget fuzz_targets[] = {
    {"nvbench", fuzz_nvbench},
    {"gbench", fuzz_gbench},
    {"pytest", fuzz_pytest},
    {"ncu", fuzz_ncu},
    {"nsys", fuzz_without_options},
    {"kineto", fuzz_without_options},
    {"layouts", fuzz_without_options},
    {"records", fuzz_table},
    {"table", fuzz_table},
    {"data_js", fuzz_data_js},
    {"toml", fuzz_toml},
    {"axis", fuzz_axis},
    {"options", fuzz_options},
    {"explorer", monkey_run},
    {0},
};
