// Puts the parts of the screen together.
#include "core/base/text.h"
#include "core/judge/inputs.h"
#include "core/view/warnings.h"
#include "ui/cell_canvas.h"
#include "ui/layout.h"
#include "ui/screens/screen.h"

#include <string.h>

const Screen *screen_of(const Explorer *explorer) {
    static const Screen *const screens[] = {&table_screen, &pivot_screen, &heat_map_screen,
                                            &scaling_screen, &roofline_screen};
    return screens[explorer->screen];
}

static void draw_body(Explorer *explorer, const Layout *layout) {
    if (explorer->shows_samples && explorer_row(explorer)) {
        samples_draw(explorer, layout->body);
        return;
    }
    findings_draw(explorer, layout->findings);
    tree_draw(explorer, layout->tree);
    area_fill(layout->divider, U'│', INK_DIM);
    screen_of(explorer)->draw(explorer, layout->table);
    if (layout->preview.height && explorer_row(explorer)) {
        area_put(layout->divider, 0, layout->table.height, U'├', INK_DIM);
        preview_draw(explorer, layout->preview);
    }
}

void screen_draw(Explorer *explorer, Area screen) {
    const Panel *panel = explorer->panel;
    if (panel && panel->covers_screen) {
        prompt_draw(explorer, area_cut_bottom(&screen, screen.height > 2));
        panel->draw(explorer, screen);
        return;
    }
    Buf filters = {0};
    filters_describe(explorer, &filters);
    Wants wants = {
        .filter_lines = paragraph_height(buf_text(&filters), screen.width - 2),
        .panel_lines = panel && panel->height ? panel->height(explorer) : 0,
        .tree_width = tree_natural_width(explorer),
        .finding_lines =
            explorer->screen == SCREEN_TABLE ? findings_natural_height(explorer, screen.width) : 0,
        .tree_has_focus = explorer->pane == PANE_TREE,
        .findings_have_focus = explorer->pane == PANE_FINDINGS,
        .has_preview = explorer->screen == SCREEN_TABLE,
        .figures_width = display_essential_width(selection_display(&explorer->selection)),
    };
    Layout layout = layout_screen(screen, wants);
    draw_body(explorer, &layout); // first, since it may set a worker going
    title_draw(explorer, layout.title);
    totals_draw(explorer, layout.totals);
    if (panel && panel->draw)
        panel->draw(explorer, layout.panel);
    filters_draw(explorer, layout.filters, buf_text(&filters));
    prompt_draw(explorer, layout.prompt);
    buf_release(&filters);
}

// The top two lines: what is compared, how far loading has got, and the totals.

enum { GAUGE_WIDTH = 12 };

static void put_progress(Area *line, const Explorer *explorer) {
    const Comparison *comparison = explorer->reloading ? explorer->reloading : explorer->comparison;
    bool is_reading = comparison->unread_count;
    size_t all = is_reading ? comparison->file_count : comparison->files.count;
    size_t done = all - (is_reading ? comparison->unread_count : comparison->building_count);
    put_right(line, INK_PLAIN, label_printf(" %zu/%zu", done, all).text);
    Area gauge = area_cut_right(line, GAUGE_WIDTH);
    area_fill(gauge, U'─', INK_DIM);
    put_gauge(gauge, (double)done / (double)all, INK_ACCENT | BOLD);
    put_right(line, INK_ACCENT,
              explorer->reloading ? "  reloading "
              : is_reading        ? "  loading "
                                  : "  judging ");
}

static void put_warning_count(Area *line, const Warnings *warnings) {
    size_t count = warnings->messages.count;
    if (warnings->unreadable)
        put_right(line, INK_SLOW | BOLD,
                  label_printf("  ! %zu unreadable (w)", warnings->unreadable).text);
    else if (count)
        put_right(line, INK_WARN, label_printf("  ! %zu warning%s (w)", count, plural(count)).text);
}

// The end of a path says more than its start; a title starts with the commit.
static void put_side(Area *line, const Buf *name, bool is_path, int room, Style style) {
    const char *shown = buf_text(name);
    int width = text_width(shown);
    Area cells = area_cut_left(line, min_int(width, room));
    if (is_path && width > room)
        put_text(&cells, style, "…");
    while (is_path && *shown && width > cells.width)
        width -= char_width(utf8_next(&shown));
    put_text(&cells, style, shown);
}

static void put_sides(Area line, const Comparison *comparison) {
    Buf names[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        comparison_name_side(comparison, side, &names[side]);
    int room = line.width - 3;
    if (!comparison_is_browsing(comparison)) {
        put_side(&line, &names[REF], !comparison->titles[REF],
                 max_int(room / 2, room - text_width(buf_text(&names[CMP]))), INK_REF | BOLD);
        put_text(&line, INK_DIM, " → ");
    }
    put_side(&line, &names[CMP], !comparison->titles[CMP], line.width, INK_CMP | BOLD);
    for (Side side = 0; side < SIDE_COUNT; side++)
        buf_release(&names[side]);
}

void title_draw(const Explorer *explorer, Area line) {
    area_cut_right(&line, 1);
    if (explorer_is_busy(explorer))
        put_progress(&line, explorer);
    else if (explorer->inspector.is_busy)
        put_right(&line, INK_ACCENT, "  reading samples…");
    put_right(&line, INK_SLOW | BOLD, explorer->is_outdated ? "  ! not reloaded" : "");
    put_warning_count(&line, &explorer->warnings);
    put_text(&line, REVERSE | BOLD, " nvtui ");
    put_text(&line, INK_PLAIN, " ");
    put_sides(line, explorer->comparison);
}

static Label count_label(const Totals *totals, Status status, const char *gap) {
    size_t count = totals->counts[status];
    if (!count && status > STATUS_AMBG)
        return (Label){""};
    const char *arrow = status == STATUS_SLOW ? "▲ " : status == STATUS_FAST ? "▼ " : "";
    return label_printf("%s%s%zu %s", gap, arrow, count, status_key(status));
}

static int counts_width(const Totals *totals, const char *gap) {
    int width = 0;
    for (Status status = 0; status < STATUS_COUNT; status++)
        width += text_width(count_label(totals, status, gap).text);
    return width;
}

void totals_draw(const Explorer *explorer, Area line) {
    const Totals *totals = &explorer->selection.totals;
    size_t rows = totals_rows(totals);
    Label change = selection_change(&explorer->selection, totals_geomean(totals) - 1);
    area_cut_right(&line, 1);
    put_format(&line, BOLD, " %zu row%s", rows, plural(rows));
    if (comparison_is_busy(explorer->comparison))
        put_text(&line, INK_ACCENT, " (partial)");
    if (comparison_is_browsing(explorer->comparison)) {
        for (Status status = STATUS_UNKNOWN; status < STATUS_COUNT; status++)
            put_text(&line, status_ink(status), count_label(totals, status, "  ").text);
        return;
    }
    Label geomean = label_printf("  geomean %s", change.text);
    bool is_roomy = counts_width(totals, "  ") + text_width(geomean.text) <= line.width;
    const char *gap = is_roomy ? "  " : " ";
    // On a narrow screen the geometric mean stays, and the rarest counts give way.
    Area counts = area_cut_left(
        &line, min_int(counts_width(totals, gap),
                       max_int(line.width / 2, line.width - text_width(geomean.text) + 1)));
    for (Status status = 0; status < STATUS_COUNT; status++) {
        Style style = totals->counts[status] ? status_ink(status) : INK_DIM;
        put_text(&counts, status_is_change(status) && totals->counts[status] ? style | BOLD : style,
                 count_label(totals, status, gap).text);
    }
    put_format(&line, INK_PLAIN, "%sgeomean ", gap);
    put_text(&line, BOLD, change.text);
}

// The bottom lines: the filters in force, then a prompt, a message or the keys at hand.

static void describe_axis_filters(const View *view, int scope, Buf *out) {
    for (size_t i = 0; i < view->axis_filters.count; i++)
        if (view->axis_filters.items[i].scope == scope)
            buf_printf(out, "%s · ", view->axis_filters.items[i].spec);
}

static void describe_criteria(const Criteria *criteria, Buf *out) {
    if (criteria->matching.devices[REF].count || criteria->matching.devices[CMP].count) {
        buf_add(out, "devices ");
        device_list_describe(&criteria->matching.devices[REF], out);
        buf_add(out, " → ");
        device_list_describe(&criteria->matching.devices[CMP], out);
        buf_add(out, " · ");
    }
    buf_printf(out, "%s:%s", criteria->rule->name, preset_name(criteria->thresholds.preset));
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (threshold_is_changed(&criteria->thresholds, limit))
            buf_printf(out, " %s=%s", limit_info(limit)->key,
                       threshold_in_percent(&criteria->thresholds, limit).text);
}

void filters_describe(const Explorer *explorer, Buf *out) {
    const View *view = explorer->view;
    if (explorer->marks.count)
        buf_printf(out, "%zu marked · ", explorer->marks.count);
    if (view->marked.count)
        buf_add(out, "chosen rows · ");
    if (view->name_filter)
        buf_printf(out, "/%s · ", view_pattern(view));
    describe_axis_filters(view, EVERY_BENCHMARK, out);
    for (size_t i = 0; i < view->benchmarks.count; i++) {
        buf_printf(out, "benchmark %s · ", view->benchmarks.items[i]);
        describe_axis_filters(view, (int)i, out);
    }
    if (view->statuses != DEFAULT_STATUSES) {
        buf_add(out, "status ");
        status_set_describe(view->statuses, out);
        buf_add(out, " · ");
    }
    if (view->least_diff > 0)
        buf_printf(out, "|%%Diff| >= %g%% · ", view->least_diff);
    if (view->criteria.metric)
        buf_printf(out, "metric %s · ", selection_metric_name(&explorer->selection));
    if (comparison_is_browsing(explorer->comparison))
        buf_add(out, "one result");
    else
        describe_criteria(&view->criteria, out);
    buf_add(out, explorer->is_watching ? " · watching" : "");
}

void filters_draw(const Explorer *explorer, Area area, const char *filters) {
    const Selection *selection = &explorer->selection;
    const View *view = explorer->view;
    bool hides = selection->rows_after[STAGE_AXES] < selection->rows_after[STAGE_INPUT] ||
                 view->name_filter || view->least_diff > 0 || view->statuses != DEFAULT_STATUSES;
    area = area_inset(area);
    put_paragraph(&area, hides ? INK_ACCENT | BOLD : INK_DIM, filters);
}

// Draws the pairs that fit, but always the last, which is the way out.
static void put_hints(Area line, const char *hints) {
    const char *last = hints;
    for (const char *gap = strstr(hints, "  "); gap; gap = strstr(gap + 2, "  "))
        last = gap + 2;
    for (const char *pair = hints; *pair;) {
        const char *gap = strstr(pair, "  "), *meaning = strchr(pair, ' ');
        const char *end = gap ? gap + 2 : pair + strlen(pair);
        if (!gap || text_width(pair) - text_width(end) + text_width(last) <= line.width) {
            put_format(&line, BOLD, "%.*s", (int)(meaning - pair), pair);
            put_format(&line, INK_DIM, "%.*s", (int)(end - meaning), meaning);
        }
        pair = end;
    }
}

static const char *screen_hints(const Explorer *explorer) {
    if (explorer->panel)
        return explorer->panel->hints;
    if (explorer->shows_samples && explorer->page >= PAGE_NOTES)
        return "Esc back  Tab page  j/k row  n/N next change  Y rerun command  e export  ? help";
    if (explorer->shows_samples)
        return "Esc back  Tab page  n/N next change  u time/cycles  z/Z zoom  b/B bins  L log  "
               "j/k row  h/l pan  Y rerun command  ? help";
    if (explorer->pane == PANE_TREE)
        return "j/k choose  h/l fold  Enter its rows  / regex  e export  q quit  ? help";
    if (explorer->pane == PANE_FINDINGS)
        return "Enter make it the filter  H its heat map  C its curves  Esc table  e export  q "
               "quit  ? help";
    if (explorer->screen == SCREEN_TABLE && explorer->detours.count)
        return "Esc back  Enter samples  H heat map  C curves  Space mark  e export  q quit  ? "
               "help";
    if (explorer->screen == SCREEN_TABLE && comparison_is_browsing(explorer->comparison))
        return "Enter samples  V versus  m metric  C curves  / regex  a axes  q quit  e export  "
               "Tab tree  s sort  ? help";
    return screen_of(explorer)->hints;
}

// The problem with the text, or else the hints, get the room that the text leaves.
static void draw_typing(const Explorer *explorer, Area line) {
    const PanelState *state = &explorer->in_panel;
    put_text(&line, INK_ACCENT | BOLD, explorer->panel->prompt);
    int typed = text_width(buf_text(&state->edit.text)) + 3;
    int most = *state->problem.text ? line.width / 2 : line.width;
    line_edit_draw(&state->edit, area_cut_left(&line, min_int(max_int(typed, 12), most)));
    if (*state->problem.text)
        put_text(&line, INK_SLOW, state->problem.text);
    else if (line.width >= 16)
        put_hints(line, explorer->panel->hints);
}

void prompt_draw(const Explorer *explorer, Area line) {
    area_cut_left(&line, 1);
    if (explorer->panel && explorer->panel->prompt)
        draw_typing(explorer, line);
    else if (explorer->message.length)
        put_name(line, explorer->message_is_error ? INK_SLOW | BOLD : BOLD,
                 buf_text(&explorer->message));
    else
        put_hints(line, screen_hints(explorer));
}

// In the place of the rows, when there are none: why not, and what to press.

void empty_draw(const Explorer *explorer, Area area) {
    area = area_part(area, 2, area.height > 6, area.width - 4, area.height);
    if (comparison_is_busy(explorer->comparison)) {
        put_paragraph(&area, INK_DIM, "No rows yet; still loading.");
        return;
    }
    Error problem;
    if (explorer->is_watching && !explorer->comparison->groups.count &&
        !inputs_check(explorer->comparison, &problem)) {
        put_paragraph(&area, BOLD, "Waiting for results.");
        put_paragraph(&area, INK_PLAIN, problem.text);
        return;
    }
    Buf sentence = {0};
    Strings misses = {0};
    explain_empty_selection(&explorer->selection, &sentence);
    warn_of_unmatched_filters(&explorer->selection, &misses);
    put_paragraph(&area, BOLD, buf_text(&sentence));
    for (size_t i = 0; i < misses.count; i++)
        put_paragraph(&area, INK_PLAIN, misses.items[i]);
    area_cut_top(&area, 1);
    if (!explorer->panel)
        put_paragraph(&area, INK_DIM,
                      explorer->selection.rows_after[STAGE_INPUT] ? "Press c to clear the filters."
                      : explorer->view->criteria.matching.versus.spec
                          ? "Press V to choose other values."
                          : "Press d to choose other devices.");
    strings_release(&misses);
    buf_release(&sentence);
}
