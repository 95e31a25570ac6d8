// The Markdown report of three or more variants: the ranking, where each wins, and tables with a
// column for each.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"
#include "core/report/row_table.h"
#include "core/words/filter_text.h"
#include "core/words/variant_text.h"

static void add_figure(GfmTable *table, Label figure) {
    buf_add(&table->cells, figure.text);
    gfm_table_end_cell(table);
}

static void finish_table(GfmTable *table, Buf *out) {
    gfm_table_finish(table, out);
    buf_add(out, "\n");
}

static void write_headline(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    for (size_t i = 0; i < selection->comparison->variants.count; i++) {
        buf_add(out, i ? ", " : "# ");
        gfm_name(out, variant_title(selection, i));
    }
    Buf gain = {0};
    ranking_describe_gain(selection, &selection->ranking, &gain);
    buf_add(out, "\n\n");
    markdown_write_filters(selection, out);
    gfm_prose(out, buf_text(&gain));
    buf_add(out, ".\n\n");
    buf_release(&gain);
    markdown_write_direction(selection, out);
}

static void write_ranking(const Report *report, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    const Ranking *ranking = &selection->ranking;
    size_t shown =
        report->is_brief && limits->findings < ranking->count ? limits->findings : ranking->count;
    Buf title = {0};
    buf_printf(&title, "Ranking, %s", ranking_describe_rows(ranking).text);
    if (shown < ranking->count)
        buf_printf(&title, ": the best %zu of %zu", shown, ranking->count);
    markdown_write_heading(report, buf_text(&title), out);
    buf_release(&title);
    GfmTable table = {.is_padded = !limits->is_tight};
    gfm_table_add_column(&table, "Rank", true);
    gfm_table_add_column(&table, "Variant", false);
    for (size_t i = 0; i < RANKING_COLUMN_COUNT; i++)
        gfm_table_add_column(&table, ranking_columns[i].header, true);
    RankOrder order = ranking_order(ranking);
    for (size_t rank = 0; rank < shown; rank++) {
        add_figure(&table, label_printf("%zu", rank + 1));
        gfm_table_add_name(&table, variant_title(selection, order.variants[rank]), false, false);
        for (size_t i = 0; i < RANKING_COLUMN_COUNT; i++)
            add_figure(&table, ranking_columns[i].format(ranking, order.variants[rank]));
    }
    finish_table(&table, out);
}

static void name_group(const Selection *selection, const Group *group, Buf *out) {
    if (comparison_has_several_files(selection->comparison))
        buf_printf(out, "%s: ", group->file);
    buf_add(out, group->brief_name);
    if (selection_has_several_devices(selection, group))
        group_append_devices(group, ", ", out);
}

Strings markdown_describe_winners(const Selection *selection) {
    Strings lines = {0};
    for (size_t at = 0; at < selection->counted.count;) {
        Winners winners;
        Buf line = {0};
        at += winners_init(&winners, selection->counted.items + at, selection->counted.count - at);
        name_group(selection, winners.group, &line);
        buf_add(&line, " - ");
        winners_describe(selection, &winners, &line);
        vec_push(&lines, buf_take(&line));
        winners_release(&winners);
    }
    return lines;
}

static void add_variant_cell(const Report *report, const Standing *standing, size_t variant,
                             GfmTable *table) {
    Label change = standing_change(standing, variant);
    Buf text = {0};
    const char *emphasis = variant == standing->best ? "**" : "";
    buf_printf(&text, "%s%s%s", emphasis, standing_value(standing, variant).text, emphasis);
    if (*change.text)
        buf_printf(&text, " (%s)", change.text);
    buf_add(&text, variant_set_has(standing->ties, variant) ? " " MARK_TIE : "");
    Status status = standing_status(standing, variant);
    if (status_is_change(status))
        gfm_status(&table->cells, status, buf_text(&text), report->ansi);
    else
        buf_add(&table->cells, buf_text(&text));
    gfm_table_end_cell(table);
    buf_release(&text);
}

static void add_row(const Report *report, const Row *row, bool has_repeats, GfmTable *table) {
    for (size_t axis = 0; axis < row->group->axis_count; axis++)
        gfm_table_add_name(table, row_value(row, axis) ? row_value(row, axis)->label : "", false,
                           false);
    if (has_repeats)
        add_figure(table, label_printf("%u", row->occurrence + 1));
    Standing standing = standing_of(row);
    for (size_t variant = 0; variant < standing.count; variant++)
        add_variant_cell(report, &standing, variant, table);
}

static void write_table(const Report *report, const Rows *rows, bool is_padded, Buf *out) {
    const Selection *selection = report->selection;
    const Group *group = rows->items[0]->group;
    Buf name = {0};
    name_group(selection, group, &name);
    buf_add(out, selection->sections.count == 1 ? "<details open>\n" : "<details>\n");
    buf_add(out, "<summary>");
    gfm_html_name(out, buf_text(&name));
    buf_add(out, "</summary>\n\n");
    buf_release(&name);

    GfmTable table = {.is_padded = is_padded};
    bool has_repeats = false;
    for (size_t i = 0; i < rows->count; i++)
        has_repeats |= rows->items[i]->occurrence > 0;
    for (size_t axis = 0; axis < group->axis_count; axis++)
        gfm_table_add_name(&table, group->axes[axis].name, true, false);
    if (has_repeats)
        gfm_table_add_column(&table, "Occurrence", true);
    for (size_t variant = 0; variant < selection->comparison->variants.count; variant++)
        gfm_table_add_name(&table, variant_title(selection, variant), true, true);
    for (size_t i = 0; i < rows->count; i++)
        add_row(report, rows->items[i], has_repeats, &table);
    finish_table(&table, out);
    buf_add(out, "</details>\n\n");
}

static void write_tables(const Report *report, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    bool *kept = mem_zeroed(selection->visible.count, sizeof *kept);
    for (size_t i = 0; i < selection->visible.count; i++)
        kept[i] = i < limits->rows;
    buf_add(out, "## Benchmarks\n\nThe best is bold, and " MARK_TIE " marks a tie with it. Changes "
                 "and their verdicts are against ");
    gfm_name(out, variant_title(selection, comparison_variant(selection->comparison, REF)));
    buf_add(out, ".\n\n");
    Rows *rows = section_rows(selection, kept);
    for (size_t i = 0; i < selection->visible.count; i++) {
        Rows *own = &rows[selection->visible.items[i].section];
        if (own->count)
            write_table(report, own, !limits->is_tight, out);
        own->count = 0;
    }
    section_rows_free(rows, selection);
    free(kept);
}

static void fill_pivot(const Selection *selection, size_t limit, GfmTable *table) {
    const Pivot *pivot = &selection->pivot;
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        gfm_table_add_name(table, pivot->axes[axis].name, true, false);
    for (size_t i = 0; i < variant_pivot_column_count(selection); i++)
        gfm_table_add_name(table, variant_pivot_header(selection, i), true, true);
    for (size_t line = 0; line < pivot->cells.count && line < limit; line++) {
        const PivotCell *cell = &pivot->cells.items[line];
        for (size_t axis = 0; axis < pivot->axis_count; axis++)
            gfm_table_add_name(table, pivot_value(pivot, cell, axis)->label, false, false);
        for (size_t i = 0; i < variant_pivot_column_count(selection); i++)
            gfm_table_add_name(table, variant_pivot_cell(selection, cell->ranking, i).text, false,
                               true);
    }
}

static void add_tile(const Report *report, const PivotCell *cell, GfmTable *table) {
    if (cell && cell->ranking->rows) {
        const char *mark = ranking_winner_mark(cell->ranking);
        gfm_cell(&table->cells, variant_title(report->selection, ranking_winner(cell->ranking)));
        buf_printf(&table->cells, "%s%s", *mark ? " " : "", mark);
    }
    gfm_table_end_cell(table);
}

static bool is_map(const Selection *selection) {
    return selection->view->grouping.kind == GROUPING_HEAT_MAP &&
           !pivot_is_sparse(&selection->pivot);
}

static void write_grouped(const Report *report, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    for (size_t axis = 0; axis < selection->pivot.axis_count; axis++) {
        buf_add(out, axis ? " and " : "## Winners by ");
        gfm_name(out, selection->pivot.axes[axis].name);
    }
    buf_add(out, "\n\nA winner with `" MARK_TIE "` is tied, and one with `" MARK_MIXED
                 "` loses some of its rows.\n\n");
    if (selection->view->grouping.kind == GROUPING_HEAT_MAP && !is_map(selection))
        buf_add(out, SPARSE_GRID_NOTE "\n\n");
    GfmTable table = {.is_padded = !limits->is_tight};
    if (is_map(selection))
        markdown_fill_grid(report, add_tile, limits->rows, &table);
    else
        fill_pivot(selection, limits->rows, &table);
    finish_table(&table, out);
}

static void write_body(const Report *report, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    size_t shown = selection->visible.count, all = selection->counted.count;
    size_t lines = !selection->view->grouping.kind ? shown
                   : is_map(selection)             ? selection->pivot.axes[0].values.count
                                                   : selection->pivot.cells.count;
    Buf note = {0};
    if (lines && limits->rows && selection->view->grouping.kind)
        write_grouped(report, limits, out);
    else if (lines && limits->rows)
        write_tables(report, limits, out);
    if (!shown)
        explain_empty_selection(selection, &note);
    else if (shown < all)
        buf_printf(&note, "The view shows %zu of the %zu rows.", shown, all);
    if (lines > limits->rows || !limits->list_items) {
        buf_separate(&note, " ");
        buf_printf(&note, "Left out to fit %zu bytes: %zu of %zu table lines%s%s.",
                   selection->view->max_bytes, lines > limits->rows ? lines - limits->rows : 0,
                   lines, limits->list_items ? "" : "; any warnings",
                   limits->setup ? "" : "; the setup");
    }
    gfm_prose(out, buf_text(&note));
    buf_add(out, note.length ? "\n\n" : "");
    buf_release(&note);
}

void markdown_write_variants(const Report *report, const Strings *winners, const Limits *limits,
                             Buf *out) {
    write_headline(report, out);
    markdown_write_problems(report, limits->list_items, out);
    if (report->selection->ranking.rows) {
        write_ranking(report, limits, out);
        markdown_write_heading(report, "Where each wins", out);
        markdown_write_list(winners, limits->findings, out);
    }
    if (!report->is_brief)
        write_body(report, limits, out);
    markdown_write_tail(report, limits, out);
}
