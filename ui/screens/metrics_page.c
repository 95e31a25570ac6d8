#include "ui/screens/metrics_page.h"

#include "core/base/text.h"
#include "core/kernels/overview.h"
#include "core/kernels/totals.h"
#include "core/model/metric.h"
#include "core/session/metric_list.h"
#include "core/view/gpu_time.h"
#include "ui/panels/panel.h"
#include "ui/table_view.h"

#include <string.h>

enum { VALUE_WIDTH = 11, CHANGE_WIDTH = 10, USUAL_NAME = 46, WIDEST_LINE = 150 };

typedef struct {
    const char *name;                       // NULL if it is `label`
    Label label, cells[SIDE_COUNT], change; // one without cells is a note
    Status status;                          // of the change; STATUS_COUNT if it is slight
    bool is_overview, is_header;
} Line;

typedef VEC(Line) Lines;

static Status change_status(const MetricInfo *info, const double values[SIDE_COUNT],
                            bool has_moved) {
    if (!has_moved)
        return STATUS_COUNT;
    bool is_worse = (values[CMP] > values[REF]) == (info->direction == LESS_IS_BETTER);
    return is_worse ? STATUS_SLOW : STATUS_FAST;
}

// A statistic's median over some runs' versions of a metric. `values` has room for them all.
static double median_stat(const Metric *const *metrics, size_t runs, Stat stat, double *values) {
    size_t count = 0;
    for (size_t run = 0; run < runs; run++)
        if (!isnan(metric_stat(metrics[run], stat)))
            values[count++] = metric_stat(metrics[run], stat);
    return count ? median_of(values, count) / 2 + value_at_rank(values, count, count / 2) / 2 : NAN;
}

static bool has_repeated_runs(const Row *row) {
    return row->runs[REF].count > 1 || row->runs[CMP].count > 1;
}

// A kernel has too many metrics to search for each, and its runs seldom differ in their order.
static const Metric *metric_near(const State *state, size_t index, const char *name) {
    if (index < state->metric_count && text_equal(state->metrics[index].info->name, name))
        return &state->metrics[index];
    return state_metric(state, name);
}

// Some runs may lack a metric, such as a counter that was added later. Gives the state those of
// them all, as copies in the arena, which it returns.
static Metric *gather_metrics(State *all, const Row *row, Side side, Arena *arena) {
    VEC(Metric) metrics = {0};
    all->metric_count = 0;
    for (size_t run = 0; run < row->runs[side].count; run++) {
        const State *state = series_state(row->series, row->runs[side].items[run].number);
        for (size_t m = 0; m < state->metric_count; m++)
            if (run == 0 || !metric_near(all, m, state->metrics[m].info->name)) {
                vec_push(&metrics, state->metrics[m]);
                all->metrics = metrics.items;
                all->metric_count++;
            }
    }
    Metric *kept = arena_copy(arena, metrics.items, metrics.count, sizeof *kept);
    vec_release(&metrics);
    all->metrics = kept;
    return kept;
}

// One state that stands for all of a side's runs. The metric that the table shows has the table's
// centre, and all else is a median. What it points to is put in the arena.
static const State *state_of_all_runs(const Row *row, Side side, Arena *arena) {
    const RunList *runs = &row->runs[side];
    if (!row->states[side] || !runs->count || !has_repeated_runs(row))
        return row->states[side];
    State *state = arena_copy(arena, row->states[side], 1, sizeof *state);
    Metric *metrics = gather_metrics(state, row, side, arena);
    const Metric **same = (const Metric **)arena_zeroed(arena, runs->count, sizeof *same);
    double *values = arena_zeroed(arena, runs->count, sizeof *values);
    double center = row->verdict.sides[side].interval.center;
    for (size_t m = 0; m < state->metric_count; m++) {
        const char *name = metrics[m].info->name;
        for (size_t run = 0; run < runs->count; run++)
            same[run] = metric_near(series_state(row->series, runs->items[run].number), m, name);
        bool is_shown = text_equal(name, row_metric(row)->name) && !isnan(center);
        double *stats = arena_zeroed(arena, STAT_COUNT, sizeof *stats);
        metrics[m].stats = stats;
        for (Stat stat = 0; stat < STAT_COUNT; stat++) {
            bool is_center = stat == STAT_VALUE || stat == STAT_MEAN || stat == STAT_MEDIAN;
            if (metric_has(&metrics[m], stat))
                *stats++ =
                    is_shown && is_center ? center : median_stat(same, runs->count, stat, values);
        }
    }
    return state;
}

static Line move_line(const Move *move) {
    double diff = move_diff(move);
    return (Line){move->info->name,
                  .cells = {quantity_format(move->info->unit, move->values[REF]),
                            quantity_format(move->info->unit, move->values[CMP])},
                  .change = format_change(diff),
                  .status = change_status(move->info, move->values, fabs(diff) >= 0.01)};
}

// The ratio of two percentages is easily misread, so they get their difference.
static Label overview_change(const OverviewLine *line) {
    double ref = line->values[REF], cmp = line->values[CMP];
    if (!islessgreater(ref, cmp))
        return (Label){""};
    double points = rint(cmp * 100) - rint(ref * 100); // of the figures as they are shown
    if (line->info.unit == UNIT_FRACTION)
        return points == 0 ? (Label){""}
                           : label_printf("%+.0f point%s", points, plural((size_t)fabs(points)));
    if (ref == 0 || cmp == 0)
        return label_printf("%s 0", ref == 0 ? "from" : "to");
    return format_change(cmp / ref - 1);
}

static void add_time(Lines *lines, const Moves *moves, const Row *row) {
    double launches[SIDE_COUNT];
    bool has_other_launches = row_launches_differ(row, launches);
    for (const Move *move = moves->items; move < vec_end(moves); move++) {
        bool is_total = text_equal(move->info->name, TOTAL_METRIC);
        if (!move->info->preference && !(is_total && has_other_launches))
            continue;
        Line line = move_line(move);
        line.name = is_total ? "Time of all launches" : "Time per launch";
        line.is_overview = true;
        vec_push(lines, line);
    }
}

static void add_overview(Lines *lines, const Row *row, Buf *missing) {
    Overview overview = overview_of(row->states, missing);
    for (const OverviewLine *from = overview.items; from < vec_end(&overview); from++)
        vec_push(lines, (Line){.label = from->label,
                               .cells = {from->cells[REF], from->cells[CMP]},
                               .change = overview_change(from),
                               .status = change_status(&from->info, from->values, from->has_moved),
                               .is_overview = true});
    vec_release(&overview);
}

// Wraps the list between its items, so that each line fits in a Label.
static void add_missing(Lines *lines, Buf *missing) {
    for (char *rest = missing->data; rest;) {
        const char *item = text_trim(strsep(&rest, ","));
        bool is_first = item == missing->data;
        if (is_first || strlen(vec_last(lines)->label.text) + strlen(item) + 2 >= sizeof(Label))
            vec_push(lines, (Line){.label = is_first ? (Label){"Not collected:"} : (Label){" "}});
        Label *label = &vec_last(lines)->label;
        *label = label_printf("%s %s%s", label->text, item, rest ? "," : "");
    }
}

bool metrics_page_has_overview(const Row *row) {
    Overview overview = row_is_kernel(row) ? overview_of(row->states, NULL) : (Overview){0};
    bool has_lines = overview.count;
    vec_release(&overview);
    return has_lines;
}

// Whether the name has every word of the search, in any letter case.
static bool is_found(const char *name, const char *search) {
    char *words = mem_string(search);
    bool has_all = true;
    for (char *rest = words; rest && has_all;)
        has_all = strcasestr(name, strsep(&rest, " "));
    free(words);
    return has_all;
}

static void add_moves(Lines *lines, const Moves *moves, const char *search) {
    for (size_t i = 0; i < moves->count; i++)
        if (is_found(moves->items[i].info->name, search))
            vec_push(lines, move_line(&moves->items[i]));
}

// The names of ncu's counters are long, so the parts that many of them share are cut first.
static void name_cell(Cell *cell) {
    static const char *const shortened[][2] = {
        {"pct_of_peak_sustained_", "%"},
        {"sass_thread_inst_executed_op_", "…"},
        {"average_warps_issue_stalled_", "stalled_"},
        {"_per_issue_active", "…"},
        {".per_cycle_elapsed", "/cycle"},
        {".per_second", "/s"},
        {"_pred_on", "…"},
    };
    const Line *line = cell->item;
    const char *name = line->name ? line->name : line->label.text;
    char *shown = mem_string(name);
    for (size_t i = 0; i < COUNT_OF(shortened) && text_width(shown) > cell->room; i++) {
        char *whole = shown, *part = strstr(name, "__") ? strstr(whole, shortened[i][0]) : NULL;
        if (!part)
            continue;
        shown = string_printf("%.*s%s%s", (int)(part - whole), whole, shortened[i][1],
                              part + strlen(shortened[i][0]));
        free(whole);
    }
    buf_add(&cell->text, shown);
    free(shown);
    cell->details.spans = !*line->cells[CMP].text;
    cell->weight = cell->details.spans ? WEIGHT_FAINT : WEIGHT_PLAIN;
}

static void value_cell(Cell *cell) {
    cell_add(cell, ((const Line *)cell->item)->cells[cell->argument]);
}

static void change_cell(Cell *cell) {
    const Line *line = cell->item;
    cell_add(cell, line->change);
    cell->status = line->status;
    cell->weight = WEIGHT_FAINT;
}

// The header of the names is set as it is drawn. The figures stand no further from the names than
// the longest name in sight needs.
static TableView lines_view(const Lines *lines, bool is_one_sided, int first, int end, int width) {
    Table table = {.items = lines->items, sizeof(Line), lines->count};
    table_add_column(&table, (Column){"", COLUMN_OF_NAMES, name_cell, .width = USUAL_NAME});
    const Column figures[] = {
        {"REF", COLUMN_OF_FIGURES, value_cell, REF, .keep = KEEP_FOR_ROWS, .width = VALUE_WIDTH},
        {is_one_sided ? "Value" : "CMP", COLUMN_OF_FIGURES, value_cell, CMP, .width = VALUE_WIDTH},
        {"Change", COLUMN_OF_FIGURES, change_cell, .width = CHANGE_WIDTH},
    };
    table_add_columns(&table, figures + is_one_sided, is_one_sided ? 1 : COUNT_OF(figures));
    TableView view = table_view(table, first, end);
    view.margin = 0;
    table_view_fit(&view, min_int(width, WIDEST_LINE));
    return view;
}

static void draw_header(TableView *view, const char *title, Area line) {
    view->table.columns.items[0].short_header = title;
    table_draw_headers(view, line);
}

// The first line is the header of every screenful.
static void draw_lines(MetricsPage *page, const Lines *lines, bool is_one_sided, Area area) {
    Area top = area_cut_top(&area, 1);
    int count = (int)lines->count - 1;
    Area more = area_cut_bottom(&area, count > area.height);
    int height = max_int(1, area.height), screenfuls = (count + height - 1) / height;
    page->screenful = clamp_int(page->screenful, 0, screenfuls - 1);
    int first = 1 + page->screenful * height, end = min_int(first + area.height, count + 1);
    bool is_past_overview =
        first <= count && lines->items[0].is_overview && !lines->items[first].is_overview;
    TableView view = lines_view(lines, is_one_sided, first, end, area.width);
    draw_header(&view, is_past_overview ? "Counter" : lines->items[0].name, top);
    for (int i = first; i < end; i++) {
        if (lines->items[i].is_header)
            draw_header(&view, lines->items[i].name, area_cut_top(&area, 1));
        else
            table_draw_line(&view, i, area_cut_top(&area, 1), false);
    }
    table_view_release(&view);
    put_format(&more, INK_DIM, "lines %d to %d of %d", first, min_int(first + height - 1, count),
               count);
    if (!count)
        put_paragraph(&area, INK_DIM, page->search.length ? "No metric has that in its name." : "");
}

// What changed, and what bounds the kernel if that has not.
static void draw_sentence(const Row *row, bool is_one_sided, Area *area) {
    enum { MOST_LINES = 3 };
    Buf text = {0};
    double launches[SIDE_COUNT];
    if (row_launches_differ(row, launches))
        buf_printf(&text, "%.0f → %.0f launches; ", launches[REF], launches[CMP]);
    size_t start = text.length;
    row_describe_kernel_change(row, true, &text);
    if (start && text.length == start)
        buf_truncate(&text, start - 2);
    if (!text.length && !is_one_sided && row->states[REF] && row->states[CMP])
        buf_add(&text, "no counter in the overview changed much");
    const char *bound = overview_bound(row->states[row->states[CMP] ? CMP : REF]);
    if (bound && !overview_has_new_bound(row->states)) {
        buf_separate(&text, "; ");
        buf_printf(&text, "bound by %s", bound);
    }
    int height = text.length ? paragraph_height(buf_text(&text), area->width) : 0;
    Area lines = area_cut_top(area, min_int(height, min_int(MOST_LINES, area->height / 4)));
    put_paragraph(&lines, BOLD, buf_text(&text));
    buf_release(&text);
}

static void draw_run_counts(const Row *row, bool is_one_sided, Area *area) {
    uint32_t ref = row->runs[REF].count, cmp = row->runs[CMP].count;
    Area line = area_cut_top(area, has_repeated_runs(row) && area->height > 2);
    if (is_one_sided || ref == cmp)
        put_format(&line, INK_DIM, "Medians of %u runs", ref > cmp ? ref : cmp);
    else
        put_format(&line, INK_DIM, "Medians of %u run%s of REF and %u of CMP", ref, plural(ref),
                   cmp);
    put_format(&line, INK_DIM, ", but %s as in the table", row_metric(row)->name);
}

void metrics_page_draw(MetricsPage *page, const Inspection *inspection, Area area) {
    Arena arena = {0};
    Row combined = inspection->row;
    const Row *row = &combined;
    for (Side side = 0; side < SIDE_COUNT; side++)
        combined.states[side] = state_of_all_runs(&inspection->row, side, &arena);
    bool is_one_sided = inspection_is_one_sided(inspection);
    Moves moves = moves_of(row);
    Lines lines = {0};
    Buf missing = {0}, title = {0};
    if (!page->search.length && metrics_page_has_overview(row)) {
        draw_sentence(row, is_one_sided, &area);
        vec_push(&lines, (Line){"Overview", .is_overview = true});
        add_time(&lines, &moves, row);
        add_overview(&lines, row, &missing);
        add_missing(&lines, &missing);
        vec_push(&lines, (Line){"Counter", .is_header = true});
    } else {
        buf_printf(&title, page->search.length ? "Metric /%s" : "Metric", buf_text(&page->search));
        vec_push(&lines, (Line){.name = buf_text(&title)});
    }
    add_moves(&lines, &moves, buf_text(&page->search));
    draw_run_counts(row, is_one_sided, &area);
    draw_lines(page, &lines, is_one_sided, area);
    buf_release(&missing);
    buf_release(&title);
    vec_release(&lines);
    vec_release(&moves);
    arena_release(&arena);
}

// The prompt's state points to the page.
static bool search_key(Explorer *explorer, Event event) {
    MetricsPage *page = *(MetricsPage **)explorer->panel_state;
    bool is_edit = line_edit_key(&explorer->input.edit, event.key);
    if (is_edit || event.key == ON_ESCAPE) {
        buf_truncate(&page->search, 0);
        text_sanitize(&page->search, is_edit ? buf_text(&explorer->input.edit.text) : "");
        page->screenful = 0;
    }
    return is_edit;
}

void metrics_page_search(Explorer *explorer, MetricsPage *page) {
    static const Panel panel = {search_key, "Enter keep  Esc clear", "metric /",
                                .state_size = sizeof(MetricsPage *)};
    *(MetricsPage **)panel_open(explorer, &panel) = page;
    line_edit_start(&explorer->input.edit, buf_text(&page->search));
}
