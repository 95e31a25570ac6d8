// The explorer in each mode: its screens, its keys, its hints, and the lines at the top and bottom.
#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/words/history_text.h"
#include "core/words/variant_text.h"
#include "ui/screens/screen.h"
#include "ui/screens/verdict.h"

#include <limits.h>

static bool are_paths(const Comparison *comparison) {
    return !comparison->is_lone && !comparison->criteria.history.is_on &&
           !comparison_side(comparison, REF)->own_title &&
           !comparison_side(comparison, CMP)->own_title;
}

// A long path is shortened to the part that tells it from the other.
static void name_sides(const Comparison *comparison, Buf names[SIDE_COUNT]) {
    enum { LONG_PATH = 20 };
    bool is_long = false;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        buf_add(&names[side], comparison_side(comparison, side)->name);
        is_long |= text_width(buf_text(&names[side])) > LONG_PATH;
    }
    if (!is_long || !are_paths(comparison) ||
        text_equal(buf_text(&names[REF]), buf_text(&names[CMP])))
        return;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        buf_truncate(&names[side], 0);
        buf_add(&names[side], comparison_variant_title(comparison, side));
    }
}

// A title that is too long loses its end, since it starts with the commit.
static void put_side(Area *line, const Comparison *comparison, const Buf names[SIDE_COUNT],
                     Side side, int room) {
    Buf shown = {0};
    const char *other = buf_text(&names[side == REF ? CMP : REF]);
    abbreviate(&shown, buf_text(&names[side]), &other, are_paths(comparison),
               comparison_side(comparison, side)->own_title ? INT_MAX : room);
    Area cells = area_cut_left(line, min_int(text_width(buf_text(&shown)), room));
    put_text(&cells, side_ink(side) | BOLD, buf_text(&shown));
    buf_release(&shown);
}

static void put_sides(Area line, const Selection *selection) {
    Buf names[SIDE_COUNT] = {0};
    name_sides(selection->comparison, names);
    int room = line.width - 3;
    put_side(&line, selection->comparison, names, REF,
             max_int(room / 2, room - text_width(buf_text(&names[CMP]))));
    put_text(&line, INK_DIM, " → ");
    put_side(&line, selection->comparison, names, CMP, line.width);
    for (Side side = 0; side < SIDE_COUNT; side++)
        buf_release(&names[side]);
}

static void put_lone_source(Area line, const Selection *selection) {
    Buf names[SIDE_COUNT] = {0};
    buf_add(&names[CMP], comparison_side(selection->comparison, CMP)->name);
    put_side(&line, selection->comparison, names, CMP, line.width);
    buf_release(&names[CMP]);
}

static void put_variants(Area line, const Selection *selection) {
    Buf names = {0};
    if (selection->view->criteria.matching.versus.spec) {
        text_sanitize(&names, selection->view->criteria.matching.versus.axis);
        buf_add(&names, ": ");
    }
    variants_describe(selection, &names);
    put_text(&line, INK_CMP | BOLD, buf_text(&names));
    buf_release(&names);
}

// How much room the counts may take.
typedef enum { COUNTS_ROOMY, COUNTS_TIGHT, COUNTS_BRIEF } CountsForm;

static const char *counts_gap(CountsForm form) {
    return form == COUNTS_ROOMY ? "  " : " ";
}

// FAILED rows are counted with the SLOW ones' label, so that a narrow screen never cuts them off.
static Label count_label(const Totals *totals, Status status, CountsForm form) {
    size_t count = totals_shown(totals, status), failed = totals_failed(totals);
    const char *gap = counts_gap(form);
    if (!count && status > (form == COUNTS_BRIEF ? STATUS_SLOW : STATUS_AMBG))
        return (Label){""};
    const char *arrow = status == STATUS_SLOW ? "▲ " : "▼ ";
    Label label = label_printf("%s%s%zu %s", gap, status_is_change(status) ? arrow : "", count,
                               status_key(status));
    if (status == STATUS_SLOW && failed)
        return label_printf("%.30s%s%zu failed", label.text, gap, failed);
    return label;
}

static Label accepted_label(const Totals *totals, CountsForm form) {
    size_t count = totals_accepted(totals, ALL_STATUSES);
    return count ? label_printf("%s%zu accepted", counts_gap(form), count) : (Label){""};
}

static int counts_width(const Totals *totals, CountsForm form) {
    int width = text_width(accepted_label(totals, form).text);
    for (Status status = 0; status < STATUS_COUNT; status++)
        width += text_width(count_label(totals, status, form).text);
    return width;
}

static void put_gain(Area line, const Selection *selection) {
    enum { SHORT_TITLE = 14 };
    const Ranking *ranking = &selection->ranking;
    Buf gain = {0};
    if (ranking->contests < ranking->rows)
        put_format(&line, INK_WARN, ", %zu with rivals", ranking->contests);
    if (selection->counted.count)
        ranking_describe(selection, max_int(line.width * 2 / 5, SHORT_TITLE), &gain);
    put_format(&line, INK_PLAIN, "  %s", buf_text(&gain));
    buf_release(&gain);
}

// The number of rows with each status, and the geometric mean of the changes.
static void put_counts(Area line, const Selection *selection) {
    const Totals *totals = &selection->totals;
    Label change = format_change(totals_geomean(totals) - 1);
    // The counts must add up, so on a narrow screen it is the mean that gives way.
    int mean_width = text_width(" geomean ") + text_width(change.text);
    bool has_mean = counts_width(totals, COUNTS_BRIEF) + mean_width <= line.width;
    CountsForm form = COUNTS_ROOMY;
    while (form < COUNTS_BRIEF &&
           counts_width(totals, form) + (has_mean ? mean_width + 1 : 0) > line.width)
        form++;
    for (Status status = 0; status < STATUS_COUNT; status++) {
        bool has_any =
            totals_shown(totals, status) || (status == STATUS_SLOW && totals_failed(totals));
        Style style = has_any ? status_ink(status) : INK_DIM;
        put_text(&line, status_is_change(status) && has_any ? style | BOLD : style,
                 count_label(totals, status, form).text);
        if (status == STATUS_SLOW)
            put_text(&line, status_ink(ACCEPTED_LOOK), accepted_label(totals, form).text);
    }
    if (!has_mean)
        return;
    put_format(&line, INK_PLAIN, "%sgeomean ", counts_gap(form));
    put_text(&line, BOLD, change.text);
}

static void put_latest_counts(Area line, const Selection *selection) {
    put_text(&line, INK_DIM, ", latest run:");
    put_counts(line, selection);
}

// Against itself a state has only its lack of data to report.
static void put_lone_counts(Area line, const Selection *selection) {
    const Totals *totals = &selection->totals;
    for (Status status = STATUS_UNKNOWN; status < STATUS_COUNT; status++)
        put_text(&line, status_ink(status), count_label(totals, status, COUNTS_ROOMY).text);
    if (totals_failed(totals))
        put_format(&line, INK_SLOW | BOLD, "  %zu failed", totals_failed(totals));
}

static void describe_tolerances(const Tolerances *tolerances, Buf *out) {
    if (tolerances->fraction != DEFAULT_TOLERANCES.fraction)
        buf_printf(out, "tolerance=%g%% · ", tolerances->fraction * 100);
    if (tolerances->has_gpu_time)
        buf_printf(out, "%s=%g us · ", TOLERANCE_GPU_TIME_KEY, tolerances->gpu_time * 1e6);
    if (tolerances->benchmark_count)
        buf_printf(out, "%zu benchmark tolerance%s · ", tolerances->benchmark_count,
                   plural(tolerances->benchmark_count));
}

static void describe_criteria(const Selection *selection, Buf *out) {
    const Criteria *criteria = &selection->view->criteria;
    if (criteria->matching.devices[REF].count || criteria->matching.devices[CMP].count) {
        buf_add(out, "devices ");
        device_list_describe(&criteria->matching.devices[REF], out);
        buf_add(out, " → ");
        device_list_describe(&criteria->matching.devices[CMP], out);
        buf_add(out, " · ");
    }
    if (criteria->rule != &rule_interval)
        buf_printf(out, "rule %s · ", criteria->rule->name);
    if (criteria->thresholds.preset != PRESET_DEFAULT && criteria->rule->limits)
        buf_printf(out, "preset %s · ", preset_name(criteria->thresholds.preset));
    describe_tolerances(&criteria->tolerances, out);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (threshold_is_changed(&criteria->thresholds, limit) &&
            (criteria->rule != &rule_interval || limit == LIMIT_FINDING))
            buf_printf(out, "%s=%s · ", limit_info(limit)->key,
                       threshold_in_percent(&criteria->thresholds, limit).text);
}

static void describe_baseline(const Selection *selection, Buf *out) {
    enum { WIDEST_BASELINE = 40 };
    describe_criteria(selection, out);
    buf_add(out, "baseline ");
    variant_title_within(selection, comparison_variant(selection->comparison, REF), WIDEST_BASELINE,
                         out);
    buf_add(out, " · " MARK_BEST " best  " MARK_TIE " tied with it · ");
}

static size_t count_findings(const Selection *selection) {
    return selection->findings.merged_count;
}

static size_t count_events(const Selection *selection) {
    return selection->events.list.count;
}

static void describe_events(Explorer *explorer, Buf *out) {
    buf_printf(out, "%s: %s", history_describe_runs(explorer->comparison).text,
               comparison_is_busy(explorer->comparison)
                   ? "reading…"
                   : history_describe_events(&explorer->selection.events).text);
}

static void next_display(Explorer *explorer) {
    explorer->view->display = (explorer->view->display + 1) % DISPLAY_COUNT;
    explorer_message(explorer, "Columns: %s", display_name(explorer->view->display));
}

// Variants have two sets of columns, their changes and their values.
static void toggle_values(Explorer *explorer) {
    bool had_changes = explorer->view->display == DISPLAY_CLASSIC;
    explorer->view->display = had_changes ? DISPLAY_SIMPLE : DISPLAY_CLASSIC;
    explorer_message(explorer, "Columns: %s", had_changes ? "values" : "changes");
}

static void open_ranking(Explorer *explorer) {
    screen_open(explorer, &ranking_screen);
}

static void ask_for_variants(Explorer *explorer) {
    explorer_message(explorer, "This key needs three variants or more, as in nvtui A B C.");
}

// What the modes whose rows have two sides share.
#define TWO_SIDES                                                                  \
    .table = &table_screen, .samples = &sample_view, .next_display = next_display, \
    .show_findings = findings_toggle_focus, .choose_baseline = ask_for_variants

#define NARROWED_HINTS \
    "Esc back  Enter samples  H heat map  C curves  Space mark  e export  q quit  ? help"

static const ExplorerMode lone = {
    TWO_SIDES,
    .open_row = samples_open,
    .open_pair = ask_for_variants,
    .draw_preview = preview_draw,
    .put_sources = put_lone_source,
    .put_totals = put_lone_counts,
    .table_hints =
        "Enter samples  V versus  m metric  C curves  / regex  a axes  q quit  e export  "
        "Tab tree  s sort  ? help",
    .narrowed_table_hints = NARROWED_HINTS,
    .no_grouping = "This view needs REF and CMP. V compares axis values in this result.",
};

static const ExplorerMode pair = {
    TWO_SIDES,
    .open_row = samples_open,
    .open_pair = ask_for_variants,
    .draw_preview = preview_draw,
    .put_sources = put_sides,
    .put_totals = put_counts,
    .describe_criteria = describe_criteria,
    .count_findings = count_findings,
    .describe_findings = findings_describe,
    .lists_search = true,
    .totals_in_tree = true,
    .conclusion_subject = "",
    .table_hints = "Enter samples  Tab pane  / regex  a axes  e export  q quit  H heat map  "
                   "p pivot  C curves  t thresholds  m metric  s sort  f status  +/- min %Diff  "
                   "Space mark  n next change  y copy  ? help",
    .narrowed_table_hints = NARROWED_HINTS,
    .kernel_table_hints = "Enter explain  R roofline  m metric  / regex  e export  q quit  "
                          "Tab pane  a axes  s sort  f status  n next change  ? help",
    .findings_hints =
        "Enter show its rows  H its heat map  C its curves  A accept  Esc table  e export  "
        "q quit  ? help",
};

static const ExplorerMode variants = {
    .table = &variant_table,
    .samples = &variant_samples,
    .open_row = samples_open,
    .show_findings = open_ranking,
    .choose_baseline = variants_choose_baseline,
    .open_pair = variants_open_pair,
    .next_display = toggle_values,
    .put_sources = put_variants,
    .put_totals = put_gain,
    .describe_criteria = describe_baseline,
    .table_hints = "h/l variant  b baseline  o open pair  F ranking  H rule  C curves  "
                   "Enter samples  v values  Tab tree  / regex  a axes  m metric  e export  "
                   "q quit  ? help",
    .narrowed_table_hints =
        "Esc back  h/l variant  b baseline  o open pair  Enter samples  C curves  ? help",
    .no_roofline = "The roofline shows two variants at a time. Press o to open a pair.",
};

static const ExplorerMode history = {
    TWO_SIDES,
    .open_row = series_open,
    .open_pair = findings_compare_around_current,
    .draw_preview = series_draw_preview,
    .put_sources = put_sides,
    .put_totals = put_latest_counts,
    .describe_criteria = describe_criteria,
    .count_findings = count_events,
    .describe_findings = describe_events,
    .conclusion_subject = "Latest run: ",
    .no_findings = "No row in view has a lasting change.",
    .favours_findings = true,
    .totals_in_tree = true,
    .no_versus = "V is not available in a history, which compares runs.",
    .table_hints = "Enter series  F change points  / regex  a axes  e export  q quit  m metric  "
                   "s sort  ? help",
    .narrowed_table_hints = "Esc back  Enter series  e export  q quit  ? help",
    .findings_hints =
        "Enter its rows  o compare before and after  A accept  Esc table  e export  q quit  "
        "? help",
};

const ExplorerMode *explorer_mode_of(const Selection *selection) {
    static const ExplorerMode *const modes[MODE_COUNT] = {[MODE_LONE] = &lone,
                                                          [MODE_PAIR] = &pair,
                                                          [MODE_VARIANTS] = &variants,
                                                          [MODE_HISTORY] = &history};
    return modes[mode_of(selection)->kind];
}
