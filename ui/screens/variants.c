// Among three or more variants: the cursor that chooses one, the keys b, o and i, which act on
// one, and the sample view, which stacks all their histograms on one axis.
#include "core/base/text.h"
#include "core/chart/stack_chart.h"
#include "core/words/variant_text.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"

// Only the ranking has all the variants to choose from.
size_t variant_cursor(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    bool is_in_ranking = explorer->screen == &ranking_screen && !explorer->shows_samples;
    if (is_in_ranking ? explorer->variant < selection->comparison->variants.count
                      : selection_slot_of(selection, explorer->variant) != SIZE_MAX)
        return explorer->variant;
    return selection->shown[selection->shown[0] == comparison_variant(selection->comparison, REF)];
}

size_t variant_cursor_slot(const Explorer *explorer) {
    return selection_slot_of(&explorer->selection, variant_cursor(explorer));
}

bool variant_cursor_step(Explorer *explorer, int step) {
    int to = (int)variant_cursor_slot(explorer) + step;
    bool exists = to >= 0 && to < (int)explorer->selection.shown_count;
    if (exists)
        explorer->variant = explorer->selection.shown[to];
    return exists;
}

bool variant_cursor_row(const Explorer *explorer, const Row *row, Row *pair) {
    const Entry *entry = standing_entry(row->standing, variant_cursor(explorer));
    if (!entry)
        return false;
    *pair = *entry->pair;
    if (entry_side(entry) == REF)
        pair->states[CMP] = NULL;
    return pair->states[entry_side(entry)];
}

static size_t variant_named(const Explorer *explorer, const char *title) {
    size_t variant = explorer->comparison->variants.count - 1;
    while (variant && !text_equal(variant_title(&explorer->selection, variant), title))
        variant--;
    return variant;
}

static void set_baseline(Explorer *explorer, const char *title) {
    View *view = explorer->view;
    size_t variant = variant_named(explorer, title);
    explorer->variant = variant;
    view->criteria.baseline = variant ? arena_string(&view->texts, title) : NULL;
    explorer_rejudge(explorer);
    explorer_message(explorer, "The baseline is %s.", title);
}

static void open_pair(Explorer *explorer, const char *title) {
    size_t variant = variant_named(explorer, title);
    if (variant == comparison_variant(explorer->comparison, REF)) {
        explorer_message(explorer, "%s is the baseline. Choose another variant to open.", title);
        return;
    }
    View *view = view_copy_for_pair(explorer->view, explorer->comparison, variant);
    view->grouping = (Grouping){0};
    Error error;
    Comparison *pair = comparison_open_pair(explorer->comparison, variant, &view->criteria, &error);
    explorer_open_child(explorer, pair, view, &error);
}

static void pick_variant(Explorer *explorer, const char *question, TextAction *action) {
    const Selection *selection = &explorer->selection;
    const Ranking *ranking = &selection->ranking;
    bool is_by_rank = selection_hides_variants(selection) && ranking->order;
    Picker picker = {question, .choose = action};
    for (size_t i = 0; i < selection->comparison->variants.count; i++)
        vec_push(&picker.choices,
                 mem_string(variant_title(selection, is_by_rank ? ranking->order[i]->variant : i)));
    open_picker(explorer, picker, variant_title(selection, variant_cursor(explorer)));
}

// The charts have no cursor among the variants, so there the key asks for one.
static void act_on_variant(Explorer *explorer, const char *question, TextAction *action) {
    if (explorer->shows_samples || explorer->screen == &table_screen ||
        explorer->screen == &ranking_screen)
        action(explorer, variant_title(&explorer->selection, variant_cursor(explorer)));
    else
        pick_variant(explorer, question, action);
}

void variants_show(Explorer *explorer, size_t variant) {
    explorer->variant = variant;
    if (selection_slot_of(&explorer->selection, variant) != SIZE_MAX)
        return;
    view_pin_variant(explorer->view, variant);
    explorer_reselect(explorer);
}

static void show_named(Explorer *explorer, const char *title) {
    variants_show(explorer, variant_named(explorer, title));
}

void variants_bring_in(Explorer *explorer) {
    if (selection_hides_variants(&explorer->selection))
        pick_variant(explorer, "Add a variant", show_named);
    else
        explorer_message(explorer, "This key is for more than %d variants.", MOST_SHOWN);
}

void variants_choose_baseline(Explorer *explorer) {
    act_on_variant(explorer, "The baseline", set_baseline);
}

void variants_open_pair(Explorer *explorer) {
    act_on_variant(explorer, "Open against the baseline", open_pair);
}

// The screen's state is the chart of the row that it last showed.
static const StackChart *current_chart(Explorer *explorer) {
    StackChart *chart = screen_state(explorer, &variant_samples);
    HistogramStyle style = samples_style(explorer);
    const Row *row = explorer_row(explorer);
    if (chart->row != row || chart->style.scale != style.scale) {
        stack_chart_release(chart);
        stack_chart_init(chart, &explorer->selection, row, style.scale);
    }
    if (chart->scale != SCALE_TIME && !stack_chart_has_samples(chart))
        stack_chart_init(chart, &explorer->selection, row, SCALE_TIME);
    chart->style = style;
    chart->cursor = variant_cursor_slot(explorer);
    return chart;
}

static void drop_chart(void *chart) {
    stack_chart_release(chart);
}

static void draw_legend(const StackChart *chart, Area line) {
    const char *what = chart->scale == SCALE_CYCLES ? "cycles" : "samples";
    put_text(&line, INK_DIM,
             stack_chart_has_samples(chart) ? what : "no samples, so each variant's interval");
    put_histogram_style(&line, chart->style);
    put_text(&line, INK_DIM, MARK_BEST " best  " MARK_TIE " tied with it");
}

static void draw(Explorer *explorer, Area area) {
    const StackChart *chart = current_chart(explorer);
    area = area_inset(area);
    put_row_title(explorer, area_cut_top(&area, 1));

    Buf text = {0};
    buf_printf(&text, "%s: ", variant_title(&explorer->selection, variant_cursor(explorer)));
    standing_describe(&explorer->selection, chart->row->standing, variant_cursor(explorer), &text);
    Area line = area_cut_top(&area, area.height > 4);
    put_text(&line, INK_PLAIN, buf_text(&text));
    buf_release(&text);

    draw_legend(chart, area_cut_top(&area, area.height > 2 + (int)explorer->selection.shown_count));
    CellCanvas cells = cell_canvas(area);
    stack_chart_draw(chart, &cells.canvas, 0, true);
}

static void move(Explorer *explorer, Motion motion) {
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        variant_cursor_step(explorer, motion == MOVE_LEFT ? -1 : 1);
    else
        move_row_cursor(explorer, motion);
}

static bool picture(Explorer *explorer, FigureSink *sink, const char *path) {
    sink(explorer, stack_chart_figure(current_chart(explorer)), "the histograms", path);
    return true;
}

const Screen variant_samples = {"Esc back  h/l variant  z/Z zoom on it  o open pair  j/k row  b/B "
                                "bins  L log  u time/cycles  ? help",
                                draw,
                                move,
                                .state_size = sizeof(StackChart),
                                .drop_cache = drop_chart,
                                .picture = picture};
