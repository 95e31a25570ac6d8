// The ranking of three or more variants, and where each wins: in brief above the table, and in full
// as a screen, where Enter narrows the view to a region.
#include "core/base/text.h"
#include "core/findings/winners.h"
#include "core/table/mode.h"
#include "core/words/variant_text.h"
#include "ui/screens/highlight_table.h"
#include "ui/screens/screen.h"

enum { WIDEST_NAME = 28, GAP = 2 };

typedef struct {
    Highlights wins; // as far as they have been shown
    List list;       // over the variants, a heading, and the wins
} RankingScreen;

static RankingScreen *state_of(Explorer *explorer) {
    return screen_state(explorer, &ranking_screen);
}

static void drop_cache(void *state) {
    highlights_release(&((RankingScreen *)state)->wins);
}

// Makes sure of this many, if there are.
static const Highlights *find_wins(Explorer *explorer, int wanted) {
    Highlights *wins = &state_of(explorer)->wins;
    wins->selection = &explorer->selection;
    while ((int)wins->list.count < wanted && highlights_add_wins(wins))
        continue;
    return wins;
}

static TableView ranking_view(const Selection *selection, int width) {
    TableView view = table_view(ranking_table(selection), 0, (int)selection->ranking.count);
    table_view_fit(&view, width - 2);
    return view;
}

static int names_width(const Highlights *wins, int room) {
    int widest = 0;
    Buf name = {0};
    for (size_t i = 0; i < wins->list.count && widest < room; i++) {
        buf_truncate(&name, 0);
        highlight_name(wins->selection, &wins->list.items[i], WIDEST_NAME, &name);
        widest = max_int(widest, text_width(buf_text(&name)));
    }
    buf_release(&name);
    return min_int(widest, room);
}

// A paragraph for each benchmark, for as long as there is room. Returns whether all are whole.
static bool draw_wins_in_brief(Explorer *explorer, Area *area) {
    const Highlights *wins = find_wins(explorer, (area->height + 1) * (MOST_WINS + 1));
    int names = names_width(wins, min_int(WIDEST_NAME, area->width / 3));
    Buf text = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < wins->list.count;) {
        Area words =
            area_part(*area, 1 + names + GAP, 0, area->width - names - GAP - 2, area->height);
        buf_truncate(&text, 0);
        highlight_name(wins->selection, &wins->list.items[i], names, &text);
        put_name(area_part(*area, 1, 0, names, 1), INK_ACCENT, buf_text(&text));
        buf_truncate(&text, 0);
        i = highlights_describe_wins(wins, i, &text);
        int height = paragraph_height(buf_text(&text), words.width);
        fits = height <= area->height;
        put_paragraph(&words, INK_PLAIN, buf_text(&text));
        area_cut_top(area, height);
    }
    buf_release(&text);
    return fits;
}

// The ranking gets up to half of the lines, or all that it needs if the winners need few.
void ranking_draw_summary(Explorer *explorer, Area *area, int lines) {
    const Ranking *ranking = &explorer->selection.ranking;
    if (lines < 2 || !ranking->rows)
        return;
    int ranks = min_int((int)ranking->count, max_int(lines / 2 - 1, min_int(lines - 1, 3)));
    TableView view = ranking_view(&explorer->selection, area->width);
    Area headers = area_cut_top(area, 1);
    table_draw(&view, headers, &(List){.count = ranks, .area = area_cut_top(area, ranks)}, false);
    table_view_release(&view);
    lines -= 1 + ranks;
    if (lines < 2)
        return;
    Area heading = put_heading(area, "Where each wins");
    Area words = area_part(*area, 0, 0, area->width, lines - 1);
    if (!draw_wins_in_brief(explorer, &words) || ranks < (int)ranking->count)
        put_right(&heading, INK_ACCENT, " more (F) ");
    area_cut_top(area, lines - 1 - words.height);
}

// The items of the list before the first win.
static int wins_start(const Explorer *explorer) {
    return (int)explorer->selection.ranking.count + 1;
}

// NULL while the cursor is in the ranking.
static const Highlight *current_win(Explorer *explorer) {
    int index = state_of(explorer)->list.cursor - wins_start(explorer);
    const Highlights *wins = find_wins(explorer, index + 1);
    return index >= 0 && index < (int)wins->list.count ? &wins->list.items[index] : NULL;
}

static void follow_cursor(Explorer *explorer) {
    const Ranking *ranking = &explorer->selection.ranking;
    const Highlight *win = current_win(explorer);
    size_t rank = (size_t)state_of(explorer)->list.cursor;
    if (win)
        explorer->variant = win->variant;
    else if (rank < ranking->count)
        explorer->variant = ranking_order(ranking).variants[rank];
}

static void draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    List *list = &state_of(explorer)->list;
    if (!selection->counted.count) {
        screen_draw_empty(explorer, area);
        return;
    }
    TableView ranks = ranking_view(selection, area.width);
    table_draw_headers(&ranks, area_cut_top(&area, area.height > 2));
    const Highlights *wins = find_wins(explorer, list->cursor + 2 * area.height);
    int start = wins_start(explorer);
    list_place(list, area, start + (int)wins->list.count);
    TableView regions = highlight_table_view(wins, max_int(list->top - start, 0),
                                             list_end(list) - start, area.width);
    for (int i = list->top; i < list_end(list); i++) {
        Area line = list_line(list, i);
        if (i >= start)
            table_draw_line(&regions, i - start, line, false);
        else if (i < start - 1)
            table_draw_line(&ranks, i, line, false);
        else
            put_heading(&line, WINS_HEADING);
    }
    if (explorer->pane == PANE_MAIN)
        area_highlight(list_line(list, list->cursor));
    table_view_release(&regions);
    table_view_release(&ranks);
    follow_cursor(explorer); // the ranking may have changed under it
}

static void move(Explorer *explorer, Motion motion) {
    List *list = &state_of(explorer)->list;
    int from = list->cursor;
    if (motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
    list->count =
        wins_start(explorer) +
        (int)find_wins(explorer, motion == MOVE_LAST ? INT32_MAX : list->count)->list.count;
    list_move(list, motion);
    if (list->cursor == (int)explorer->selection.ranking.count)
        list_move(list, list->cursor < from ? MOVE_UP : MOVE_DOWN);
}

static void enter(Explorer *explorer) {
    const Highlight *win = current_win(explorer);
    if (win)
        highlight_drill_into(explorer, win, &state_of(explorer)->list);
    else
        screen_show(explorer, &table_screen);
}

static void click(Explorer *explorer, int x, int y) {
    if (list_click(&state_of(explorer)->list, x, y))
        enter(explorer);
}

const Screen ranking_screen = {
    "Enter its rows  b baseline  o open pair  Esc table  Tab tree  e export  ? help",
    draw,
    move,
    enter,
    sizeof(RankingScreen),
    .drop_cache = drop_cache,
    .click = click};
