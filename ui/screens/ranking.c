// The ranking of three or more variants, and the dispatch rules: in brief above the table, and in
// full as a screen, where Enter brings in a variant or narrows the view to a branch.
#include "core/base/text.h"
#include "core/table/mode.h"
#include "core/words/dispatch_text.h"
#include "core/words/variant_text.h"
#include "ui/panels/panel.h"
#include "ui/screens/highlight_table.h"
#include "ui/screens/screen.h"

enum { WIDEST_NAME = 28, GAP = 2, WORTH_LINES = 2 };

typedef struct {
    Highlights branches;       // as far as they have been shown
    NameFilter *filter;        // of the variants' titles; or NULL
    VEC(const Score *) ranked; // those that pass it
    bool has_ranked;
    List list; // over those, a heading, and the branches
} RankingScreen;

static RankingScreen *state_of(Explorer *explorer) {
    return screen_state(explorer, &ranking_screen);
}

static void drop_cache(void *data) {
    RankingScreen *state = data;
    highlights_release(&state->branches);
    vec_release(&state->ranked);
    state->has_ranked = false;
}

static void release(void *state) {
    name_filter_free(((RankingScreen *)state)->filter);
}

// Makes sure of this many, if there are. Only the full screen says how the rules do on other
// rounds.
static const Highlights *find_branches(Explorer *explorer, int wanted) {
    Highlights *branches = &state_of(explorer)->branches;
    bool validates = explorer->screen == &ranking_screen;
    if (validates && !branches->validates)
        highlights_release(branches);
    branches->selection = &explorer->selection;
    branches->validates = validates;
    while ((int)branches->list.count < wanted && highlights_add_rule(branches))
        continue;
    return branches;
}

static TableView ranking_view(const Selection *selection, const Score *const *scores, size_t count,
                              const List *list, int width) {
    Table table = ranking_table(selection, scores, count);
    table.is_on_screen = true;
    TableView view = table_view(table, list->top, min_int(list_end(list), (int)count));
    table_view_fit(&view, width - 2);
    return view;
}

static int names_width(const Highlights *branches, int room) {
    int widest = 0;
    Buf name = {0};
    for (size_t i = 0; i < branches->list.count && widest < room; i++) {
        buf_truncate(&name, 0);
        highlight_name(branches->selection, &branches->list.items[i], WIDEST_NAME, &name);
        widest = max_int(widest, text_width(buf_text(&name)));
    }
    buf_release(&name);
    return min_int(widest, room);
}

// A paragraph for each benchmark, for as long as there is room. Returns whether all are whole.
static bool draw_rules_in_brief(Explorer *explorer, Area *area) {
    enum { BRANCHES_A_LINE = 3 };
    const Highlights *all = find_branches(explorer, (area->height + 1) * BRANCHES_A_LINE);
    int names = names_width(all, min_int(WIDEST_NAME, area->width / 3));
    Buf text = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < find_branches(explorer, (int)i + 1)->list.count;
         i += all->list.items[i].dispatch->count) {
        Area words =
            area_part(*area, 1 + names + GAP, 0, area->width - names - GAP - 2, area->height);
        buf_truncate(&text, 0);
        highlight_name(all->selection, &all->list.items[i], names, &text);
        put_name(area_part(*area, 1, 0, names, 1), INK_ACCENT, buf_text(&text));
        buf_truncate(&text, 0);
        const Dispatch *rule = all->list.items[i].dispatch;
        dispatch_describe(all->selection, rule,
                          rule->count > 1 ? words.width / 2 : words.width - (int)strlen("always "),
                          &text);
        int height = paragraph_height(buf_text(&text), words.width);
        fits = height <= area->height;
        put_paragraph(&words, INK_PLAIN, buf_text(&text));
        area_cut_top(area, height);
    }
    buf_release(&text);
    return fits;
}

// The ranking gets up to half of the lines, or all that it needs if the rules need few.
void ranking_draw_summary(Explorer *explorer, Area *area, int lines) {
    const Ranking *ranking = &explorer->selection.ranking;
    if (lines < 2 || !ranking->contests)
        return;
    int ranks = min_int((int)ranking->variants, max_int(lines / 2 - 1, min_int(lines - 1, 3)));
    Area headers = area_cut_top(area, 1);
    List list = {.count = ranks, .area = area_cut_top(area, ranks)};
    TableView view =
        ranking_view(&explorer->selection, ranking->order, ranking->variants, &list, area->width);
    table_draw(&view, headers, &list, false);
    table_view_release(&view);
    lines -= 1 + ranks;
    if (lines < 2 || !find_branches(explorer, 1)->list.count)
        return;
    Area heading = put_heading(area, DISPATCH_HEADING);
    Area words = area_part(*area, 0, 0, area->width, lines - 1);
    if (!draw_rules_in_brief(explorer, &words) || ranks < (int)ranking->variants)
        put_right(&heading, INK_ACCENT, " more (F) ");
    area_cut_top(area, lines - 1 - words.height);
}

// The items of the list before the first branch.
static int branches_start(Explorer *explorer) {
    RankingScreen *state = state_of(explorer);
    const Ranking *ranking = &explorer->selection.ranking;
    for (size_t i = 0; !state->has_ranked && i < ranking->variants; i++) {
        const char *title = variant_title(&explorer->selection, ranking->order[i]->variant);
        if (!state->filter || name_filter_match(state->filter, "", title) != NAME_HIDDEN)
            vec_push(&state->ranked, ranking->order[i]);
    }
    state->has_ranked = true;
    return (int)state->ranked.count + 1;
}

// NULL while the cursor is in the ranking.
static const Highlight *current_branch(Explorer *explorer) {
    int index = state_of(explorer)->list.cursor - branches_start(explorer);
    const Highlights *all = find_branches(explorer, index + 1);
    return index >= 0 && index < (int)all->list.count ? &all->list.items[index] : NULL;
}

static void follow_cursor(Explorer *explorer) {
    const RankingScreen *state = state_of(explorer);
    const Highlight *branch = current_branch(explorer);
    if (branch)
        explorer->variant = branch->variant;
    else if ((size_t)state->list.cursor < state->ranked.count)
        explorer->variant = state->ranked.items[state->list.cursor]->variant;
}

// What the cursor's rule is worth, or else what the ranking shows.
static void draw_readout(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    const RankingScreen *state = state_of(explorer);
    const Highlight *branch = current_branch(explorer);
    Buf text = {0};
    if (branch) {
        buf_add(&text, "The rule: ");
        dispatch_describe_worth(selection, branch->dispatch, area.width / 3, &text);
    } else {
        if (state->ranked.count)
            buf_printf(&text, "%s. ", variant_title(selection, variant_cursor(explorer)));
        if (state->filter)
            buf_printf(&text, "%zu of ", state->ranked.count);
        buf_printf(&text, "%zu variants %s", selection->ranking.variants,
                   ranking_describe_rows(&selection->ranking).text);
    }
    area = area_inset(area);
    put_paragraph(&area, INK_DIM, buf_text(&text));
    buf_release(&text);
}

static void draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    RankingScreen *state = state_of(explorer);
    List *list = &state->list;
    if (!selection->counted.count) {
        screen_draw_empty(explorer, area);
        return;
    }
    Area headers = area_cut_top(&area, area.height > 2);
    Area lines = area_cut_top(&area, area.height - (area.height > 8 ? WORTH_LINES : 0));
    int start = branches_start(explorer);
    const Highlights *all = find_branches(explorer, list->cursor + 2 * lines.height - start);
    list_place(list, lines, start + (int)all->list.count);
    TableView ranks =
        ranking_view(selection, state->ranked.items, state->ranked.count, list, lines.width);
    TableView branches = highlight_table_view(all, max_int(list->top - start, 0),
                                              max_int(list_end(list) - start, 0), lines.width);
    if (list->top < start - 1)
        table_draw_headers(&ranks, headers);
    for (int i = list->top; i < list_end(list); i++) {
        Area line = list_line(list, i);
        if (i >= start)
            table_draw_line(&branches, i - start, line, false);
        else if (i < start - 1)
            table_draw_line(&ranks, i, line, false);
        else if (find_branches(explorer, 1)->list.count)
            put_heading(&line, DISPATCH_HEADING ": the first line that holds counts");
    }
    if (explorer->pane == PANE_MAIN)
        area_highlight(list_line(list, list->cursor));
    table_view_release(&branches);
    table_view_release(&ranks);
    follow_cursor(explorer); // the ranking may have changed under it
    draw_readout(explorer, area);
}

static void move(Explorer *explorer, Motion motion) {
    List *list = &state_of(explorer)->list;
    int from = list->cursor, start = branches_start(explorer);
    if (motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
    int wanted = motion == MOVE_LAST ? INT32_MAX : from + 2 * list->area.height + 2 - start;
    list->count = start + (int)find_branches(explorer, wanted)->list.count;
    list_move(list, motion);
    if (list->cursor == start - 1)
        list_move(list, list->cursor < from || list->count == start ? MOVE_UP : MOVE_DOWN);
    follow_cursor(explorer);
}

static void enter(Explorer *explorer) {
    const Highlight *branch = current_branch(explorer);
    if (branch) {
        drill_down(explorer, view_drill_into_rows(explorer->view, &branch->region),
                   &state_of(explorer)->list, NULL);
        return;
    }
    follow_cursor(explorer);
    variants_show(explorer, variant_cursor(explorer));
    screen_show(explorer, &table_screen);
}

static void click(Explorer *explorer, int x, int y) {
    if (list_click(&state_of(explorer)->list, x, y))
        enter(explorer);
}

// A pattern that does not compile leaves the last good one in force.
static void filter_variants(Explorer *explorer, const char *pattern) {
    RankingScreen *state = state_of(explorer);
    Error *problem = &explorer->input.problem;
    *problem->text = '\0';
    NameFilter *filter = *pattern ? name_filter_new(pattern, problem) : NULL;
    if (*pattern && !filter)
        return;
    name_filter_free(state->filter);
    state->filter = filter;
    state->ranked.count = 0;
    state->has_ranked = false;
    state->list = (List){0};
}

static bool search_key(Explorer *explorer, Event event) {
    if (line_edit_key(&explorer->input.edit, event.key)) {
        filter_variants(explorer, buf_text(&explorer->input.edit.text));
        return true;
    }
    if (event.key == ON_ESCAPE)
        filter_variants(explorer, "");
    return event.key == ON_ENTER && *explorer->input.problem.text;
}

void ranking_search(Explorer *explorer) {
    static const Panel prompt = {search_key, "Enter keep  !regex invert  Esc all",
                                 .prompt = "Variants: "};
    const NameFilter *filter = state_of(explorer)->filter;
    panel_open(explorer, &prompt);
    line_edit_start(&explorer->input.edit, filter ? name_filter_pattern(filter) : "");
}

const Screen ranking_screen = {
    "Enter show it  / filter  b baseline  o open pair  Esc table  Tab tree  e export  ? help",
    draw,
    move,
    enter,
    sizeof(RankingScreen),
    release,
    drop_cache,
    .click = click};
