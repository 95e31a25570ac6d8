// The Markdown report's tables, and the search for the limits under which the report fits
// --max-bytes or --brief.
#include "core/report/markdown.h"

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/row_table.h"
#include "core/words/explain.h"
#include "core/words/filter_text.h"

static size_t fill_lines(const Selection *selection, size_t limit, GfmTable *table) {
    const Pivot *pivot = &selection->pivot;
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        gfm_table_add_name(table, pivot->axes[axis].name, true, false);
    for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++)
        gfm_table_add_column(table, pivot_columns[i].header, true);
    for (size_t line = 0; line < pivot->cells.count && line < limit; line++) {
        const PivotCell *cell = &pivot->cells.items[line];
        for (size_t axis = 0; axis < pivot->axis_count; axis++)
            gfm_table_add_name(table, pivot_value(pivot, cell, axis)->label, false, false);
        for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++) {
            buf_add(&table->cells,
                    pivot_column_cell(&pivot_columns[i], selection->metric, cell).text);
            gfm_table_end_cell(table);
        }
    }
    return pivot->cells.count;
}

static void add_tile(const Report *report, const PivotCell *cell, GfmTable *table) {
    Label change = cell ? format_change(totals_geomean(&cell->totals) - 1) : (Label){""};
    Status status = cell && cell->totals.counts[STATUS_SLOW] ? STATUS_SLOW : STATUS_FAST;
    if (cell && cell->totals.counts[status])
        gfm_status(&table->cells, status, change.text, report->ansi);
    else
        buf_add(&table->cells, change.text);
    gfm_table_end_cell(table);
}

size_t markdown_fill_grid(const Report *report, TileWriter *write_tile, size_t limit,
                          GfmTable *table) {
    const Pivot *pivot = &report->selection->pivot;
    const PivotAxis *down = &pivot->axes[0], *across = &pivot->axes[1];
    gfm_table_add_name(table, down->name, true, false);
    for (size_t column = 0; column < across->values.count; column++)
        gfm_table_add_name(table, across->values.items[column].label, true,
                           !report->selection->has_variants);
    for (size_t line = 0; line < down->values.count && line < limit; line++) {
        gfm_table_add_name(table, down->values.items[line].label, false, false);
        for (size_t column = 0; column < across->values.count; column++)
            write_tile(report, pivot_cell_at(pivot, line, column), table);
    }
    return down->values.count;
}

static void write_heading(const Pivot *pivot, bool is_grid, Buf *out) {
    buf_add(out, "## By ");
    for (size_t axis = 0; axis < pivot->axis_count; axis++) {
        buf_add(out, axis ? " and " : "");
        gfm_name(out, pivot->axes[axis].name);
    }
    buf_add(out, is_grid ? "\n\nEach cell is the geometric mean of its rows, and is marked if one "
                           "of them is SLOW or FAST.\n\n"
                         : "\n\n");
}

// A grouped view has a single table: a line for each pivot cell, or a heat map's grid.
static void write_pivot(const Report *report, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    bool is_map = selection->view->grouping.kind == GROUPING_HEAT_MAP;
    bool is_grid = is_map && !pivot_is_sparse(&selection->pivot);
    if (!selection->pivot.cells.count)
        return;
    write_heading(&selection->pivot, is_grid, out);
    buf_add(out, is_map && !is_grid ? SPARSE_GRID_NOTE "\n\n" : "");
    GfmTable table = {.is_padded = !limits->is_tight};
    size_t lines = is_grid ? markdown_fill_grid(report, add_tile, limits->rows, &table)
                           : fill_lines(selection, limits->rows, &table);
    Buf text = {0};
    gfm_table_finish(&table, &text);
    if (limits->rows)
        buf_printf(out, "%s\n", buf_text(&text));
    buf_release(&text);
    if (lines > limits->rows)
        buf_printf(out, "The last %zu line%s left out to fit.\n\n", lines - limits->rows,
                   lines - limits->rows == 1 ? " is" : "s are");
}

enum { NOTES_PER_TABLE = 8, ROWS_PER_NOTE = 3 };

// What is said of some rows of a table, and the first few of those rows.
typedef struct {
    char *text;
    Buf rows;
    size_t row_count;
} Note;

// NULL if there is nothing to say. The caller frees it.
static char *note_text(const Row *row) {
    Strings parts = {0};
    Buf text = {0};
    explain_change(row, &parts);
    explain_caveats_and_kernel(row, &parts);
    for (size_t i = 0; i < parts.count; i++) {
        buf_separate(&text, "; ");
        buf_add(&text, parts.items[i]);
    }
    strings_release(&parts);
    return text.data;
}

// Releases the note.
static char *note_to_line(Note *note) {
    Buf *line = &note->rows;
    if (line->length && note->row_count > ROWS_PER_NOTE)
        buf_printf(line, " and %zu more", note->row_count - ROWS_PER_NOTE);
    buf_separate(line, ": ");
    buf_add(line, note->text);
    free(note->text);
    return buf_take(line);
}

// Rows with the same note share a line.
static void write_notes(const Rows *rows, size_t limit, Buf *out) {
    Note *notes = mem_zeroed(rows->count, sizeof *notes);
    size_t count = 0;
    Map by_text = {0};
    for (size_t i = 0; i < rows->count; i++) {
        char *text = note_text(rows->items[i]);
        if (!text)
            continue;
        void **slot = map_slot(&by_text, text);
        Note *note = *slot = *slot ? *slot : &notes[count++];
        free(note->text);
        note->text = text;
        if (note->row_count++ < ROWS_PER_NOTE) {
            buf_separate(&note->rows, ", ");
            row_describe(rows->items[i], &note->rows);
        }
    }
    Strings lines = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&lines, note_to_line(&notes[i]));
    markdown_write_list(&lines, limit < NOTES_PER_TABLE ? limit : NOTES_PER_TABLE, out);
    strings_release(&lines);
    map_release(&by_text);
    free(notes);
}

static void write_summary(const Report *report, const Section *section, Buf *out) {
    Buf text = {0};
    selection_name_benchmark(report->selection, section->group, &text);
    buf_add(out, "<summary>");
    gfm_html_name(out, buf_text(&text));
    buf_truncate(&text, 0);
    group_append_devices(section->group, "", &text);
    buf_add(out, text.length ? ", " : "");
    gfm_html_name(out, buf_text(&text));
    buf_release(&text);
    if (report->selection->is_browsing) {
        buf_add(out, "</summary>\n\n");
        return;
    }
    buf_add(out, ": ");
    markdown_write_counts(report, &section->totals, ALL_STATUSES, out);
    buf_printf(out, "; geomean %s</summary>\n\n",
               format_change(totals_geomean(&section->totals) - 1).text);
}

// Writes a table for each benchmark and device pair, in the order of their first visible rows, so
// that in the default order the worst benchmark comes first.
static void write_tables(const Report *report, const bool *kept, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    Rows *rows = section_rows(selection, kept);
    for (size_t i = 0; i < selection->visible.count; i++) {
        size_t index = selection->visible.items[i].section;
        const Section *section = &selection->sections.items[index];
        if (!rows[index].count)
            continue;
        buf_add(out,
                section->shown == selection->visible.count ? "<details open>\n" : "<details>\n");
        write_summary(report, section, out);
        row_table_write(report, &rows[index], !limits->is_tight, out);
        write_notes(&rows[index], limits->list_items, out);
        buf_add(out, "</details>\n\n");
        rows[index].count = 0;
    }
    section_rows_free(rows, selection);
}

static void write_hidden(const Selection *selection, Buf *out) {
    size_t shown = selection->visible.count, all = totals_rows(&selection->totals);
    Buf sentence = {0};
    if (!shown)
        explain_empty_selection(selection, &sentence);
    else if (shown < all)
        buf_printf(&sentence, "The view shows %zu of the %zu rows.", shown, all);
    gfm_prose(out, buf_text(&sentence));
    buf_add(out, sentence.length ? "\n\n" : "");
    buf_release(&sentence);
}

static void write_left_out(const Report *report, const Totals *left_out, const Limits *limits,
                           Buf *out) {
    size_t count = totals_rows(left_out);
    size_t warnings =
        problems_count(&report->conclusion->problems, conclusion_told_kinds(report->conclusion));
    Buf parts = {0};
    if (count)
        buf_printf(&parts, "%zu row%s", count, plural(count));
    if (count && limits->rows) {
        buf_add(&parts, ", the smallest changes first (");
        markdown_write_counts(report, left_out, ALL_STATUSES, &parts);
        buf_add(&parts, ")");
    }
    if (!limits->list_items) {
        buf_separate(&parts, "; ");
        buf_printf(&parts, warnings ? "the notes and %zu warning%s" : "the notes", warnings,
                   plural(warnings));
    }
    buf_add(&parts, limits->improvements || !report->selection->totals.counts[STATUS_FAST]
                        ? ""
                        : "; the improvements");
    buf_add(&parts, limits->setup ? "" : "; the setup");
    if (parts.length)
        buf_printf(out, "Left out to fit %zu bytes: %s.\n\n", report->selection->view->max_bytes,
                   buf_text(&parts));
    buf_release(&parts);
}

static void write_body(const Report *report, const VisibleRow *ranked, const Limits *limits,
                       Buf *out) {
    const Selection *selection = report->selection;
    bool *kept = mem_zeroed(selection->visible.count, sizeof *kept);
    Totals left_out = {0};
    bool is_grouped = selection->view->grouping.kind;
    for (size_t i = 0; i < selection->visible.count && !is_grouped; i++) {
        kept[ranked[i].order] = i < limits->rows;
        if (i >= limits->rows)
            left_out.counts[ranked[i].row->verdict.status]++;
    }
    buf_add(out,
            limits->rows && selection->visible.count && !is_grouped ? "## Benchmarks\n\n" : "");
    write_hidden(selection, out);
    write_left_out(report, &left_out, limits, out);
    if (is_grouped)
        write_pivot(report, limits, out);
    else
        write_tables(report, kept, limits, out);
    free(kept);
}

static void write_within(const Report *report, const VisibleRow *ranked, const Limits *limits,
                         Buf *out) {
    markdown_write_lead(report, ranked, limits, out);
    if (!report->is_brief)
        write_body(report, ranked, limits, out);
    markdown_write_tail(report, limits, out);
}

// To fit --max-bytes, the report is written again under tighter limits. It is never truncated, so
// it is always valid Markdown.

enum { FEW_ITEMS = 3, SOME_ITEMS = 20, SHORTEST_ROW = 20 };

typedef struct {
    const Report *report;
    VisibleRow *ranked;
    Limits limits;
    Strings winners; // among variants, a line for each benchmark
    Buf text;
} Fitting;

static bool fits(Fitting *fitting) {
    size_t most = fitting->report->selection->view->max_bytes;
    buf_truncate(&fitting->text, 0);
    if (fitting->report->selection->has_variants)
        markdown_write_variants(fitting->report, &fitting->winners, &fitting->limits,
                                &fitting->text);
    else
        write_within(fitting->report, fitting->ranked, &fitting->limits, &fitting->text);
    return !most || fitting->text.length <= most;
}

// Finds by binary search the highest value of one limit at which the report fits. Returns false,
// with the limit at `floor`, if even that is too long.
static bool lower_to_fit(Fitting *fitting, size_t *limit, size_t floor) {
    size_t too_many = *limit, good = floor < *limit ? floor : *limit;
    *limit = good;
    if (!fits(fitting))
        return false;
    while (too_many - good > 1) {
        *limit = good + (too_many - good) / 2;
        *(fits(fitting) ? &good : &too_many) = *limit;
    }
    *limit = good;
    return fits(fitting);
}

// Lowers the limits one after another, the least important part first, until the report fits.
static bool tighten(Fitting *fitting) {
    const Selection *selection = fitting->report->selection;
    size_t possible = selection->view->max_bytes / SHORTEST_ROW, count = selection->visible.count;
    size_t important = 0;
    while (important < count && rank_is_important(&fitting->ranked[important]))
        important++;
    Limits *limits = &fitting->limits;
    // lower_to_fit never tries a limit's starting value, so each starts one above its maximum.
    *limits = (Limits){.rows = (possible < count ? possible : count) + 1,
                       .list_items = SOME_ITEMS,
                       .improvements = count + 1,
                       .setup = 1,
                       .regressions = count + 1,
                       .findings = selection->findings.merged_count + selection->events.list.count +
                                   fitting->winners.count + 1,
                       .is_tight = true};
    return lower_to_fit(fitting, &limits->rows, important) ||
           lower_to_fit(fitting, &limits->list_items, FEW_ITEMS) ||
           lower_to_fit(fitting, &limits->findings, SOME_ITEMS) ||
           lower_to_fit(fitting, &limits->rows, 0) ||
           lower_to_fit(fitting, &limits->list_items, 0) ||
           lower_to_fit(fitting, &limits->improvements, 0) ||
           lower_to_fit(fitting, &limits->setup, 0) ||
           lower_to_fit(fitting, &limits->findings, 0) ||
           lower_to_fit(fitting, &limits->regressions, 0);
}

static size_t count_lines(const Buf *text) {
    size_t count = 0;
    for (size_t i = 0; i < text->length; i++)
        count += text->data[i] == '\n';
    return count;
}

// The short form takes the first of these limits that gives few enough lines, blank ones included.
// Every kind of problem keeps a line even under the last, so a report with many kinds is longer.
static bool shorten(Fitting *fitting) {
    enum { BRIEF_LINES = 27 };
    static const struct {
        size_t findings, regressions, list_items;
    } steps[] = {{12, 5, 5}, {8, 4, 4}, {6, 3, 3}, {5, 3, 2}, {4, 2, 2},
                 {3, 2, 2},  {3, 2, 1}, {2, 1, 1}, {2, 0, 1}};
    bool has_slow_rows = fitting->report->selection->totals.counts[STATUS_SLOW];
    Limits *limits = &fitting->limits;
    bool is_small = false;
    // The last step lists no row, so it is only for kernels: the GPU time names the worst of those.
    size_t step_count = COUNT_OF(steps) - !selection_has_gpu_time(fitting->report->selection);
    for (size_t i = 0; i < step_count; i++) {
        *limits = (Limits){.list_items = steps[i].list_items,
                           .improvements = has_slow_rows ? 0 : steps[i].regressions,
                           .setup = 1,
                           .regressions = steps[i].regressions,
                           .findings = steps[i].findings};
        is_small = fits(fitting);
        if (is_small && count_lines(&fitting->text) <= BRIEF_LINES)
            break;
    }
    return is_small || lower_to_fit(fitting, &limits->setup, 0) ||
           lower_to_fit(fitting, &limits->findings, 0) ||
           lower_to_fit(fitting, &limits->list_items, 0);
}

// A one-line report that fits LEAST_MAX_BYTES, whatever the counts.
static void write_last_resort(const Report *report, Buf *out) {
    bool is_stopped = report_is_stopped(report);
    if (report->selection->has_variants) {
        buf_printf(out, "%sThe ranking is left out.\n",
                   is_stopped ? "The gate did not pass. " : "");
        return;
    }
    const size_t *counts = report->selection->totals.counts;
    const Conclusion *conclusion = report->conclusion;
    bool is_both = conclusion->answer != ANSWER_INCOMPLETE && conclusion->kinds & INCOMPLETE_KINDS;
    buf_printf(out, "%s%s: %zu slow; the rest is left out.\n",
               is_stopped && conclusion->answer == ANSWER_PASS ? "gate failed"
                                                               : answer_name(conclusion->answer),
               is_both ? ", incomplete" : "", counts[STATUS_SLOW]);
}

void report_markdown(const Report *report, Buf *out) {
    Fitting fitting = {report, selection_rank(report->selection),
                       .limits = {SIZE_MAX, SIZE_MAX, SIZE_MAX, 1, SIZE_MAX, SIZE_MAX, false}};
    if (report->selection->has_variants)
        fitting.winners = markdown_describe_winners(report->selection);
    const View *view = report->selection->view;
    bool may_fit_whole = !view->max_bytes || view->grouping.kind ||
                         report->selection->visible.count <= view->max_bytes / SHORTEST_ROW;
    if (report->is_brief ? shorten(&fitting)
                         : (may_fit_whole && fits(&fitting)) || tighten(&fitting))
        buf_add_bytes(out, buf_text(&fitting.text), fitting.text.length);
    else
        write_last_resort(report, out);
    buf_release(&fitting.text);
    strings_release(&fitting.winners);
    free(fitting.ranked);
}
