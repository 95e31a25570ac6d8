#include "ui/frame.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/table/columns.h"
#include "core/words/variant_text.h"
#include "ui/cell_canvas.h"
#include "ui/job_line.h"
#include "ui/layout.h"
#include "ui/panels/panel.h"
#include "ui/screens/history.h"
#include "ui/screens/screen.h"
#include "ui/screens/variants.h"
#include "ui/screens/verdict.h"

#include <limits.h>

enum { GAUGE_WIDTH = 12 };

static void put_progress(Area *line, const Explorer *explorer) {
    const Comparison *comparison =
        explorer->reload.pending ? explorer->reload.pending : explorer->comparison;
    bool is_reading = comparison->inputs->unread_count;
    size_t all = is_reading ? comparison->inputs->file_count : comparison->inputs->files.count;
    size_t done = all - (is_reading ? comparison->inputs->unread_count : comparison->judging_count);
    put_right(line, INK_PLAIN, label_printf(" %zu/%zu", done, all).text);
    Area gauge = area_cut_right(line, GAUGE_WIDTH);
    area_fill(gauge, U'─', INK_DIM);
    put_gauge(gauge, (double)done / (double)all, INK_ACCENT | BOLD);
    put_right(line, INK_ACCENT,
              explorer->reload.pending ? "  reloading "
              : is_reading             ? "  loading "
                                       : "  judging ");
}

// What w lists. Failed and inconclusive rows are part of the conclusion, and not warnings about it.
static void put_problems(Area *line, const Conclusion *conclusion) {
    const Problems *problems = &conclusion->problems;
    ProblemMask told = conclusion_told_kinds(conclusion);
    size_t unreadable = problems_count(problems, PROBLEM_BIT(UNREADABLE));
    if (unreadable) {
        put_right(line, INK_SLOW | BOLD, label_printf("  ! %zu unreadable (w)", unreadable).text);
        return;
    }
    size_t count =
        problems_count(problems, told & ~(PROBLEM_BIT(FAILED) | PROBLEM_BIT(INCONCLUSIVE)));
    const char *outcome = "";
    if (told & PROBLEM_BIT(FAILED))
        outcome = "failure";
    else if (told & PROBLEM_BIT(INCONCLUSIVE))
        outcome = "measure again";
    Label warnings = count ? label_printf("%zu warning%s", count, plural(count)) : (Label){""};
    if (*outcome || count)
        put_right(
            line, *outcome ? INK_WARN | BOLD : INK_WARN,
            label_printf("  ! %s%s%.30s (w)", outcome, *outcome && count ? ", " : "", warnings.text)
                .text);
}

static bool are_paths(const Comparison *comparison) {
    return !comparison->is_lone && !comparison->criteria.history.is_on &&
           !comparison_title(comparison, REF) && !comparison_title(comparison, CMP);
}

// A long path is shortened to the part that tells it from the other.
static void name_sides(const Comparison *comparison, Buf names[SIDE_COUNT]) {
    enum { LONG_PATH = 20 };
    bool is_long = false;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        comparison_name_side(comparison, side, &names[side]);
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
               comparison_title(comparison, side) ? INT_MAX : room);
    Area cells = area_cut_left(line, min_int(text_width(buf_text(&shown)), room));
    put_text(&cells, side_ink(side) | BOLD, buf_text(&shown));
    buf_release(&shown);
}

static void put_sides(Area line, const Comparison *comparison) {
    Buf names[SIDE_COUNT] = {0};
    name_sides(comparison, names);
    int room = line.width - 3;
    if (!comparison_is_browsing(comparison)) {
        put_side(&line, comparison, names, REF,
                 max_int(room / 2, room - text_width(buf_text(&names[CMP]))));
        put_text(&line, INK_DIM, " → ");
    }
    put_side(&line, comparison, names, CMP, line.width);
    for (Side side = 0; side < SIDE_COUNT; side++)
        buf_release(&names[side]);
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

// The first line: what is compared, the progress of loading, and the problems.
static void draw_title(const Explorer *explorer, Area line) {
    area_cut_right(&line, 1);
    if (explorer_is_busy(explorer))
        put_progress(&line, explorer);
    else if (explorer->inspector.is_busy)
        put_right(&line, INK_ACCENT, "  reading samples…");
    put_right(&line, INK_SLOW | BOLD, explorer->reload.has_failed ? "  ! not reloaded" : "");
    put_problems(&line, &explorer->conclusion);
    put_text(&line, REVERSE | BOLD, " nvtui ");
    put_text(&line, INK_PLAIN, " ");
    if (explorer->selection.has_variants)
        put_variants(line, &explorer->selection);
    else
        put_sides(line, explorer->comparison);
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
    const char *arrow = status == STATUS_SLOW ? "▲ " : status == STATUS_FAST ? "▼ " : "";
    Label label = label_printf("%s%s%zu %s", gap, arrow, count, status_key(status));
    if (status == STATUS_SLOW && failed)
        return label_printf("%.30s%s%zu failed", label.text, gap, failed);
    return label;
}

static int counts_width(const Totals *totals, CountsForm form) {
    int width = 0;
    for (Status status = 0; status < STATUS_COUNT; status++)
        width += text_width(count_label(totals, status, form).text);
    return width;
}

static void put_gain(Area line, const Selection *selection) {
    const Ranking *ranking = &selection->ranking;
    Buf gain = {0};
    if (ranking->common < ranking->rows)
        put_format(&line, INK_WARN, ", %zu ranked", ranking->common);
    if (selection->counted.count)
        ranking_describe_gain(selection, ranking, &gain);
    put_format(&line, INK_PLAIN, "  %s", buf_text(&gain));
    buf_release(&gain);
}

// While rows are still to come, no conclusion is drawn from the ones so far. The sample view is of
// one row, and needs the room.
static const char *conclusion_text(const Explorer *explorer, Style *style) {
    static const Style styles[] = {[ANSWER_PASS] = BOLD,
                                   [ANSWER_INCONCLUSIVE] = INK_WARN | BOLD,
                                   [ANSWER_REGRESSION] = INK_SLOW | BOLD,
                                   [ANSWER_INCOMPLETE] = INK_WARN | BOLD};
    const Conclusion *conclusion = &explorer->conclusion;
    *style = INK_DIM;
    if (explorer->selection.is_browsing || explorer->selection.has_variants ||
        (explorer->shows_samples && explorer_row(explorer)))
        return "";
    if (comparison_is_busy(explorer->comparison) ||
        (!conclusion->text && !explorer->last_conclusion.text))
        return "No conclusion yet";
    *style = styles[conclusion->text ? conclusion->answer : explorer->last_conclusion.answer];
    return conclusion->text ? conclusion->text : explorer->last_conclusion.text;
}

// A history's conclusion says nothing of its earlier change points.
static const char *conclusion_subject(const Explorer *explorer) {
    return explorer->selection.is_history ? "Latest run: " : "";
}

static void draw_conclusion(const Explorer *explorer, Area area) {
    Style style;
    const char *text = conclusion_text(explorer, &style);
    area = area_inset(area);
    put_text(&area, INK_DIM, conclusion_subject(explorer));
    put_paragraph(&area, style, text);
}

// Under the conclusion: the number of rows with each status, and the geometric mean of the changes.
static void draw_totals(const Explorer *explorer, Area line) {
    const Totals *totals = &explorer->selection.totals;
    size_t rows = totals_rows(totals);
    Label change = format_change(totals_geomean(totals) - 1);
    area_cut_right(&line, 1);
    if (explorer->selection.visible.count < rows)
        put_format(&line, BOLD, " %zu of", explorer->selection.visible.count);
    put_format(&line, BOLD, " %zu row%s", rows, plural(rows));
    if (comparison_is_busy(explorer->comparison))
        put_text(&line, INK_ACCENT, " (partial)");
    if (explorer->selection.has_variants) {
        put_gain(line, &explorer->selection);
        return;
    }
    if (comparison_is_browsing(explorer->comparison)) {
        for (Status status = STATUS_UNKNOWN; status < STATUS_COUNT; status++)
            put_text(&line, status_ink(status), count_label(totals, status, COUNTS_ROOMY).text);
        if (totals_failed(totals))
            put_format(&line, INK_SLOW | BOLD, "  %zu failed", totals_failed(totals));
        return;
    }
    put_text(&line, INK_DIM, explorer->selection.is_history ? ", latest run:" : "");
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
    }
    if (!has_mean)
        return;
    put_format(&line, INK_PLAIN, "%sgeomean ", counts_gap(form));
    put_text(&line, BOLD, change.text);
}

static void describe_axis_filters(const View *view, int scope, Buf *out) {
    for (size_t i = 0; i < view->axis_filters.count; i++)
        if (view->axis_filters.items[i].scope == scope)
            buf_printf(out, "%s · ", view->axis_filters.items[i].spec);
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

static void describe_criteria(const Criteria *criteria, Buf *out) {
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

// Lists the filters and the criteria that are not the defaults, for the footer.
static void describe_filters(const Explorer *explorer, Buf *out) {
    const View *view = explorer->view;
    if (explorer->marks.count)
        buf_printf(out, "%zu marked · ", explorer->marks.count);
    if (view->marked.count)
        buf_add(out, "chosen rows · ");
    if (view->name_filter)
        buf_printf(out, "/%s · ", view_pattern(view));
    describe_axis_filters(view, EVERY_BENCHMARK, out);
    for (size_t i = 0; i < view->benchmarks.count; i++) {
        buf_printf(out, "benchmark %s · ", view->benchmarks.items[i]);
        describe_axis_filters(view, (int)i, out);
    }
    if (view->statuses != DEFAULT_STATUSES) {
        buf_add(out, "status ");
        status_set_describe(view->statuses, out);
        buf_add(out, " · ");
    }
    if (view->least_diff > 0)
        buf_printf(out, "|%%Diff| >= %g%% · ", view->least_diff);
    if (view->criteria.metric || direction_guess(explorer->selection.metric) ||
        explorer->selection.metric->is_overridden)
        buf_printf(out, "metric %s, %s is better%s · ", selection_metric_name(&explorer->selection),
                   direction_word(explorer->selection.metric->direction),
                   direction_guess(explorer->selection.metric) ? " (a guess)" : "");
    if (!comparison_is_browsing(explorer->comparison))
        describe_criteria(&view->criteria, out);
    if (explorer->selection.has_variants)
        buf_printf(
            out, "baseline %s · " MARK_BEST " best  " MARK_TIE " tied with it · ",
            variant_title(&explorer->selection, comparison_variant(explorer->comparison, REF)));
    buf_add(out, explorer->preferences.watch ? "watching · " : "");
    buf_truncate(out, out->length ? out->length - strlen(" · ") : 0);
}

static void draw_filters(const Explorer *explorer, Area area, const char *filters) {
    const Selection *selection = &explorer->selection;
    const View *view = explorer->view;
    bool hides = selection->rows_after[STAGE_AXES] < selection->rows_after[STAGE_INPUT] ||
                 view->name_filter || view->least_diff > 0 || view->statuses != DEFAULT_STATUSES;
    area = area_inset(area);
    put_paragraph(&area, hides ? INK_ACCENT | BOLD : INK_DIM, filters);
}

// Draws the "key meaning" pairs that fit. The last is always drawn, since it is the key that closes
// or gives help.
static void put_hints(Area line, const char *hints) {
    const char *last = hints;
    for (const char *gap = strstr(hints, "  "); gap; gap = strstr(gap + 2, "  "))
        last = gap + 2;
    for (const char *pair = hints; *pair;) {
        const char *gap = strstr(pair, "  "), *meaning = strchr(pair, ' ');
        const char *end = gap ? gap + 2 : pair + strlen(pair);
        if (!gap || text_width(pair) - text_width(end) + text_width(last) <= line.width) {
            put_format(&line, BOLD, "%.*s", (int)(meaning - pair), pair);
            put_format(&line, INK_DIM, "%.*s", (int)(end - meaning), meaning);
        }
        pair = end;
    }
}

void put_prompt(Area line, const char *label, const LineEdit *edit, const char *problem,
                const char *hints) {
    put_text(&line, INK_ACCENT | BOLD, label);
    int typed = text_width(buf_text(&edit->text)) + 3;
    int most = *problem ? line.width / 2 : line.width;
    line_edit_draw(edit, area_cut_left(&line, min_int(max_int(typed, 12), most)));
    if (*problem)
        put_text(&line, INK_SLOW, problem);
    else if (line.width >= 16)
        put_hints(line, hints);
}

// The last line: a prompt, or else the message, or else hints about the keys.
static void draw_bottom_line(Explorer *explorer, Area line) {
    const Panel *panel = explorer->panel;
    area_cut_left(&line, 1);
    if (panel && panel->draw_prompt)
        panel->draw_prompt(explorer, line);
    else if (explorer->message.length)
        put_name(line, explorer->message_is_error ? INK_SLOW | BOLD : BOLD,
                 buf_text(&explorer->message));
    else
        put_hints(line, panel ? panel->hints : screen_in_focus(explorer)->hints(explorer));
}

static void draw_body(Explorer *explorer, const Layout *layout) {
    if (explorer->shows_samples && explorer_row(explorer)) {
        screen_as_shown(explorer, &sample_view)->draw(explorer, layout->body);
        return;
    }
    gpu_time_draw(explorer, layout->gpu_time);
    findings_pane.draw(explorer, layout->findings);
    tree_pane.draw(explorer, layout->tree);
    area_fill(layout->divider, U'│', INK_DIM);
    screen_as_shown(explorer, explorer->screen)->draw(explorer, layout->table);
    if (layout->preview.height && explorer_row(explorer)) {
        area_put(layout->divider, 0, layout->table.height, U'├', INK_DIM);
        (explorer->selection.is_history ? series_draw_preview : preview_draw)(explorer,
                                                                              layout->preview);
    }
}

void frame_draw(Explorer *explorer, Area screen) {
    const Panel *panel = explorer->panel;
    if (panel && panel->covers_screen) {
        draw_bottom_line(explorer, area_cut_bottom(&screen, screen.height > 2));
        panel->draw(explorer, screen);
        return;
    }
    if (explorer->preferences.job)
        job_line_draw(explorer, area_cut_top(&screen, screen.height >= 6));
    Buf filters = {0};
    describe_filters(explorer, &filters);
    LayoutRequest request = {
        .conclusion_lines =
            paragraph_height(conclusion_text(explorer, &(Style){0}),
                             screen.width - 2 - text_width(conclusion_subject(explorer))),
        .filter_lines = paragraph_height(buf_text(&filters), screen.width - 2),
        .panel_lines = panel && panel->height ? panel->height(explorer) : 0,
        .tree_width = tree_natural_width(explorer),
        .gpu_time_lines = explorer->screen == &table_screen ? gpu_time_height(explorer) : 0,
        .finding_lines =
            explorer->screen == &table_screen ? findings_natural_height(explorer, screen.width) : 0,
        .is_history = explorer->selection.is_history,
        .tree_has_focus = explorer->pane == PANE_TREE,
        .findings_have_focus = explorer->pane == PANE_FINDINGS,
        .has_preview = explorer->screen == &table_screen && !explorer->selection.has_variants,
        .numbers_width = explorer->selection.has_variants
                             ? variant_table_natural_width(&explorer->selection)
                             : display_essential_width(selection_display(&explorer->selection)),
    };
    Layout layout = layout_screen(screen, request);
    draw_body(explorer, &layout); // first: it may start reading samples, which the title shows
    draw_title(explorer, layout.title);
    draw_conclusion(explorer, layout.conclusion);
    draw_totals(explorer, layout.totals);
    if (panel && panel->draw)
        panel->draw(explorer, layout.panel);
    draw_filters(explorer, layout.filters, buf_text(&filters));
    draw_bottom_line(explorer, layout.prompt);
    buf_release(&filters);
}
