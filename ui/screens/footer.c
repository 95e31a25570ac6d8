// The bottom lines: the filters in force, then a prompt, a message or the keys at hand.
#include "core/base/text.h"
#include "ui/screens/parts.h"
#include "ui/screens/screen.h"

#include <string.h>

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
    bool hides = selection->survivors[STAGE_AXES] < selection->survivors[STAGE_INPUT] ||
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
