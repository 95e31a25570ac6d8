// The modes whose rows have two sides: a pair, a history's latest run against its baseline, and a
// lone result against itself. In their tables of rows, a column's argument is its Side.
#include "core/judge/failure.h"
#include "core/table/mode.h"
#include "core/words/explain.h"
#include "core/words/history_text.h"

// The time that decides whether a cell may be in ns. The scripts have no such unit.
static double whole(const Row *row, Side side) {
    return row->group->conventions.no_nanoseconds ? 1 : row->verdict.sides[side].interval.center;
}

static void add_beside(Cell *cell, Side side, double value) {
    const Row *row = cell_row(cell);
    cell_add(cell, quantity_format_beside(row_metric(row)->unit, value, whole(row, side)));
}

static UnitScale scale_of(const Cell *cell, double value) {
    const Row *row = cell_row(cell);
    return quantity_scale(row_metric(row)->unit, value, whole(row, (Side)cell->argument));
}

static const Estimate *estimate_of(const Cell *cell) {
    return &cell_row(cell)->verdict.sides[cell->argument];
}

// A time of zero is a fault, but a counter's zero is its value.
static void center_cell(Cell *cell) {
    double center = estimate_of(cell)->interval.center;
    bool is_shown = is_good(center) || row_metric(cell_row(cell))->unit != UNIT_SECONDS;
    add_beside(cell, (Side)cell->argument, is_shown ? center : NAN);
}

static void samples_cell(Cell *cell) {
    double count = row_sample_count(cell_row(cell), CMP);
    cell_add(cell, isnan(count) ? (Label){"n/a"} : label_printf("%.0f", count));
}

// The least value, or with an argument the greatest.
static void extreme_cell(Cell *cell) {
    const Row *row = cell_row(cell);
    const Metric *metric = row->metrics[CMP];
    Interval all = {metric_stat(metric, STAT_MIN), NAN, metric_stat(metric, STAT_MAX)};
    Interval shown = runs_decide(row) ? row->verdict.sides[CMP].interval : row_as_shown(row, all);
    add_beside(cell, CMP, cell->argument ? shown.high : shown.low);
}

static void noise_cell(Cell *cell) {
    cell_add(cell, format_percent(estimate_of(cell)->noise));
}

static void diff_cell(Cell *cell) {
    const Verdict *verdict = &cell_row(cell)->verdict;
    double diff = verdict->sides[CMP].interval.center - verdict->sides[REF].interval.center;
    bool is_shown = !isnan(verdict->diff) || verdict->reason == REASON_EXACT_VALUE;
    add_beside(cell, REF, is_shown ? diff : NAN);
}

// On a screen, a cell that is a change has the colour of that change.
static void stress(Cell *cell, Status status) {
    if (cell->table->is_on_screen && status_is_change(status)) {
        cell->status = status;
        cell->weight = WEIGHT_STRONG;
    }
}

// The scripts print no plus sign.
static void percent_diff_cell(Cell *cell) {
    const Row *row = cell_row(cell);
    double diff = row->verdict.diff;
    if (cell->table->is_on_screen && fabs(diff) < 0.00005)
        diff = 0;
    buf_add(&cell->text, cell->table->is_on_screen && diff > 0 ? "+" : "");
    if (diff < 0 && !row->group->conventions.rounds_large_falls && change_decimals(diff, 2) > 2)
        cell_add(cell, format_change(diff));
    else
        cell_add(cell, format_percent(diff));
    stress(cell, row->verdict.status);
}

static void span_cell(Cell *cell) {
    Interval interval = estimate_of(cell)->interval;
    double span = (interval.high - interval.low) / interval.center;
    if (is_good(interval.center) && isfinite(span))
        buf_printf(&cell->text, "%.1f%%", span * 100);
    else
        buf_add(&cell->text, "n/a");
}

static void center_diff_cell(Cell *cell) {
    const Estimate *sides = cell_row(cell)->verdict.sides;
    double ref = sides[REF].interval.center, cmp = sides[CMP].interval.center;
    if (is_good(ref) && is_good(cmp))
        buf_printf(&cell->text, "%+.1f%%", symmetric_diff(cmp, ref) * 100);
    else
        buf_add(&cell->text, "n/a");
}

// The least that the change can be: the gap between the intervals.
static void change_cell(Cell *cell) {
    const Row *row = cell_row(cell);
    if (!status_is_change(row->verdict.status))
        return;
    const Estimate *sides = row->verdict.sides;
    bool is_rise = (row->verdict.status == STATUS_SLOW) == (row_shown_sign(row) > 0);
    double gap =
        gap_towards(is_rise ? STATUS_SLOW : STATUS_FAST, sides[REF].interval, sides[CMP].interval);
    if (row->verdict.reason == REASON_RUNS_DIFFER || row->verdict.reason == REASON_BEYOND_TOLERANCE)
        gap = expm1(greater(row->log_change->low, -row->log_change->high));
    if (isnan(gap))
        buf_add(&cell->text, "n/a");
    else
        buf_printf(&cell->text, "%s %+.1f%%", is_rise ? ">=" : "<=", (is_rise ? gap : -gap) * 100);
    stress(cell, row->verdict.status);
}

static void interval_cell(Cell *cell) {
    const Row *row = cell_row(cell);
    cell_add(cell, row_noise_is_assumed(row) ? (Label){"n/a"} : row_interval(row));
}

static void reason_cell(Cell *cell) {
    const char *code = reason_info(cell_row(cell)->verdict.reason)->short_code;
    buf_add(&cell->text, code ? code : "");
}

// "6.240 [-0.320, +0.128] us", or with a smaller unit inside: "1.353 ms [-4, +2] us".
static void offsets_cell(Cell *cell) {
    Interval interval = estimate_of(cell)->interval;
    if (!interval_is_valid(interval)) {
        center_cell(cell);
        return;
    }
    double below = interval.low - interval.center, above = interval.high - interval.center;
    UnitScale unit = scale_of(cell, interval.center), inner = scale_of(cell, fmax(-below, above));
    if (unit.scale == inner.scale) {
        buf_printf(&cell->text, "%.3f [%s%.3f, +%.3f] %s", interval.center * unit.scale,
                   below < 0 ? "" : "+", below * unit.scale, above * unit.scale, unit.name);
        return;
    }
    int decimals = 0;
    if (inner.scale < unit.scale)
        decimals = inner.scale * 1e4 > unit.scale ? 6 : 9;
    center_cell(cell);
    buf_printf(&cell->text, " [%+.*f, %+.*f] %s", decimals, below * inner.scale, decimals,
               above * inner.scale, inner.name);
}

// "[5.664 / 5.984 / 6.240] us", or with shared decimals pulled out: "1.3[49 / 53 / 55] ms".
static void bounds_cell(Cell *cell) {
    Interval interval = estimate_of(cell)->interval;
    if (!interval_is_valid(interval)) {
        center_cell(cell);
        return;
    }
    UnitScale unit = scale_of(cell, interval.high);
    Label low = label_printf("%.3f", interval.low * unit.scale);
    Label center = label_printf("%.3f", interval.center * unit.scale);
    Label high = label_printf("%.3f", interval.high * unit.scale);
    size_t shared = 0;
    while (low.text[shared] && low.text[shared] == center.text[shared] &&
           low.text[shared] == high.text[shared])
        shared++;
    if (shared <= strcspn(low.text, ".") + 1)
        shared = 0;
    buf_printf(&cell->text, "%.*s[%s / %s / %s] %s", (int)shared, low.text, low.text + shared,
               center.text + shared, high.text + shared, unit.name);
}

static void sparkline_cell(Cell *cell) {
    timeline_sparkline(cell_row(cell), &cell->text, &cell->details.worse, &cell->details.better);
    cell->weight = cell->table->is_on_screen ? WEIGHT_FAINT : WEIGHT_PLAIN;
}

static void overall_cell(Cell *cell) {
    double overall = timeline_overall(cell_row(cell)->timeline);
    cell_add(cell, overall == 0 ? (Label){"none"} : format_change(overall));
}

static void gauge_cell(Cell *cell) {
    const Verdict *verdict = &cell_row(cell)->verdict;
    cell->status = verdict->status;
    if (!isnan(verdict->diff))
        cell->details.share = fabs(verdict->log_ratio) / cell->table->full_change;
}

static void status_cell(Cell *cell) {
    const Row *row = cell_row(cell);
    const char *ambiguous_word = cell->selection->view->compat.ambiguous_word;
    if (cell->table->is_on_screen && (row_has_caveat(row) || row_has_clock_part(row)))
        cell->note = " !";
    if (!selection_shows_status(cell->selection, row))
        return;
    bool is_renamed =
        ambiguous_word && !cell->table->is_on_screen && row->verdict.status == STATUS_AMBG;
    cell->status = row_status_look(row);
    if (is_renamed)
        cell->status = STATUS_UNKNOWN;
    buf_add(&cell->text, is_renamed ? ambiguous_word : row_status_word(row));
    stress(cell, cell->status);
}

// Each list ends with an empty column.
static const Column *const displays[DISPLAY_COUNT] = {
    [DISPLAY_CLASSIC] =
        (const Column[]){
            {"Ref Time", COLUMN_OF_FIGURES, center_cell, REF, NULL, KEEP_FOR_ROWS, .width = 10},
            {"Ref Noise", COLUMN_OF_FIGURES, noise_cell, REF, "Noise", KEEP_EXTRA, .width = 6},
            {"Cmp Time", COLUMN_OF_FIGURES, center_cell, CMP, NULL, KEEP_FOR_ROWS, .width = 10},
            {"Cmp Noise", COLUMN_OF_FIGURES, noise_cell, CMP, "Noise", KEEP_EXTRA, .width = 6},
            {"Diff", COLUMN_OF_FIGURES, diff_cell, .keep = KEEP_SPARE, .width = 11},
            {"%Diff", COLUMN_OF_FIGURES, percent_diff_cell, .width = 7},
            {0},
        },
    [DISPLAY_SIMPLE] =
        (const Column[]){
            {"Ref", COLUMN_OF_FIGURES, center_cell, REF, NULL, KEEP_FOR_ROWS, .width = 10},
            {"Ref Span", COLUMN_OF_FIGURES, span_cell, REF, "Span", KEEP_EXTRA, .width = 5},
            {"Cmp", COLUMN_OF_FIGURES, center_cell, CMP, NULL, KEEP_FOR_ROWS, .width = 10},
            {"Cmp Span", COLUMN_OF_FIGURES, span_cell, CMP, "Span", KEEP_EXTRA, .width = 5},
            {"%C Diff", COLUMN_OF_FIGURES, center_diff_cell, .width = 7},
            {"Change", COLUMN_OF_FIGURES, change_cell, .width = 9},
            {0},
        },
    [DISPLAY_INTERVALS] =
        (const Column[]){
            {"Ref", COLUMN_OF_FIGURES, offsets_cell, REF, .keep = KEEP_FOR_NAMES, .width = 25},
            {"Cmp", COLUMN_OF_FIGURES, offsets_cell, CMP, .keep = KEEP_FOR_NAMES, .width = 25},
            {"Change", COLUMN_OF_FIGURES, change_cell, .keep = KEEP_USEFUL, .width = 9},
            {0},
        },
    [DISPLAY_EXPLAIN] =
        (const Column[]){
            {"Ref [Lo / Ce / Hi]", COLUMN_OF_FIGURES, bounds_cell, REF, .keep = KEEP_FOR_NAMES, 26},
            {"Cmp [Lo / Ce / Hi]", COLUMN_OF_FIGURES, bounds_cell, CMP, .keep = KEEP_FOR_NAMES, 26},
            {"Ref Noise", COLUMN_OF_FIGURES, noise_cell, REF, "Noise", KEEP_SPARE, .width = 6},
            {"Cmp Noise", COLUMN_OF_FIGURES, noise_cell, CMP, "Noise", KEEP_SPARE, .width = 6},
            {"Reason", COLUMN_OF_WORDS, reason_cell, .width = 12},
            {"Change", COLUMN_OF_FIGURES, change_cell, .keep = KEEP_USEFUL, .width = 9},
            {0},
        },
};

static const Column lone_columns[] = {
    {"Samples", COLUMN_OF_FIGURES, samples_cell, .keep = KEEP_EXTRA, .width = 7},
    {"Min", COLUMN_OF_FIGURES, extreme_cell, false, .keep = KEEP_USEFUL, .width = 10},
    {"Max", COLUMN_OF_FIGURES, extreme_cell, true, .keep = KEEP_USEFUL, .width = 10},
    {"Time", COLUMN_OF_FIGURES, center_cell, CMP, .width = 10},
    {"Noise", COLUMN_OF_FIGURES, noise_cell, CMP, .width = 6},
    {0},
};

static const Column history_columns[] = {
    {"History", COLUMN_OF_WORDS, sparkline_cell, .keep = KEEP_FOR_NAMES, .width = 7},
    {"Overall", COLUMN_OF_FIGURES, overall_cell, .width = 7},
    {"Baseline", COLUMN_OF_FIGURES, center_cell, REF, .keep = KEEP_EXTRA, .width = 10},
    {"Latest", COLUMN_OF_FIGURES, center_cell, CMP, .keep = KEEP_USEFUL, .width = 10},
    {"%Diff", COLUMN_OF_FIGURES, percent_diff_cell, .width = 7},
    {0},
};

// In a header, what the metric is takes the place of "Time".
static void add_columns(Table *table, const Column *columns) {
    for (; columns->header; columns++) {
        Column column = *columns;
        const char *word = strstr(column.header, "Time");
        Label header = label_printf("%.*s%s", word ? (int)(word - column.header) : 0, column.header,
                                    quantity_kind(table->selection->metric->unit));
        column.header = word ? header.text : column.header;
        table_add_column(table, column);
    }
}

static const Column status_column = {"Status", COLUMN_OF_WORDS, .fill = status_cell};
static const Column gauge_column = {"", COLUMN_OF_GAUGES, gauge_cell, .keep = KEEP_EXTRA, 6};
// A gauge is full for the largest change, but for none under this.
static const double LEAST_FULL_RATIO = 1.1;

static void add_outcome(Table *table) {
    table->full_change = fmax(table->selection->largest_change, log(LEAST_FULL_RATIO));
    if (table->is_on_screen)
        table_add_column(table, gauge_column);
    table_add_column(table, status_column);
}

static void add_lone_figures(Table *table) {
    add_columns(table, lone_columns);
    if (selection_has_statuses(table->selection))
        table_add_column(table, status_column);
}

static void add_pair_figures(Table *table) {
    const View *view = table->selection->view;
    add_columns(table, displays[view->display]);
    if (table->is_on_screen || !view->compat.option) // the scripts print no interval
        table_add_column(table, (Column){"95% Interval", COLUMN_OF_FIGURES, interval_cell,
                                         .keep = KEEP_USEFUL, .width = 12});
    add_outcome(table);
}

static void add_history_figures(Table *table) {
    if (table->selection->view->display != DISPLAY_CLASSIC) {
        add_pair_figures(table);
        return;
    }
    add_columns(table, history_columns);
    add_outcome(table);
}

// The rest are for a pivot, whose items are PivotCells.

static void rows_cell(Cell *cell) {
    buf_printf(&cell->text, "%zu", totals_rows(&cell_pivot(cell)->totals));
}

// STATUS_COUNT for a change under 1%.
static Status mean_status(const Cell *cell) {
    double change = totals_geomean(&cell_pivot(cell)->totals) - 1;
    if (!(fabs(change) >= 0.01))
        return STATUS_COUNT;
    bool is_worse = (change > 0) == (cell->selection->metric->direction == LESS_IS_BETTER);
    return is_worse ? STATUS_SLOW : STATUS_FAST;
}

static void geomean_cell(Cell *cell) {
    cell_add(cell, format_change(totals_geomean(&cell_pivot(cell)->totals) - 1));
    stress(cell, mean_status(cell));
}

static void mean_gauge_cell(Cell *cell) {
    cell->status = mean_status(cell);
    if (cell_pivot(cell)->totals.ratio_count)
        cell->details.share =
            fabs(log(totals_geomean(&cell_pivot(cell)->totals))) / cell->table->full_change;
}

// The best row's change, or with an argument the worst's.
static void extreme_change_cell(Cell *cell) {
    const Row *row = cell->argument ? cell_pivot(cell)->worst : cell_pivot(cell)->best;
    cell_add(cell, format_change(row ? row->verdict.diff : NAN));
}

// The argument is a status, or STATUS_COUNT for all those that are no verdict.
static void count_cell(Cell *cell) {
    const Totals *totals = &cell_pivot(cell)->totals;
    size_t count = cell->argument == STATUS_COUNT ? totals_rows(totals) - totals_judged(totals)
                                                  : totals->counts[cell->argument];
    buf_printf(&cell->text, "%zu", count);
    if (count)
        stress(cell, (Status)cell->argument);
    else if (cell->table->is_on_screen)
        cell->weight = WEIGHT_FAINT;
}

static void add_pivot_figures(Table *table) {
    static const Column columns[] = {
        {"Rows", COLUMN_OF_FIGURES, .fill = rows_cell},
        {"Geomean", COLUMN_OF_FIGURES, .fill = geomean_cell},
        {"Best", COLUMN_OF_FIGURES, extreme_change_cell, false, .keep = KEEP_IN_TURN},
        {"Worst", COLUMN_OF_FIGURES, extreme_change_cell, true, .keep = KEEP_IN_TURN},
        {"SLOW", COLUMN_OF_FIGURES, count_cell, STATUS_SLOW, .keep = KEEP_IN_TURN},
        {"FAST", COLUMN_OF_FIGURES, count_cell, STATUS_FAST, .keep = KEEP_IN_TURN},
        {"SAME", COLUMN_OF_FIGURES, count_cell, STATUS_SAME, .keep = KEEP_IN_TURN},
        {"AMBG", COLUMN_OF_FIGURES, count_cell, STATUS_AMBG, .keep = KEEP_IN_TURN},
        {"Other", COLUMN_OF_FIGURES, count_cell, STATUS_COUNT, .keep = KEEP_IN_TURN},
    };
    table_add_columns(table, columns, COUNT_OF(columns));
    if (!table->is_on_screen)
        return;
    table_add_column(table, (Column){"", COLUMN_OF_GAUGES, mean_gauge_cell, .keep = KEEP_SPARE, 6});
    const PivotCell *cells = table->items;
    table->full_change = log(LEAST_FULL_RATIO);
    for (size_t i = 0; i < table->count; i++)
        table->full_change = fmax(table->full_change, fabs(cells[i].totals.log_sum) /
                                                          (double)cells[i].totals.ratio_count);
}

static void fill_tile(Cell *cell, const PivotCell *tile) {
    cell_add(cell, format_change(totals_geomean(&tile->totals) - 1));
    Status status = tile->totals.counts[STATUS_SLOW] ? STATUS_SLOW : STATUS_FAST;
    if (tile->totals.counts[status])
        cell->status = status;
}

const ViewMode lone_view_mode = {MODE_LONE, add_lone_figures,  add_pivot_figures,
                                 fill_tile, COLUMN_OF_FIGURES, highlights_add_finding};
const ViewMode pair_view_mode = {MODE_PAIR, add_pair_figures,  add_pivot_figures,
                                 fill_tile, COLUMN_OF_FIGURES, highlights_add_finding};
const ViewMode history_view_mode = {MODE_HISTORY, add_history_figures, add_pivot_figures,
                                    fill_tile,    COLUMN_OF_FIGURES,   highlights_add_event};
