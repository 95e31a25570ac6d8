// The report for spreadsheets: RFC 4180, in base units, with a column for each axis.
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/report/report.h"
#include "core/session/history.h"
#include "core/words/explain.h"

#include <string.h>

#define BEFORE_AXES "file,benchmark,ref_device,cmp_device"
#define AFTER_AXES                                                                                \
    "occurrence,status,reason,diff,ref_center,ref_low,ref_high,ref_noise,ref_samples,cmp_center," \
    "cmp_low,cmp_high,cmp_noise,cmp_samples,metric,warnings,change_estimate,change_low,change_"   \
    "high,ref_runs,ref_times_file,ref_clocks_file,cmp_runs,cmp_times_file,cmp_clocks_file"

typedef VEC(const char *) Names;

// A leading apostrophe keeps a spreadsheet from running the text as a formula.
static void write_text(Buf *out, const char *text) {
    double number;
    const char *first = text + strspn(text, " ");
    bool is_formula =
        *first && strchr("=+-@", *first) && !(parse_real(text, &number) && isfinite(number));
    bool is_quoted = strpbrk(text, ",;\"") != NULL;
    buf_add(out, is_quoted ? "\"" : "");
    buf_add(out, is_formula ? "'" : "");
    for (; *text; text++)
        buf_add_repeated(out, *text, *text == '"' ? 2 : 1);
    buf_add(out, is_quoted ? "\"" : "");
}

static void next_text(Buf *out, const char *text) {
    buf_add_char(out, ',');
    write_text(out, text ? text : "");
}

static void next_number(Buf *out, double value) {
    buf_add_char(out, ',');
    buf_add(out, isfinite(value) ? format_exact(value).text : "");
}

static Names axis_names(const Selection *selection) {
    Names names = {0};
    Map seen = {0};
    for (size_t s = 0; s < selection->sections.count; s++) {
        const Section *section = &selection->sections.items[s];
        for (size_t i = 0; section->shown && i < section->group->axis_count; i++)
            if (map_claim(&seen, section->group->axes[i].name))
                vec_push(&names, section->group->axes[i].name);
    }
    map_release(&seen);
    return names;
}

// An axis called "status" must not hide the column of that name.
static void write_header(Buf *out, const Names *axes, const char *after_axes) {
    char *taken = string_printf("," BEFORE_AXES ",%s,", after_axes);
    buf_add(out, BEFORE_AXES);
    for (size_t i = 0; i < axes->count; i++) {
        char *between_commas = string_printf(",%s,", axes->items[i]);
        bool clashes = strstr(taken, between_commas) != NULL;
        char *name = string_printf("%s%s", clashes ? "axis:" : "", axes->items[i]);
        next_text(out, name);
        free(name);
        free(between_commas);
    }
    buf_printf(out, ",%s\r\n", after_axes);
    free(taken);
}

static const char *axis_text(const Row *row, const char *name) {
    for (size_t i = 0; i < row->group->axis_count; i++)
        if (text_equal(row->group->axes[i].name, name) && row_value(row, i))
            return row_value(row, i)->text;
    return NULL;
}

static void next_notes(Buf *out, const Row *row) {
    Strings notes = {0};
    Buf joined = {0};
    explain_caveats(row, &notes);
    for (size_t i = 0; i < notes.count; i++) {
        buf_separate(&joined, "; ");
        buf_add(&joined, notes.items[i]);
    }
    next_text(out, buf_text(&joined));
    buf_release(&joined);
    strings_release(&notes);
}

static void write_identity(Buf *out, const Row *row, const Names *axes) {
    write_text(out, row->group->file);
    next_text(out, row->group->name);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        int id = row->states[side] ? row->states[side]->device : NO_DEVICE;
        next_number(out, id == NO_DEVICE ? NAN : (double)id);
    }
    for (size_t i = 0; i < axes->count; i++)
        next_text(out, axis_text(row, axes->items[i]));
    next_number(out, row->occurrence);
}

static void next_sidecar(Buf *out, const Row *row, Side side, SampleKind kind) {
    char *path = report_sidecar_path(row, side, kind);
    next_text(out, path);
    free(path);
}

static void write_row(Buf *out, const Row *row, const Names *axes) {
    write_identity(out, row, axes);
    next_text(out, status_word(row->verdict.status));
    next_text(out, reason_info(row->verdict.reason)->code);
    next_number(out, row->verdict.diff);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Estimate *estimate = &row->verdict.sides[side];
        next_number(out, estimate->interval.center);
        next_number(out, estimate->interval.low);
        next_number(out, estimate->interval.high);
        next_number(out, estimate->noise);
        next_number(out, row_sample_count(row, side));
    }
    next_text(out, row_metric_name(row));
    next_notes(out, row);
    next_number(out, row->judgement.change.center);
    next_number(out, row->judgement.change.low);
    next_number(out, row->judgement.change.high);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        next_number(out, report_run_count(row, side));
        next_sidecar(out, row, side, SAMPLE_TIMES);
        next_sidecar(out, row, side, SAMPLE_CLOCKS);
    }
}

// A history has more columns after all the others, and then one for each run.
static void next_history_header(Buf *out, const Comparison *comparison) {
    buf_add(out, ",overall,first_level,latest_level,change_points");
    for (size_t run = 0; run < history_run_count(comparison); run++) {
        char *name =
            string_printf("run %zu: %s", run + 1, comparison->inputs->sources.items[run].name);
        next_text(out, name);
        free(name);
    }
}

static void next_timeline(Buf *out, const Timeline *timeline) {
    const TimeSeries *series = &timeline->series;
    size_t count = series->level_count;
    next_number(out, timeline_overall(timeline));
    next_number(out, count ? exp(series->levels[0].mean) : NAN);
    next_number(out, count ? exp(series->levels[count - 1].mean) : NAN);
    buf_add(out, ",");
    for (size_t i = 1; i < count; i++)
        buf_printf(out, "%s%u", i > 1 ? " " : "", series->levels[i].start + 1);
    for (size_t run = 0; run < series->count; run++)
        buf_printf(out, isnan(series->values[run]) ? "," : ",%.6g",
                   exp((double)series->values[run]));
}

// A column for each variant and suffix: "a_center,a_diff,b_center,b_diff". The list ends with NULL.
static void next_variant_headers(Buf *out, const Comparison *comparison,
                                 const char *const *suffixes) {
    for (size_t variant = 0; variant < comparison->variants.count; variant++) {
        for (const char *const *suffix = suffixes; *suffix; suffix++) {
            char *name =
                string_printf("%s_%s", comparison_variant_title(comparison, variant), *suffix);
            next_text(out, name);
            free(name);
        }
    }
}

static void next_variant(Buf *out, const Comparison *comparison, size_t variant) {
    next_text(out, variant == NO_VARIANT ? NULL : comparison_variant_title(comparison, variant));
}

static void write_variant_row(Buf *out, const Comparison *comparison, const Row *row,
                              const Names *axes) {
    Standing standing = standing_of(row);
    write_identity(out, row, axes);
    next_text(out, row_metric_name(row));
    next_variant(out, comparison, standing.best);
    for (size_t variant = 0; variant < standing.count; variant++) {
        Status status = standing_status(&standing, variant);
        next_number(out, standing.centers[variant]);
        next_number(out, standing_diff(&standing, variant));
        next_text(out, status == STATUS_COUNT ? NULL : status_word(status));
        next_number(out, variant_set_has(standing.ties, variant));
    }
    buf_add(out, "\r\n");
}

static void write_variant_rows(Buf *out, const Selection *selection, const Names *axes) {
    Buf after_axes = {0};
    buf_add(&after_axes, "occurrence,metric,best");
    next_variant_headers(&after_axes, selection->comparison,
                         (const char *[]){"center", "diff", "status", "tie", NULL});
    write_header(out, axes, buf_text(&after_axes));
    buf_release(&after_axes);
    for (size_t i = 0; i < selection->visible.count; i++)
        write_variant_row(out, selection->comparison, selection->visible.items[i].row, axes);
}

static void write_pair_rows(Buf *out, const Selection *selection, const Names *axes) {
    Buf after_axes = {0};
    buf_add(&after_axes, AFTER_AXES);
    if (selection->is_history)
        next_history_header(&after_axes, selection->comparison);
    write_header(out, axes, buf_text(&after_axes));
    buf_release(&after_axes);
    for (size_t i = 0; i < selection->visible.count; i++) {
        write_row(out, selection->visible.items[i].row, axes);
        if (selection->is_history)
            next_timeline(out, selection->visible.items[i].row->timeline);
        buf_add(out, "\r\n");
    }
}

static void write_pivot_values(Buf *out, const Pivot *pivot, const PivotCell *cell) {
    for (size_t axis = 0; axis < pivot->axis_count; axis++) {
        const PivotValue *value = pivot_value(pivot, cell, axis);
        const char *text = value->value                ? value->value->text
                           : value->kind == PIVOT_NONE ? ""
                                                       : value->label;
        (axis ? next_text : write_text)(out, text);
    }
    next_number(out, (double)totals_rows(&cell->totals));
}

static void write_variant_pivot(Buf *out, const Comparison *comparison, const Pivot *pivot) {
    buf_add(out, ",rows,winner");
    next_variant_headers(out, comparison, (const char *[]){"geomean", "wins", NULL});
    buf_add(out, "\r\n");
    for (size_t i = 0; i < pivot->cells.count; i++) {
        const Ranking *ranking = pivot->cells.items[i].ranking;
        write_pivot_values(out, pivot, &pivot->cells.items[i]);
        next_variant(out, comparison, ranking_winner(ranking));
        for (size_t variant = 0; variant < ranking->count; variant++) {
            next_number(out, ranking_ratio(ranking, variant, ranking->baseline));
            next_number(out, (double)ranking->scores[variant].wins);
        }
        buf_add(out, "\r\n");
    }
}

static void write_pivot_line(Buf *out, const Pivot *pivot, const PivotCell *cell) {
    write_pivot_values(out, pivot, cell);
    next_number(out, totals_geomean(&cell->totals));
    next_number(out, cell->best ? cell->best->verdict.diff : NAN);
    next_number(out, cell->worst ? cell->worst->verdict.diff : NAN);
    for (Status status = 0; status < STATUS_COUNT; status++)
        next_number(out, (double)cell->totals.counts[status]);
    buf_add(out, "\r\n");
}

static void write_pivot(Buf *out, const Selection *selection) {
    const Pivot *pivot = &selection->pivot;
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        (axis ? next_text : write_text)(out, pivot->axes[axis].name);
    if (selection->has_variants) {
        write_variant_pivot(out, selection->comparison, pivot);
        return;
    }
    buf_add(out, ",rows,geomean,best,worst");
    for (Status status = 0; status < STATUS_COUNT; status++)
        next_text(out, status_key(status));
    buf_add(out, "\r\n");
    for (size_t i = 0; i < pivot->cells.count; i++)
        write_pivot_line(out, pivot, &pivot->cells.items[i]);
}

void report_csv(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    if (selection->view->grouping.kind) {
        write_pivot(out, selection);
        return;
    }
    Names axes = axis_names(selection);
    if (selection->has_variants)
        write_variant_rows(out, selection, &axes);
    else
        write_pair_rows(out, selection, &axes);
    vec_release(&axes);
}
