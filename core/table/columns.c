#include "core/table/columns.h"

#include "core/base/text.h"
#include "core/judge/rule.h"
#include "core/model/quantity.h"
#include "core/words/explain.h"
#include "core/words/history_text.h"

// A cell about the pair has no use for the side.
#define CELL(name) static Label name(const Row *row, __attribute__((unused)) Side side)

// The time that decides whether a cell may be in ns. The scripts have no such unit.
static double whole(const Row *row, Side side) {
    return row->group->conventions.no_nanoseconds ? 1 : row->verdict.sides[side].interval.center;
}

static Label format_beside(const Row *row, Side side, double value) {
    return quantity_format_beside(row_metric(row)->unit, value, whole(row, side));
}

static UnitScale scale_beside(const Row *row, Side side, double value) {
    return quantity_scale(row_metric(row)->unit, value, whole(row, side));
}

// A time of zero is a fault, but a counter's zero is its value.
CELL(center_cell) {
    double center = row->verdict.sides[side].interval.center;
    bool is_shown = is_good(center) || row_metric(row)->unit != UNIT_SECONDS;
    return format_beside(row, side, is_shown ? center : NAN);
}

CELL(samples_cell) {
    double count = row_sample_count(row, side);
    return isnan(count) ? (Label){"n/a"} : label_printf("%.0f", count);
}

static Label extreme(const Row *row, Side side, bool is_highest) {
    const Metric *metric = row->metrics[side];
    Interval all = {metric_stat(metric, STAT_MIN), NAN, metric_stat(metric, STAT_MAX)};
    all = runs_decide(row) ? row->verdict.sides[side].interval : row_as_shown(row, all);
    return format_beside(row, side, is_highest ? all.high : all.low);
}

CELL(min_cell) {
    return extreme(row, side, false);
}

CELL(max_cell) {
    return extreme(row, side, true);
}

CELL(noise_cell) {
    return format_percent(row->verdict.sides[side].noise);
}

CELL(diff_cell) {
    double diff = row->verdict.sides[CMP].interval.center - row->verdict.sides[REF].interval.center;
    bool is_shown = !isnan(row->verdict.diff) || row->verdict.reason == REASON_EXACT_VALUE;
    return format_beside(row, REF, is_shown ? diff : NAN);
}

CELL(percent_diff_cell) {
    double diff = row->verdict.diff;
    if (diff < 0 && !row->group->conventions.rounds_large_falls && change_decimals(diff, 2) > 2)
        return format_change(diff);
    return format_percent(diff);
}

CELL(span_cell) {
    Interval interval = row->verdict.sides[side].interval;
    double span = (interval.high - interval.low) / interval.center;
    return is_good(interval.center) && isfinite(span) ? label_printf("%.1f%%", span * 100)
                                                      : (Label){"n/a"};
}

CELL(center_diff_cell) {
    double ref = row->verdict.sides[REF].interval.center,
           cmp = row->verdict.sides[CMP].interval.center;
    return is_good(ref) && is_good(cmp) ? label_printf("%+.1f%%", symmetric_diff(cmp, ref) * 100)
                                        : (Label){"n/a"};
}

// The least that the change can be: the gap between the intervals.
CELL(change_cell) {
    if (!status_is_change(row->verdict.status))
        return (Label){""};
    const Estimate *sides = row->verdict.sides;
    bool is_rise = (row->verdict.status == STATUS_SLOW) == (row_shown_sign(row) > 0);
    double gap =
        gap_towards(is_rise ? STATUS_SLOW : STATUS_FAST, sides[REF].interval, sides[CMP].interval);
    if (row->verdict.reason == REASON_RUNS_DIFFER || row->verdict.reason == REASON_BEYOND_TOLERANCE)
        gap = expm1(greater(row->log_change->low, -row->log_change->high));
    if (isnan(gap))
        return (Label){"n/a"};
    return is_rise ? label_printf(">= %+.1f%%", gap * 100) : label_printf("<= %+.1f%%", -gap * 100);
}

CELL(interval_cell) {
    return row_noise_is_assumed(row) ? (Label){"n/a"} : row_interval(row);
}

CELL(reason_cell) {
    const char *code = reason_info(row->verdict.reason)->short_code;
    return label_printf("%s", code ? code : "");
}

// "6.240 [-0.320, +0.128] us", or with a smaller unit inside: "1.353 ms [-4, +2] us".
CELL(offsets_cell) {
    Interval interval = row->verdict.sides[side].interval;
    if (!interval_is_valid(interval))
        return center_cell(row, side);
    double below = interval.low - interval.center, above = interval.high - interval.center;
    UnitScale unit = scale_beside(row, side, interval.center),
              inner = scale_beside(row, side, fmax(-below, above));
    if (unit.scale == inner.scale)
        return label_printf("%.3f [%s%.3f, +%.3f] %s", interval.center * unit.scale,
                            below < 0 ? "" : "+", below * unit.scale, above * unit.scale,
                            unit.name);
    int decimals = inner.scale > unit.scale ? 0 : inner.scale * 1e4 > unit.scale ? 6 : 9;
    return label_printf("%s [%+.*f, %+.*f] %s", center_cell(row, side).text, decimals,
                        below * inner.scale, decimals, above * inner.scale, inner.name);
}

// "[5.664 / 5.984 / 6.240] us", or with shared decimals pulled out: "1.3[49 / 53 / 55] ms".
CELL(bounds_cell) {
    Interval interval = row->verdict.sides[side].interval;
    if (!interval_is_valid(interval))
        return center_cell(row, side);
    UnitScale unit = scale_beside(row, side, interval.high);
    Label low = label_printf("%.3f", interval.low * unit.scale);
    Label center = label_printf("%.3f", interval.center * unit.scale);
    Label high = label_printf("%.3f", interval.high * unit.scale);
    size_t shared = 0;
    while (low.text[shared] && low.text[shared] == center.text[shared] &&
           low.text[shared] == high.text[shared])
        shared++;
    if (shared <= strcspn(low.text, ".") + 1)
        shared = 0;
    return label_printf("%.*s[%s / %s / %s] %s", (int)shared, low.text, low.text + shared,
                        center.text + shared, high.text + shared, unit.name);
}

#define INTERVAL_COLUMN \
    { "95% Interval", "95% Interval", CMP, interval_cell, 12, .need = INTERVAL_NEED }

static const Display displays[] = {
    {"classic",
     7,
     {{"Ref Time", "Ref Time", REF, center_cell, 10, .need = 0},
      {"Ref Noise", "Noise", REF, noise_cell, 6, .need = 3},
      {"Cmp Time", "Cmp Time", CMP, center_cell, 10, .need = 0},
      {"Cmp Noise", "Noise", CMP, noise_cell, 6, .need = 3},
      {"Diff", "Diff", CMP, diff_cell, 11, .need = 4},
      {"%Diff", "%Diff", CMP, percent_diff_cell, 7, .wants_plus = true},
      INTERVAL_COLUMN}},
    {"simple",
     7,
     {{"Ref", "Ref", REF, center_cell, 10, .need = 0},
      {"Ref Span", "Span", REF, span_cell, 5, .need = 3},
      {"Cmp", "Cmp", CMP, center_cell, 10, .need = 0},
      {"Cmp Span", "Span", CMP, span_cell, 5, .need = 3},
      {"%C Diff", "%C Diff", CMP, center_diff_cell, 7, .need = 0},
      {"Change", "Change", CMP, change_cell, 9, .need = 0},
      INTERVAL_COLUMN}},
    {"intervals",
     4,
     {{"Ref", "Ref", REF, offsets_cell, 25, .need = 1},
      {"Cmp", "Cmp", CMP, offsets_cell, 25, .need = 1},
      {"Change", "Change", CMP, change_cell, 9, .need = 2},
      INTERVAL_COLUMN}},
    {"explain",
     7,
     {{"Ref [Lo / Ce / Hi]", "Ref [Lo / Ce / Hi]", REF, bounds_cell, 26, .need = 1},
      {"Cmp [Lo / Ce / Hi]", "Cmp [Lo / Ce / Hi]", CMP, bounds_cell, 26, .need = 1},
      {"Ref Noise", "Noise", REF, noise_cell, 6, .need = 4},
      {"Cmp Noise", "Noise", CMP, noise_cell, 6, .need = 4},
      {"Reason", "Reason", CMP, reason_cell, 12, .is_text = true},
      {"Change", "Change", CMP, change_cell, 9, .need = 2},
      INTERVAL_COLUMN}},
};

const Display *display_default(void) {
    return displays;
}

const Display *display_one_sided(void) {
    static const Display display = {"one-sided",
                                    5,
                                    {{"Samples", "Samples", CMP, samples_cell, 7, .need = 3},
                                     {"Min", "Min", CMP, min_cell, 10, .need = 2},
                                     {"Max", "Max", CMP, max_cell, 10, .need = 2},
                                     {"Time", "Time", CMP, center_cell, 10, .need = 0},
                                     {"Noise", "Noise", CMP, noise_cell, 6, .need = 0}}};
    return &display;
}

CELL(sparkline_cell) {
    Buf text = {0};
    timeline_sparkline(row, &text, &(uint32_t){0}, &(uint32_t){0});
    Label label = label_printf("%s", buf_text(&text));
    buf_release(&text);
    return label;
}

CELL(overall_cell) {
    double overall = timeline_overall(row->timeline);
    return isnan(overall) ? (Label){"n/a"}
           : overall == 0 ? (Label){"none"}
                          : format_change(overall);
}

const Display *display_history(void) {
    static const Display display = {
        "history",
        5,
        {{"History", "History", CMP, sparkline_cell, 7, .need = 1, .is_text = true},
         {"Overall", "Overall", CMP, overall_cell, 7, .need = 0},
         {"Baseline", "Baseline", REF, center_cell, 10, .need = 3},
         {"Latest", "Latest", CMP, center_cell, 10, .need = 2},
         {"%Diff", "%Diff", CMP, percent_diff_cell, 7, .wants_plus = true}}};
    return &display;
}

const Display *selection_display(const Selection *selection) {
    if (selection->is_history && selection->view->display == DISPLAY_CLASSIC)
        return display_history();
    return selection->is_browsing ? display_one_sided() : &displays[selection->view->display];
}

size_t selection_column_count(const Selection *selection) {
    return selection_display(selection)->count - (selection->view->compat.option != NULL);
}

int display_essential_width(const Display *display) {
    int width = 0;
    for (size_t i = 0; i < display->count; i++)
        width += display->columns[i].need <= 1 ? display->columns[i].width + 1 : 0;
    return width;
}

Label column_header(const char *header, const MetricInfo *metric) {
    const char *word = strstr(header, "Time");
    return word ? label_printf("%.*s%s", (int)(word - header), header, quantity_kind(metric->unit))
                : label_printf("%s", header);
}

Label column_cell(const DisplayColumn *column, const Row *row) {
    return column->format(row, column->side);
}

Label column_screen_cell(const DisplayColumn *column, const Row *row) {
    Label cell = column_cell(column, row);
    if (column->wants_plus && fabs(row->verdict.diff) < 0.00005)
        return format_percent(0);
    return column->wants_plus && row->verdict.diff > 0 ? label_printf("+%s", cell.text) : cell;
}
