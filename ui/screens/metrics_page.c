#include "ui/screens/metrics_page.h"

#include "core/base/text.h"
#include "core/kernels/overview.h"
#include "core/kernels/totals.h"
#include "core/model/quantity.h"
#include "core/session/metric_list.h"
#include "core/view/gpu_time.h"
#include "ui/frame.h"
#include "ui/panels/panel.h"

#include <string.h>

enum { VALUE_WIDTH = 15, CHANGE_WIDTH = 14, WIDEST_LINE = 150, LEAST_LINE = 90 };

typedef struct {
    const char *name; // NULL if it is `label`
    Label label, cells[SIDE_COUNT], change;
    Style style, change_style;
    bool is_overview;
} Line;

typedef VEC(Line) Lines;

static Line header(const char *title, bool is_one_sided, bool is_overview) {
    return (Line){title,
                  .cells = {{"REF"}, is_one_sided ? (Label){"Value"} : (Label){"CMP"}},
                  .change = {"Change"},
                  .style = INK_ACCENT,
                  .change_style = INK_ACCENT,
                  .is_overview = is_overview};
}

static Ink change_ink(const MetricInfo *info, const double values[SIDE_COUNT], bool has_moved) {
    return !has_moved                                                           ? INK_DIM
           : (values[CMP] > values[REF]) == (info->direction == LESS_IS_BETTER) ? INK_SLOW
                                                                                : INK_FAST;
}

static Line move_line(const Move *move) {
    double diff = move_diff(move);
    return (Line){move->info->name,
                  .cells = {quantity_format(move->info->unit, move->values[REF]),
                            quantity_format(move->info->unit, move->values[CMP])},
                  .change = format_change(diff), .style = INK_PLAIN,
                  .change_style = change_ink(move->info, move->values, fabs(diff) >= 0.01)};
}

// The ratio of two percentages is easily misread, so they get their difference.
static Label overview_change(const OverviewLine *line) {
    double ref = line->values[REF], cmp = line->values[CMP];
    if (!islessgreater(ref, cmp))
        return (Label){""};
    double points = rint(cmp * 100) - rint(ref * 100); // of the figures as they are shown
    if (line->info.unit == UNIT_FRACTION)
        return points == 0 ? (Label){""}
                           : label_printf("%+.0f point%s", points, plural((size_t)fabs(points)));
    return ref == 0 ? (Label){"from 0"} : cmp == 0 ? (Label){"to 0"} : format_change(cmp / ref - 1);
}

static void add_time(Lines *lines, const Moves *moves, const Row *row) {
    double launches[SIDE_COUNT];
    bool has_other_launches = row_launches_differ(row, launches);
    for (const Move *move = moves->items; move < vec_end(moves); move++) {
        bool is_total = text_equal(move->info->name, TOTAL_METRIC);
        if (!move->info->preference && !(is_total && has_other_launches))
            continue;
        Line line = move_line(move);
        line.name = is_total ? "Time of all launches" : "Time per launch";
        line.is_overview = true;
        vec_push(lines, line);
    }
}

static void add_overview(Lines *lines, const Row *row, Buf *missing) {
    Overview overview = overview_of(row->states, missing);
    for (const OverviewLine *from = overview.items; from < vec_end(&overview); from++)
        vec_push(lines,
                 (Line){.label = from->label,
                        .cells = {from->cells[REF], from->cells[CMP]},
                        .change = overview_change(from),
                        .style = INK_PLAIN,
                        .change_style = change_ink(&from->info, from->values, from->has_moved),
                        .is_overview = true});
    vec_release(&overview);
}

// Wraps the list between its items, so that each line fits in a Label.
static void add_missing(Lines *lines, Buf *missing) {
    for (char *rest = missing->data; rest;) {
        const char *item = text_trim(strsep(&rest, ","));
        bool is_first = item == missing->data;
        if (is_first || strlen(vec_last(lines)->label.text) + strlen(item) + 2 >= sizeof(Label))
            vec_push(lines, (Line){.label = is_first ? (Label){"Not collected:"} : (Label){" "},
                                   .style = INK_DIM});
        Label *label = &vec_last(lines)->label;
        *label = label_printf("%s %s%s", label->text, item, rest ? "," : "");
    }
}

bool metrics_page_has_overview(const Row *row) {
    Overview overview = row_is_kernel(row) ? overview_of(row->states, NULL) : (Overview){0};
    bool has_lines = overview.count;
    vec_release(&overview);
    return has_lines;
}

// Whether the name has every word of the search, in any letter case.
static bool is_found(const char *name, const char *search) {
    char *words = mem_string(search);
    bool has_all = true;
    for (char *rest = words; rest && has_all;)
        has_all = strcasestr(name, strsep(&rest, " "));
    free(words);
    return has_all;
}

static void add_moves(Lines *lines, const Moves *moves, const char *search) {
    for (size_t i = 0; i < moves->count; i++)
        if (is_found(moves->items[i].info->name, search))
            vec_push(lines, move_line(&moves->items[i]));
}

static void put_cell(Area *line, int width, Style style, const char *text) {
    Area cell = area_cut_right(line, width);
    put_right(&cell, style, text);
}

// The names of ncu's counters are long, so the parts that many of them share are cut first.
static void put_metric_name(Area area, Style style, const char *name) {
    static const char *const shortened[][2] = {
        {"pct_of_peak_sustained_", "%"},
        {"sass_thread_inst_executed_op_", "…"},
        {"average_warps_issue_stalled_", "stalled_"},
        {"_per_issue_active", "…"},
        {".per_cycle_elapsed", "/cycle"},
        {".per_second", "/s"},
        {"_pred_on", "…"},
    };
    char *shown = mem_string(name);
    for (size_t i = 0; i < COUNT_OF(shortened) && text_width(shown) > area.width; i++) {
        char *whole = shown, *part = strstr(name, "__") ? strstr(whole, shortened[i][0]) : NULL;
        if (!part)
            continue;
        shown = string_printf("%.*s%s%s", (int)(part - whole), whole, shortened[i][1],
                              part + strlen(shortened[i][0]));
        free(whole);
    }
    put_name(area, style, shown);
    free(shown);
}

static const char *line_name(const Line *line) {
    return line->name ? line->name : line->label.text;
}

// The figures stand no further from the names than the longest name in sight needs.
static int width_for(const Lines *lines, int first, int count) {
    int width = LEAST_LINE;
    for (int i = first; i < first + count && i < (int)lines->count; i++)
        width = max_int(width, text_width(line_name(&lines->items[i])) + SIDE_COUNT * VALUE_WIDTH +
                                   CHANGE_WIDTH);
    return min_int(width, WIDEST_LINE);
}

static void draw_line(const Line *line, bool is_one_sided, Area area) {
    if (*line->cells[CMP].text && !is_one_sided)
        put_cell(&area, CHANGE_WIDTH, line->change_style, line->change.text);
    for (int side = CMP; *line->cells[CMP].text && side >= (is_one_sided ? CMP : REF); side--)
        put_cell(&area, VALUE_WIDTH, line->style, line->cells[side].text);
    put_metric_name(area, line->style, line_name(line));
}

// The first line is the header of every screenful.
static void draw_lines(MetricsPage *page, const Lines *lines, bool is_one_sided, Area area) {
    Area top = area_cut_top(&area, 1);
    int count = (int)lines->count - 1;
    Area more = area_cut_bottom(&area, count > area.height);
    int height = max_int(1, area.height), screenfuls = (count + height - 1) / height;
    page->screenful = clamp_int(page->screenful, 0, screenfuls - 1);
    int first = 1 + page->screenful * height;
    Line heading = lines->items[0];
    if (first <= count && heading.is_overview && !lines->items[first].is_overview)
        heading = header("Counter", is_one_sided, false);
    int width = width_for(lines, first, height);
    area = area_cut_left(&area, width);
    draw_line(&heading, is_one_sided, area_cut_left(&top, width));
    for (int i = first; i <= count && area.height; i++)
        draw_line(&lines->items[i], is_one_sided, area_cut_top(&area, 1));
    put_format(&more, INK_DIM, "lines %d to %d of %d", first, min_int(first + height - 1, count),
               count);
    if (!count)
        put_paragraph(&area, INK_DIM, page->search.length ? "No metric has that in its name." : "");
}

// What changed, and what bounds the kernel if that has not.
static void draw_sentence(const Row *row, bool is_one_sided, Area *area) {
    enum { MOST_LINES = 3 };
    Buf text = {0};
    double launches[SIDE_COUNT];
    if (row_launches_differ(row, launches))
        buf_printf(&text, "%.0f → %.0f launches; ", launches[REF], launches[CMP]);
    size_t start = text.length;
    row_describe_kernel_change(row, true, &text);
    if (start && text.length == start)
        buf_truncate(&text, start - 2);
    if (!text.length && !is_one_sided && row->states[REF] && row->states[CMP])
        buf_add(&text, "no counter in the overview changed much");
    const char *bound = overview_bound(row->states[row->states[CMP] ? CMP : REF]);
    if (bound && !overview_has_new_bound(row->states)) {
        buf_separate(&text, "; ");
        buf_printf(&text, "bound by %s", bound);
    }
    int height = text.length ? paragraph_height(buf_text(&text), area->width) : 0;
    Area lines = area_cut_top(area, min_int(height, min_int(MOST_LINES, area->height / 4)));
    put_paragraph(&lines, BOLD, buf_text(&text));
    buf_release(&text);
}

void metrics_page_draw(MetricsPage *page, const Inspection *inspection, Area area) {
    const Row *row = &inspection->row;
    bool is_one_sided = inspection_is_one_sided(inspection);
    Moves moves = moves_of(row);
    Lines lines = {0};
    Buf missing = {0}, title = {0};
    if (!page->search.length && metrics_page_has_overview(row)) {
        draw_sentence(row, is_one_sided, &area);
        vec_push(&lines, header("Overview", is_one_sided, true));
        add_time(&lines, &moves, row);
        add_overview(&lines, row, &missing);
        add_missing(&lines, &missing);
        vec_push(&lines, header("Counter", is_one_sided, false));
    } else {
        buf_printf(&title, page->search.length ? "Metric /%s" : "Metric", buf_text(&page->search));
        vec_push(&lines, header(buf_text(&title), is_one_sided, false));
    }
    add_moves(&lines, &moves, buf_text(&page->search));
    draw_lines(page, &lines, is_one_sided, area);
    buf_release(&missing);
    buf_release(&title);
    vec_release(&lines);
    vec_release(&moves);
}

typedef struct {
    LineEdit edit;
    MetricsPage *page;
} SearchPrompt;

static bool search_key(Explorer *explorer, Event event) {
    SearchPrompt *prompt = explorer->panel_state;
    bool is_edit = line_edit_key(&prompt->edit, event.key);
    if (is_edit || event.key == ON_ESCAPE) {
        buf_truncate(&prompt->page->search, 0);
        text_sanitize(&prompt->page->search, is_edit ? buf_text(&prompt->edit.text) : "");
        prompt->page->screenful = 0;
    }
    return is_edit;
}

static void search_draw_prompt(const Explorer *explorer, Area line) {
    const SearchPrompt *prompt = explorer->panel_state;
    put_prompt(line, "metric /", &prompt->edit, "", "Enter keep  Esc clear");
}

static void search_release(void *state) {
    buf_release(&((SearchPrompt *)state)->edit.text);
}

void metrics_page_search(Explorer *explorer, MetricsPage *page) {
    static const Panel panel = {search_key, sizeof(SearchPrompt), search_release,
                                .draw_prompt = search_draw_prompt};
    SearchPrompt *prompt = panel_open(explorer, &panel);
    prompt->page = page;
    line_edit_start(&prompt->edit, buf_text(&page->search));
}
