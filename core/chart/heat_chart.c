#include "core/chart/heat_chart.h"

#include "core/base/text.h"
#include "core/chart/caption.h"
#include "core/view/variant_text.h"

enum {
    HEAD_LINES = 3,
    WIDEST_LABEL = 40,
    WIDEST_TILE = 16,
    NUMBER_TILE = 8, // "+12.1" and its mark, between the cursor's brackets
    SIGN_TILE = 5,
    MOST_NUMBER_COLUMNS = 40,
    MOST_PICTURE_COLUMNS = 1000,
    DENSE_TILE = 1, // its colour, and one sign
    MOST_PICTURE_LINES = 400,
};

static const double heat_steps[HEAT_LEVELS] = {0.01, 0.05, 0.2};

int heat_column_count(const Pivot *pivot) {
    return pivot->axis_count > 1 ? (int)pivot->axes[1].values.count : 1;
}

static int widest_label(const PivotAxis *axis, int least) {
    for (size_t i = 0; i < axis->values.count; i++)
        least = clamp_int(text_width(axis->values.items[i].label), least, WIDEST_LABEL);
    return least;
}

// A winner's tile has room for its title and its mark, between the cursor's brackets.
static int least_tile(const Selection *selection) {
    return selection->has_variants
               ? clamp_int(variants_widest_title(selection) + 3, NUMBER_TILE, WIDEST_TILE)
               : SIGN_TILE;
}

HeatLayout heat_layout(const Selection *selection, int width, int top, int height) {
    const Pivot *pivot = &selection->pivot;
    int columns = max_int(1, heat_column_count(pivot));
    int labels =
        widest_label(&pivot->axes[0], min_int(text_width(pivot->axes[0].name), WIDEST_LABEL));
    int left = min_int(labels, max_int(width / 4, width - 1 - columns * NUMBER_TILE)) + 1;
    int headers = widest_label(&pivot->axes[1], 0) + 1;
    int tile = clamp_int((width - left) / columns, least_tile(selection),
                         clamp_int(headers + 1, NUMBER_TILE + 2, WIDEST_TILE));
    int header_lines = headers > tile && columns > 1 ? 2 : 1; // they then take turns
    top += header_lines;
    return (HeatLayout){left,
                        top,
                        tile,
                        header_lines,
                        max_int(0, height - top - 1),
                        max_int(0, (width - left) / tile),
                        tile >= NUMBER_TILE};
}

// From -HEAT_LEVELS to HEAT_LEVELS. A halving is as large as a doubling.
static int level_of(double ratio) {
    int level = 0;
    while (level < HEAT_LEVELS && fmax(ratio, 1 / ratio) - 1 >= heat_steps[level])
        level++;
    return ratio > 1 ? level : -level;
}

static Ink ink_of(const Selection *selection, int level) {
    return heat_ink(selection->metric->direction == MORE_IS_BETTER ? -level : level);
}

static Label signs_of(int level) {
    return level ? label_printf("%.*s", abs(level), level > 0 ? "+++" : "---") : (Label){"."};
}

static Label tile_text(const PivotCell *cell, bool has_numbers) {
    double ratio = totals_geomean(&cell->totals), percent = (ratio - 1) * 100;
    if (isnan(ratio))
        return has_numbers ? (Label){"n/a "} : (Label){"?"};
    if (!has_numbers)
        return signs_of(level_of(ratio));
    const size_t *counts = cell->totals.counts;
    const char *mark = counts[STATUS_SLOW] ? "▲" : counts[STATUS_FAST] ? "▼" : " ";
    if (ratio >= 10)
        return ratio < 1e4 ? label_printf("%.0fx%s", ratio, mark) : label_printf("++++%s", mark);
    return label_printf(fabs(percent) < 0.05 ? "%.1f%s"
                        : percent < 99.95    ? "%+.1f%s"
                                             : "%+.0f%s",
                        fabs(percent) < 0.05 ? 0 : percent, mark);
}

static void draw_winner(const Selection *selection, const Ranking *ranking, Canvas *canvas, int x,
                        int y, int width) {
    size_t winner = ranking_winner(ranking);
    Ink ink = winner == NO_VARIANT ? INK_DIM : series_ink(winner);
    Buf text = {0};
    text_shorten(&text, winner == NO_VARIANT ? "n/a" : variant_title(selection, winner), width - 3);
    buf_add(&text, ranking_winner_mark(ranking));
    canvas->text(canvas, x + 1, y, ALIGN_LEFT, ink, buf_text(&text));
    buf_release(&text);
}

static void draw_tile(const HeatChart *chart, const HeatLayout *layout, Canvas *canvas, int line,
                      int column) {
    const PivotCell *cell = pivot_cell_at(&chart->selection->pivot, (size_t)line, (size_t)column);
    int y = layout->top + line - chart->first_line, width = layout->tile_width;
    int x = layout->left + (column - chart->first_column) * width;
    Ink ink = cell ? ink_of(chart->selection, level_of(totals_geomean(&cell->totals))) : INK_PLAIN;
    int margin = layout->has_numbers ? 1 + (width - NUMBER_TILE) / 2 : 1;
    if (cell && cell->ranking) {
        draw_winner(chart->selection, cell->ranking, canvas, x, y, width);
    } else if (cell) {
        canvas->beam(canvas, x, x + width, y, ink);
        Label text = tile_text(cell, layout->has_numbers);
        text.text[width == DENSE_TILE ? 1 : sizeof text.text - 1] = '\0';
        canvas->text(canvas, x + width - (width == DENSE_TILE ? 0 : margin), y, ALIGN_RIGHT, ink,
                     text.text);
    }
    if (line == chart->line && column == chart->column) {
        Ink brackets = ink == heat_ink(0) ? INK_ACCENT : ink;
        canvas->text(canvas, x, y, ALIGN_LEFT, brackets, "[");
        canvas->text(canvas, x + width, y, ALIGN_RIGHT, brackets, "]");
    }
}

static void draw_header(const HeatChart *chart, const HeatLayout *layout, Canvas *canvas,
                        int column) {
    const Pivot *pivot = &chart->selection->pivot;
    int shown = column - chart->first_column, room = layout->tile_width * layout->header_lines - 1;
    if (layout->tile_width == DENSE_TILE && column % WIDEST_TILE)
        return;
    room = layout->tile_width == DENSE_TILE ? WIDEST_TILE - 1 : room;
    Buf label = {0};
    text_shorten(&label,
                 pivot->axis_count > 1            ? pivot->axes[1].values.items[column].label
                 : chart->selection->has_variants ? "Best"
                                                  : "%Diff",
                 room);
    double x = layout->left + (shown + 0.5) * layout->tile_width,
           half = text_width(buf_text(&label)) / 2.0;
    canvas->text(canvas, floor(fmax(layout->left, fmin(x - half, canvas->width - 2 * half))),
                 layout->top - 1 - column % layout->header_lines, ALIGN_LEFT,
                 column == chart->column ? INK_PLAIN : INK_ACCENT, buf_text(&label));
    buf_release(&label);
}

static void draw_key(const Selection *selection, const HeatLayout *layout, Canvas *canvas) {
    int x = 0,
        line = layout->top + min_int(layout->lines, (int)selection->pivot.axes[0].values.count + 1);
    if (selection->has_variants) {
        canvas->text(canvas, 0, line, ALIGN_LEFT, INK_DIM,
                     MARK_TIE " another is tied with it  " MARK_MIXED
                              " it loses some of the tile's rows");
        return;
    }
    for (int level = -HEAT_LEVELS; level <= HEAT_LEVELS; level++) {
        Label bound = level ? label_printf("%g%%", heat_steps[abs(level) - 1] * 100) : (Label){"0"};
        Label text = layout->has_numbers
                         ? label_printf(" %.1s%s ", level ? signs_of(level).text : "", bound.text)
                         : label_printf(" %s %s ", signs_of(level).text, bound.text);
        canvas->beam(canvas, x, x + text_width(text.text), line, ink_of(selection, level));
        canvas->text(canvas, x, line, ALIGN_LEFT, ink_of(selection, level), text.text);
        x += text_width(text.text);
    }
    if (layout->has_numbers)
        canvas->text(canvas, x + 2, line, ALIGN_LEFT, INK_DIM, "▲ has a SLOW row  ▼ a FAST one");
}

void heat_chart_draw(const HeatChart *chart, const HeatLayout *layout, Canvas *canvas) {
    const Pivot *pivot = &chart->selection->pivot;
    int end_line = min_int((int)pivot->axes[0].values.count, chart->first_line + layout->lines);
    int end_column = min_int(heat_column_count(pivot), chart->first_column + layout->columns);
    caption_draw(canvas, 0, layout->top - 1, layout->left - 1, INK_DIM, pivot->axes[0].name);
    for (int column = chart->first_column; column < end_column; column++)
        draw_header(chart, layout, canvas, column);
    for (int line = chart->first_line; line < end_line; line++) {
        caption_draw(canvas, 0, layout->top + line - chart->first_line, layout->left - 1,
                     line == chart->line ? INK_PLAIN : INK_ACCENT,
                     pivot->axes[0].values.items[line].label);
        for (int column = chart->first_column; column < end_column; column++)
            draw_tile(chart, layout, canvas, line, column);
    }
    draw_key(chart->selection, layout, canvas);
}

static void draw_figure(const void *data, Canvas *canvas) {
    HeatChart chart = {data, .line = -1, .column = -1};
    const Pivot *pivot = &chart.selection->pivot;
    HeatLayout layout = heat_layout(chart.selection, canvas->width, HEAD_LINES, canvas->height);
    if (heat_column_count(pivot) > MOST_NUMBER_COLUMNS && !chart.selection->has_variants) {
        layout.tile_width = DENSE_TILE;
        layout.columns = canvas->width - layout.left;
    }
    Buf title = {0};
    buf_printf(&title,
               chart.selection->has_variants ? "The best in %s, by %s" : "Change in %s (%%) by %s",
               selection_metric_name(chart.selection), pivot->axes[0].name);
    if (pivot->axis_count > 1)
        buf_printf(&title, " and %s", pivot->axes[1].name);
    if (layout.columns < heat_column_count(pivot) ||
        layout.lines < (int)pivot->axes[0].values.count)
        buf_add(&title, "; the last values are left out");
    caption_draw_title(canvas, chart.selection, buf_text(&title));
    buf_release(&title);
    heat_chart_draw(&chart, &layout, canvas);
}

Figure heat_chart_figure(const Selection *selection) {
    const Pivot *pivot = &selection->pivot;
    int tile = clamp_int(widest_label(&pivot->axes[1], 0) + 2, NUMBER_TILE + 2, WIDEST_TILE);
    tile = max_int(tile, least_tile(selection));
    int columns = min_int(heat_column_count(pivot),
                          selection->has_variants ? MOST_NUMBER_COLUMNS : MOST_PICTURE_COLUMNS);
    int tiles = columns * (columns <= MOST_NUMBER_COLUMNS ? tile : DENSE_TILE);
    int lines = min_int((int)pivot->axes[0].values.count, MOST_PICTURE_LINES);
    int labels = widest_label(&pivot->axes[0], text_width(pivot->axes[0].name)) + 1;
    return (Figure){max_int(80, labels + tiles), HEAD_LINES + lines + 4, draw_figure, selection};
}
