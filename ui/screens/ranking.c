// The ranking of three or more variants, and where each wins: in brief above the table, and in full
// as a screen, where Enter narrows the view to a region.
#include "core/base/text.h"
#include "core/words/finding_text.h"
#include "core/words/variant_text.h"
#include "ui/navigation.h"
#include "ui/screens/variants.h"

enum { WIDEST_TITLE = 24, WIDEST_NAME = 28, FIGURE_WIDTH = 12, COUNT_WIDTH = 4, GAP = 2 };

// A line of the screen below the ranking: one of a benchmark's wins, or after those its rest.
typedef struct {
    size_t benchmark, win;
} Line;

// The winners are found only as far as they have been shown, since a suite can have thousands.
typedef struct {
    VEC(Winners) winners;
    VEC(Line) lines;
    size_t rows_done; // of the selection's counted rows
    List list;        // over the variants, and then the lines
} RankingScreen;

static RankingScreen *state_of(Explorer *explorer) {
    return screen_state(explorer, &ranking_screen);
}

static void drop_cache(void *state) {
    RankingScreen *screen = state;
    for (size_t i = 0; i < screen->winners.count; i++)
        winners_release(&screen->winners.items[i]);
    vec_release(&screen->winners);
    vec_release(&screen->lines);
    screen->rows_done = 0;
}

// Returns false if there are no more.
static bool find_next_winners(Explorer *explorer) {
    RankingScreen *screen = state_of(explorer);
    const Selection *selection = &explorer->selection;
    if (screen->rows_done == selection->counted.count)
        return false;
    Winners winners;
    screen->rows_done += winners_init(&winners, selection->counted.items + screen->rows_done,
                                      selection->counted.count - screen->rows_done);
    for (size_t win = 0; win < winners.win_count + (winners.rest_rows > 0); win++)
        vec_push(&screen->lines, (Line){screen->winners.count, win});
    vec_push(&screen->winners, winners);
    return true;
}

static void name_group(const Selection *selection, const Group *group, Buf *out) {
    buf_truncate(out, 0);
    benchmark_label_with_device(selection, group, WIDEST_NAME, out);
}

static int names_width(const Selection *selection, int room) {
    enum { SECTIONS_MEASURED = 100 };
    int widest = 0;
    Buf name = {0};
    for (size_t i = 0, seen = 0; i < selection->sections.count && seen < SECTIONS_MEASURED; i++) {
        if (!selection->sections.items[i].in_focus)
            continue;
        name_group(selection, selection->sections.items[i].group, &name);
        widest = max_int(widest, text_width(buf_text(&name)));
        seen++;
    }
    buf_release(&name);
    return min_int(widest, min_int(WIDEST_NAME, room / 3));
}

static int titles_width(const Selection *selection, int room) {
    return clamp_int(variants_widest_title(selection), (int)sizeof "Ranking" - 1,
                     min_int(WIDEST_TITLE, room / 4));
}

static Area next_cell(Area *line, int width) {
    Area cell = area_cut_left(line, width);
    area_cut_left(line, GAP);
    return cell;
}

// Draws the headers if `variant` is NO_VARIANT. Columns that do not fit whole are left out.
static void draw_rank(const Selection *selection, size_t rank, size_t variant, Area line) {
    bool is_header = variant == NO_VARIANT;
    Style style = is_header ? INK_ACCENT : rank ? INK_PLAIN : BOLD;
    int titles = titles_width(selection, line.width);
    put_format(&line, INK_DIM, is_header ? "    " : "%3zu ", rank + 1);
    put_name(next_cell(&line, titles), is_header ? BOLD : style,
             is_header ? "Ranking" : variant_title(selection, variant));
    for (const RankingColumn *column = ranking_columns;
         column < ranking_columns + RANKING_COLUMN_COUNT; column++) {
        int header = text_width(column->header);
        int width = header == COUNT_WIDTH ? COUNT_WIDTH + 1 : max_int(header, FIGURE_WIDTH);
        if (width > line.width)
            return;
        Area cell = next_cell(&line, width);
        put_right(&cell, style,
                  is_header ? column->header : column->format(&selection->ranking, variant).text);
    }
}

static void draw_winners_heading(Area *area, size_t hidden) {
    Area line = area_inset(area_line(*area, 0));
    put_heading(area, "Where each wins");
    if (hidden)
        put_right(&line, INK_ACCENT, " more (F) ");
}

// A paragraph for each benchmark, for as long as there is room. Returns how many are not whole.
static size_t draw_winners_in_brief(Explorer *explorer, Area *area) {
    const Selection *selection = &explorer->selection;
    RankingScreen *screen = state_of(explorer);
    int names = names_width(selection, area->width);
    Buf text = {0};
    size_t hidden = 0;
    for (size_t i = 0; !hidden && (i < screen->winners.count || find_next_winners(explorer)); i++) {
        const Winners *winners = &screen->winners.items[i];
        Area words =
            area_part(*area, 1 + names + GAP, 0, area->width - names - GAP - 2, area->height);
        name_group(selection, winners->group, &text);
        put_name(area_part(*area, 1, 0, names, 1), INK_ACCENT, buf_text(&text));
        buf_truncate(&text, 0);
        winners_describe(selection, winners, &text);
        int height = paragraph_height(buf_text(&text), words.width);
        hidden += height > area->height;
        put_paragraph(&words, INK_PLAIN, buf_text(&text));
        area_cut_top(area, height);
    }
    buf_release(&text);
    return hidden;
}

// The ranking gets up to half of the lines, or all that it needs if the winners need few.
void ranking_draw_summary(Explorer *explorer, Area *area, int lines) {
    const Selection *selection = &explorer->selection;
    const Ranking *ranking = &selection->ranking;
    if (lines < 2 || !ranking->rows)
        return;
    int ranks = min_int((int)ranking->count, max_int(lines / 2 - 1, min_int(lines - 1, 3)));
    RankOrder order = ranking_order(ranking);
    draw_rank(selection, 0, NO_VARIANT, area_cut_top(area, 1));
    for (size_t rank = 0; rank < (size_t)ranks; rank++)
        draw_rank(selection, rank, order.variants[rank], area_cut_top(area, 1));
    lines -= 1 + ranks;
    if (lines < 2)
        return;
    Area heading = area_cut_top(area, 1), words = area_part(*area, 0, 0, area->width, lines - 1);
    size_t hidden = draw_winners_in_brief(explorer, &words) + ranking->count - (size_t)ranks;
    draw_winners_heading(&heading, hidden);
    area_cut_top(area, lines - 1 - words.height);
}

static size_t line_variant(const RankingScreen *screen, Line line) {
    const Winners *winners = &screen->winners.items[line.benchmark];
    return line.win < winners->win_count ? winners->wins[line.win].variant : winners->rest;
}

static void draw_line(Explorer *explorer, Line item, int names, Area line) {
    const Selection *selection = &explorer->selection;
    const RankingScreen *screen = state_of(explorer);
    const Winners *winners = &screen->winners.items[item.benchmark];
    const Finding *region = item.win < winners->win_count ? &winners->wins[item.win].region : NULL;
    Buf text = {0};
    name_group(selection, winners->group, &text);
    int titles = titles_width(selection, line.width);
    line = area_inset(line);
    put_name(next_cell(&line, names), item.win ? INK_DIM : INK_ACCENT, buf_text(&text));
    put_name(next_cell(&line, titles), BOLD, variant_title(selection, line_variant(screen, item)));
    size_t rows = region ? region->row_count : winners->rest_rows;
    put_right(&line, INK_DIM, label_printf(" %3zu row%-1s", rows, plural(rows)).text);
    if (region && !isnan(region->ratio))
        put_right(&line, INK_FAST, label_printf(" %s", format_change(region->ratio - 1).text).text);
    buf_truncate(&text, 0);
    if (region)
        finding_describe_region(region, &text);
    put_text(&line, INK_PLAIN, region ? buf_text(&text) : winners_describe_rest(winners).text);
    buf_release(&text);
}

// The list has the variants, a heading, and the lines. Makes sure of this many items, if there are.
static int count_items(Explorer *explorer, int wanted) {
    const RankingScreen *screen = state_of(explorer);
    int before = (int)explorer->selection.ranking.count + 1;
    while (before + (int)screen->lines.count < wanted && find_next_winners(explorer))
        continue;
    return before + (int)screen->lines.count;
}

// NULL while the cursor is in the ranking.
static const Line *current_line(Explorer *explorer) {
    const RankingScreen *screen = state_of(explorer);
    count_items(explorer, screen->list.cursor + 1);
    int index = screen->list.cursor - (int)explorer->selection.ranking.count - 1;
    return index >= 0 && index < (int)screen->lines.count ? &screen->lines.items[index] : NULL;
}

static void follow_cursor(Explorer *explorer) {
    const Ranking *ranking = &explorer->selection.ranking;
    const Line *line = current_line(explorer);
    size_t rank = (size_t)state_of(explorer)->list.cursor;
    if (line)
        variant_cursor_set(explorer, line_variant(state_of(explorer), *line));
    else if (rank < ranking->count)
        variant_cursor_set(explorer, ranking_order(ranking).variants[rank]);
}

static void draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    RankingScreen *screen = state_of(explorer);
    List *list = &screen->list;
    if (!selection->counted.count) {
        screen_draw_empty(explorer, area);
        return;
    }
    draw_rank(selection, 0, NO_VARIANT, area_cut_top(&area, area.height > 2));
    list_place(list, area, count_items(explorer, list->cursor + 2 * area.height));
    RankOrder order = ranking_order(&selection->ranking);
    int names = names_width(selection, area.width), ranks = (int)selection->ranking.count;
    for (int i = list->top; i < list_end(list); i++) {
        Area line = list_line(list, i);
        if (i < ranks)
            draw_rank(selection, (size_t)i, order.variants[i], line);
        else if (i == ranks)
            put_heading(&line, "Where each wins, and its gain over the winner of the rest");
        else
            draw_line(explorer, screen->lines.items[i - ranks - 1], names, line);
    }
    if (explorer->pane == PANE_MAIN)
        area_highlight(list_line(list, list->cursor));
    follow_cursor(explorer); // the ranking may have changed under it
}

static void move(Explorer *explorer, Motion motion) {
    List *list = &state_of(explorer)->list;
    int from = list->cursor;
    if (motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
    list->count = count_items(explorer, motion == MOVE_LAST ? INT32_MAX : list->count);
    list_move(list, motion);
    if (list->cursor == (int)explorer->selection.ranking.count)
        list_move(list, list->cursor < from ? MOVE_UP : MOVE_DOWN);
}

static void restore_cursor(Explorer *explorer, const Bookmark *bookmark) {
    state_of(explorer)->list = bookmark->lines;
}

// The rest is no region, so it opens its whole benchmark.
static void enter(Explorer *explorer) {
    const RankingScreen *screen = state_of(explorer);
    const Line *line = current_line(explorer);
    if (!line) {
        screen_show(explorer, &table_screen);
        return;
    }
    const Winners *winners = &screen->winners.items[line->benchmark];
    Finding region = line->win < winners->win_count ? winners->wins[line->win].region
                                                    : (Finding){.group = winners->group};
    drill_down(explorer, view_drill_into_finding(explorer->view, &region),
               (Bookmark){restore_cursor, .lines = screen->list});
}

static void click(Explorer *explorer, int x, int y) {
    List *list = &state_of(explorer)->list;
    int index = list_item_at(list, x, y);
    if (index == list->cursor)
        enter(explorer);
    else if (index >= 0)
        list->cursor = index;
}

static const char *hints(Explorer *explorer) {
    (void)explorer;
    return "Enter its rows  b baseline  o open pair  Esc table  Tab tree  e export  ? help";
}

const Screen ranking_screen = {hints,      draw,       move,          enter, sizeof(RankingScreen),
                               drop_cache, drop_cache, .click = click};
