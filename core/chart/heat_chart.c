#include "core/chart/heat_chart.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/words/variant_text.h"

enum {
    HEAD_LINES = 3,
    WIDEST_LABEL = 64,
    LABEL_GAP = 2,
    // The widths of tiles.
    DENSE_TILE = 1,      // in a picture: its colour, and one sign
    SIGN_TILE = 5,       // "+++" between the cursor's brackets
    NUMBER_TILE = 8,     // "+12.1" and its mark, likewise
    STAGGERED_TILE = 12, // the most that long labels can claim, when columns must scroll for it
    WINNER_TILE = 20,    // the most that long titles of variants can claim
    DENSE_LABEL_EVERY = 16,
    MOST_NUMBER_COLUMNS = 40,
    MOST_PICTURE_COLUMNS = 1000,
    MOST_PICTURE_LINES = 400,
    MOST_TALL_LINES = 20, // in a picture; with more, each is one line of text high
};

static const double heat_steps[HEAT_LEVELS] = {0.01, 0.05, 0.2};

int heat_column_count(const Pivot *pivot) {
    return pivot->axis_count > 1 ? (int)pivot->axes[1].values.count : 1;
}

static int widest_label(const PivotAxis *axis, int least) {
    for (size_t i = 0; i < axis->values.count; i++)
        least = max_int(least, text_width(axis->values.items[i].label));
    return min_int(least, WIDEST_LABEL);
}

static int line_label_width(const Pivot *pivot) {
    return widest_label(&pivot->axes[0], text_width(pivot->axes[0].name)) + LABEL_GAP;
}

// A winner's tile has room for its title and its mark, between the cursor's brackets.
static int winner_tile(const Selection *selection) {
    return clamp_int(variants_widest_title(selection) + 3, NUMBER_TILE, WINNER_TILE);
}

// The width in which every tile has room for its change in full, with its mark and the brackets.
static int change_tile(const Selection *selection) {
    Range ratios = {0.5, 1.5}; // two digits and a decimal
    for (size_t i = 0; i < selection->pivot.cells.count; i++) {
        double ratio = totals_geomean(&selection->pivot.cells.items[i].totals);
        ratios = range_with(ratios, ratio, ratio);
    }
    return 4 + max_int(text_width(format_change(ratios.low - 1).text),
                       text_width(format_change(ratios.high - 1).text));
}

// What the tiles show: changes, or among variants the winners.
typedef struct {
    const char *subject, *header; // of the title, and of a lone column
    int (*full_width)(const Selection *selection);
    bool has_scale; // of colours and signs, so that a tile can be narrower than its text
} TileKind;

static const TileKind *tile_kind(const Selection *selection) {
    static const TileKind changes = {"change in", "%Diff", change_tile, true};
    static const TileKind winners = {"the best in", "Best", winner_tile, false};
    static const TileKind rule = {"the dispatch rule for", "Rule", winner_tile, false};
    if (selection->has_variants && pivot_has_rule(&selection->pivot))
        return &rule;
    return selection->has_variants ? &winners : &changes;
}

static int least_tile(const Selection *selection) {
    return tile_kind(selection)->has_scale ? SIGN_TILE : winner_tile(selection);
}

// Labels that are too wide for their tiles take turns on two lines, and overhang on both sides.
static void lay_out_columns(HeatLayout *layout, const Selection *selection, int width) {
    const Pivot *pivot = &selection->pivot;
    int count = max_int(1, heat_column_count(pivot)), least = least_tile(selection);
    int label = widest_label(&pivot->axes[1], 0), overhang = 0;
    layout->left = min_int(line_label_width(pivot),
                           max_int(width / 3, width - count * max_int(least, NUMBER_TILE)));
    int unstaggered = max_int(least, (width - layout->left) / count);
    layout->header_lines = count > 1 && label >= unstaggered ? 2 : 1;
    if (layout->header_lines == 2) {
        least = max_int(least, min_int(label / 2 + 1, STAGGERED_TILE));
        overhang = max_int(0, min_int(label, 2 * max_int(least, unstaggered)) - least + 1) / 2;
        layout->left = max_int(layout->left, overhang);
    }
    int room = width - layout->left - overhang;
    layout->columns = clamp_int(room / least, 0, count);
    layout->tile_width = layout->columns ? room / layout->columns : least;
    layout->gap_width = layout->tile_width > max_int(least_tile(selection), NUMBER_TILE);
    layout->text = TILE_SIGNS;
    if (layout->tile_width >= NUMBER_TILE)
        layout->text = layout->tile_width < change_tile(selection) ? TILE_NUMBER : TILE_CHANGE;
}

// One or two lines of tiles are stretched no further than three would be.
static void lay_out_lines(HeatLayout *layout, const Pivot *pivot, int top, int height) {
    int count = (int)pivot->axes[0].values.count, key_line = height - 1;
    layout->top = top + layout->header_lines;
    layout->has_axis_name = pivot->axis_count > 1 && key_line - layout->top > min_int(count, 6);
    layout->top += layout->has_axis_name;
    int room = max_int(0, key_line - layout->top);
    layout->lines = min_int(count, room);
    layout->tile_height = max_int(1, room / max_int(count, 3));
    layout->gap_height = layout->tile_height > 3;
    layout->key_line =
        min_int(key_line, layout->top + layout->lines * layout->tile_height + !layout->gap_height);
}

HeatLayout heat_layout(const Selection *selection, int width, int top, int height) {
    HeatLayout layout = {0};
    lay_out_columns(&layout, selection, width);
    lay_out_lines(&layout, &selection->pivot, top, height);
    return layout;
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

// In percent, in at most five columns.
static Label short_number(double ratio) {
    double percent = (ratio - 1) * 100;
    if (percent >= 9999)
        return (Label){"++++"};
    if (ratio > 0 && percent < -99.9)
        return (Label){"-99.9"};
    if (fabs(percent) < 0.05)
        return (Label){"0.0"};
    return label_printf(fabs(percent) < 99.95 ? "%+.1f" : "%+.0f", percent);
}

static Label tile_text(const PivotCell *cell, const HeatLayout *layout) {
    double ratio = totals_geomean(&cell->totals);
    if (layout->text == TILE_SIGNS)
        return isnan(ratio) ? (Label){"?"} : signs_of(level_of(ratio));
    const size_t *counts = cell->totals.counts;
    const char *mark = counts[STATUS_FAST] ? "▼" : " ";
    if (counts[STATUS_SLOW])
        mark = "▲";
    Label change = layout->text == TILE_CHANGE || isnan(ratio) ? format_change(ratio - 1)
                                                               : short_number(ratio);
    return label_printf("%s%s", change.text, mark);
}

static int top_of(const HeatChart *chart, int line) {
    return chart->layout->top + (line - chart->first_line) * chart->layout->tile_height;
}

static int left_of(const HeatChart *chart, int column) {
    return chart->layout->left + (column - chart->first_column) * chart->layout->tile_width;
}

// Of a tile's text. A terminal rounds it to the upper of two lines.
static double middle_line(const HeatChart *chart, int line) {
    const HeatLayout *layout = chart->layout;
    return top_of(chart, line) + (layout->tile_height - layout->gap_height - 1.001) / 2;
}

// The text may be wider than the tile. A terminal rounds it to the left.
static void draw_centered(const HeatChart *chart, int column, double line, Ink ink,
                          const char *text) {
    const HeatLayout *layout = chart->layout;
    double margin = (layout->tile_width - layout->gap_width - text_width(text) - 0.001) / 2;
    chart->canvas->text(chart->canvas, left_of(chart, column) + margin, line, ALIGN_LEFT, ink,
                        text);
}

// Writes the variant's title and mark, and returns its ink.
static Ink name_variant(const Selection *selection, size_t variant, const char *mark, int width,
                        Buf *out) {
    if (variant == NO_VARIANT)
        text_shorten(out, "n/a", width - 1);
    else
        variant_title_within(selection, variant, width - 1, out);
    buf_add(out, *mark ? mark : " ");
    return variant == NO_VARIANT ? INK_DIM : series_ink(variant % MOST_SHOWN);
}

// What the rule gives a shape that was not measured, in brackets.
static void draw_unmeasured(const HeatChart *chart, int line, int column, int width) {
    size_t variant = pivot_variant_at(&chart->selection->pivot, (size_t)line, (size_t)column);
    if (variant == NO_VARIANT)
        return;
    Buf text = {0};
    buf_add(&text, "(");
    name_variant(chart->selection, variant, ")", width - 2, &text);
    draw_centered(chart, column, middle_line(chart, line), INK_DIM, buf_text(&text));
    buf_release(&text);
}

static void draw_cursor(Canvas *canvas, Point from, Point to, Ink ink) {
    for (int line = (int)from.y; line < to.y; line++) {
        canvas->text(canvas, from.x, line, ALIGN_LEFT, ink, "[");
        canvas->text(canvas, to.x, line, ALIGN_RIGHT, ink, "]");
    }
}

static void draw_tile(const HeatChart *chart, int line, int column) {
    const HeatLayout *layout = chart->layout;
    const Selection *selection = chart->selection;
    const PivotCell *cell = pivot_cell_at(&selection->pivot, (size_t)line, (size_t)column);
    int width = layout->tile_width - layout->gap_width;
    Point from = {left_of(chart, column), top_of(chart, line)};
    Point to = {from.x + width, from.y + layout->tile_height - layout->gap_height};
    Ink ink = INK_ACCENT;
    Buf text = {0};
    if (cell && cell->ranking) {
        ink = name_variant(selection, tile_variant(cell), tile_mark(cell), width - 2, &text);
    } else if (cell) {
        ink = ink_of(selection, level_of(totals_geomean(&cell->totals)));
        buf_add(&text, tile_text(cell, layout).text);
        buf_truncate(&text, width == DENSE_TILE ? 1 : text.length);
    }
    if (cell) {
        chart->canvas->tile(chart->canvas, from, to, ink);
        draw_centered(chart, column, middle_line(chart, line), ink, buf_text(&text));
    } else {
        draw_unmeasured(chart, line, column, width);
    }
    buf_release(&text);
    if (line == chart->line && column == chart->column)
        draw_cursor(chart->canvas, from, to, ink == heat_ink(0) ? INK_ACCENT : ink);
}

static void name_column(const Selection *selection, int column, int width, Buf *out) {
    if (selection->pivot.axis_count > 1)
        selection_name_pivot_value(selection, 1, (size_t)column, width, out);
    else
        text_shorten(out, tile_kind(selection)->header, width);
}

// A staggered label of the first column is on the upper line, where no axis name is in its way.
static void draw_header(const HeatChart *chart, int column) {
    const HeatLayout *layout = chart->layout;
    bool is_dense = layout->tile_width == DENSE_TILE;
    if (is_dense && column % DENSE_LABEL_EVERY)
        return;
    int line =
        layout->top - layout->header_lines + (column - chart->first_column) % layout->header_lines;
    int room = is_dense ? DENSE_LABEL_EVERY : layout->tile_width * layout->header_lines;
    Buf text = {0};
    name_column(chart->selection, column, min_int(room - 1, WIDEST_LABEL), &text);
    if (is_dense)
        caption_draw(chart->canvas, left_of(chart, column), line, room, INK_ACCENT,
                     buf_text(&text));
    else
        draw_centered(chart, column, line, column == chart->column ? INK_PLAIN : INK_ACCENT,
                      buf_text(&text));
    buf_release(&text);
}

static void draw_line_label(const HeatChart *chart, int line) {
    int room = chart->layout->left - LABEL_GAP;
    Buf label = {0};
    selection_name_pivot_value(chart->selection, 0, (size_t)line, room, &label);
    caption_draw(chart->canvas, 0, middle_line(chart, line), room,
                 line == chart->line ? INK_PLAIN : INK_ACCENT, buf_text(&label));
    buf_release(&label);
}

static void draw_axis_names(const Pivot *pivot, const HeatLayout *layout, Canvas *canvas) {
    caption_draw(canvas, 0, layout->top - 1, layout->left - LABEL_GAP, INK_DIM,
                 pivot->axes[0].name);
    if (!layout->has_axis_name)
        return;
    int width = layout->columns * layout->tile_width;
    int margin = max_int(0, width - text_width(pivot->axes[1].name)) / 2;
    caption_draw(canvas, layout->left + margin, layout->top - layout->header_lines - 1,
                 canvas->width - layout->left - margin, INK_DIM, pivot->axes[1].name);
}

static void draw_key(const Selection *selection, const HeatLayout *layout, Canvas *canvas) {
    int x = 0, line = layout->key_line;
    if (!tile_kind(selection)->has_scale) {
        canvas->text(canvas, 0, line, ALIGN_LEFT, INK_DIM,
                     pivot_has_rule(&selection->pivot) ? MARK_BEATEN
                         " another is clearly better  " MARK_MIXED " several  ( ) not measured"
                                                       : MARK_TIE
                         " tied with another variant  " MARK_MIXED
                         " loses some of the tile's rows");
        return;
    }
    for (int level = -HEAT_LEVELS; level <= HEAT_LEVELS; level++) {
        Label bound = level ? label_printf("%g%%", heat_steps[abs(level) - 1] * 100) : (Label){"0"};
        Label text = layout->text == TILE_SIGNS
                         ? label_printf(" %s %s ", signs_of(level).text, bound.text)
                         : label_printf(" %.1s%s ", level ? signs_of(level).text : "", bound.text);
        Ink ink = ink_of(selection, level);
        canvas->tile(canvas, (Point){x, line}, (Point){x + text_width(text.text), line + 1}, ink);
        canvas->text(canvas, x, line, ALIGN_LEFT, ink, text.text);
        x += text_width(text.text);
    }
    const char *marks = "▲ has SLOW rows  ▼ has FAST rows";
    if (x + 2 + text_width(marks) > canvas->width)
        marks = "▲ SLOW ▼ FAST";
    if (layout->text != TILE_SIGNS && x + 2 + text_width(marks) <= canvas->width)
        canvas->text(canvas, x + 2, line, ALIGN_LEFT, INK_DIM, marks);
}

void heat_chart_draw(const HeatChart *chart) {
    const Pivot *pivot = &chart->selection->pivot;
    const HeatLayout *layout = chart->layout;
    int end_line = min_int((int)pivot->axes[0].values.count, chart->first_line + layout->lines);
    int end_column = min_int(heat_column_count(pivot), chart->first_column + layout->columns);
    draw_axis_names(pivot, layout, chart->canvas);
    for (int column = chart->first_column; column < end_column; column++)
        draw_header(chart, column);
    for (int line = chart->first_line; line < end_line; line++) {
        draw_line_label(chart, line);
        for (int column = chart->first_column; column < end_column; column++)
            draw_tile(chart, line, column);
    }
    draw_key(chart->selection, layout, chart->canvas);
}

static bool is_dense(const Selection *selection) {
    return heat_column_count(&selection->pivot) > MOST_NUMBER_COLUMNS &&
           tile_kind(selection)->has_scale;
}

static HeatLayout figure_layout(const Selection *selection, const Canvas *canvas) {
    const Pivot *pivot = &selection->pivot;
    HeatLayout layout = {line_label_width(pivot), .tile_width = DENSE_TILE, .header_lines = 1,
                         .columns = min_int(heat_column_count(pivot), MOST_PICTURE_COLUMNS)};
    if (!is_dense(selection))
        lay_out_columns(&layout, selection, canvas->width);
    lay_out_lines(&layout, pivot, HEAD_LINES, canvas->height);
    layout.gap_width = layout.gap_height = 0; // a picture's tiles have thin borders instead
    return layout;
}

void heat_chart_title(const Selection *selection, Buf *out) {
    const Pivot *pivot = &selection->pivot;
    if (selection_is_one_benchmark(selection))
        selection_name_benchmark(selection, selection->counted.items[0]->group, out);
    else
        buf_add(out, "All benchmarks");
    buf_printf(out, ": %s %s, by %s", tile_kind(selection)->subject,
               selection_metric_name(selection), pivot->axes[0].name);
    if (pivot->axis_count > 1)
        buf_printf(out, " and %s", pivot->axes[1].name);
}

static void draw_figure(const void *data, Canvas *canvas) {
    const Selection *selection = data;
    const Pivot *pivot = &selection->pivot;
    HeatLayout layout = figure_layout(selection, canvas);
    Buf title = {0};
    heat_chart_title(selection, &title);
    if (layout.columns < heat_column_count(pivot) ||
        layout.lines < (int)pivot->axes[0].values.count)
        buf_add(&title, "; the last values are left out");
    caption_draw_title(canvas, selection, &title);
    heat_chart_draw(&(HeatChart){selection, &layout, canvas, .line = -1, .column = -1});
}

static int figure_tiles_width(const Selection *selection) {
    int columns = heat_column_count(&selection->pivot);
    if (is_dense(selection)) // the last label may start at the last tile
        return min_int(columns, MOST_PICTURE_COLUMNS) + DENSE_LABEL_EVERY;
    int text = tile_kind(selection)->full_width(selection);
    int label = widest_label(&selection->pivot.axes[1], 0) + LABEL_GAP;
    return min_int(columns, MOST_NUMBER_COLUMNS) * max_int(text, label);
}

int heat_chart_width(const Selection *selection) {
    return line_label_width(&selection->pivot) + figure_tiles_width(selection);
}

Figure heat_chart_figure(const Selection *selection) {
    enum { LEAST_WIDTH = 96, AXIS_AND_KEY_LINES = 4 };
    int lines = min_int((int)selection->pivot.axes[0].values.count, MOST_PICTURE_LINES);
    int height = lines <= MOST_TALL_LINES ? 2 * max_int(lines, 3) : lines;
    return (Figure){max_int(LEAST_WIDTH, heat_chart_width(selection)),
                    HEAD_LINES + height + AXIS_AND_KEY_LINES, draw_figure, selection};
}
