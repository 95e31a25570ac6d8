// The series screen: the current row's value in every run of a history. Its cursor moves along the
// runs, and Enter compares the runs from the cursor on with those before it.
#include "core/base/text.h"
#include "core/chart/series_chart.h"
#include "core/judge/failure.h"
#include "core/session/history.h"
#include "core/words/command.h"
#include "ui/screens/screen.h"

enum { NOTE_LINES = 3, TALLEST_CHART = 40, PREVIEW_TEXT = 26 };

typedef struct {
    size_t run;
    size_t preferred_run; // 0 for none, since no change point is at the first run
} SeriesScreen;

static SeriesScreen *state_of(Explorer *explorer) {
    return screen_state(explorer, &series_screen);
}

// A reload can shorten the history.
static size_t cursor_of(Explorer *explorer, const Row *row) {
    size_t run = state_of(explorer)->run;
    return run < row->timeline->run_count ? run : row->timeline->run_count - 1;
}

static bool has_row(const HistoryEvent *event, const Row *row) {
    for (size_t i = 0; event->largest->group == row->group && i < event->row_count; i++)
        if (event->rows[i] == row)
            return true;
    return false;
}

// The row's event at a run, or with NO_CURSOR its most important one; NULL if it has none.
static const HistoryEvent *event_at(const Explorer *explorer, const Row *row, size_t run) {
    const HistoryEvents *events = &explorer->selection.events;
    for (const HistoryEvent *event = events->list.items; event < vec_end(&events->list); event++) {
        size_t last = event->kind == EVENT_CREEP ? event->other_run : event->run;
        if ((run == NO_CURSOR || (run >= event->run && run <= last)) && has_row(event, row))
            return event;
    }
    return NULL;
}

void series_prefer_run(Explorer *explorer, size_t run) {
    state_of(explorer)->preferred_run = run;
}

void series_open(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    SeriesScreen *state = state_of(explorer);
    if (!row)
        return;
    const HistoryEvent *event = explorer->history.count && state->preferred_run
                                    ? event_at(explorer, row, state->preferred_run)
                                    : NULL;
    event = event ? event : event_at(explorer, row, NO_CURSOR);
    state->run = event ? event->run : row->timeline->run_count - 1;
    explorer_track_row(explorer);
    screen_show(explorer, &series_screen);
}

bool series_offered_command(Explorer *explorer, Buf *out) {
    const Row *row = explorer->screen == &series_screen ? explorer_row(explorer) : NULL;
    const HistoryEvent *event = row ? event_at(explorer, row, cursor_of(explorer, row)) : NULL;
    return event && event_bisect_command(&explorer->selection, event, out);
}

static Label value_of(const Row *row, double logarithm) {
    return quantity_format(row_metric(row)->unit, exp(logarithm));
}

static void draw_readout(const Explorer *explorer, const Row *row, size_t run, Area line) {
    const TimeSeries *series = &row->timeline->series;
    Buf name = {0};
    history_name_run(explorer->comparison->inputs, run, &name);
    put_name(area_cut_left(&line, min_int(text_width(buf_text(&name)), line.width / 2)), BOLD,
             buf_text(&name));
    buf_release(&name);
    Label date = history_run_date(explorer->comparison, run);
    put_format(&line, INK_DIM, "%s%.10s", *date.text ? "  " : "", date.text);
    if (!isnan(series_value(series, run)))
        put_format(&line, INK_CMP | BOLD, "  %s", value_of(row, series_value(series, run)).text);
    else if (explorer->comparison->inputs->sources.items[run].is_whole)
        put_text(&line, INK_WARN, "  no value in this run");
    else
        put_text(&line, INK_WARN, explorer_is_busy(explorer) ? "  reading…" : "  unreadable (w)");
    if (!series->level_count)
        return;
    const SeriesLevel *level = &series->levels[series_level_at(series, run)];
    put_format(&line, INK_REF, "  level %s, noise %.1f%%", value_of(row, level->mean).text,
               level->deviation * 100);
}

// What this row itself did at the run; an event gives the mean of its rows.
static void describe_run(const Row *row, size_t run, Buf *out) {
    const Timeline *timeline = row->timeline;
    const TimeSeries *series = &timeline->series;
    size_t level = series->level_count ? series_level_at(series, run) : 0;
    if (level && series->levels[level].start == run)
        buf_printf(
            out, "%s from the previous level",
            format_change(expm1(series->levels[level].mean - series->levels[level - 1].mean)).text);
    else if (run + 1 == timeline->run_count && !isnan(row->verdict.diff))
        buf_printf(
            out, "%s, %s against run%s %s", row_status_word(row),
            format_change(row->verdict.diff).text,
            plural(timeline->baseline_end - timeline->baseline_start),
            run_range_describe((RunRange){timeline->baseline_start, timeline->baseline_end}).text);
    else if (series->level_count && !isnan(series_value(series, run)))
        buf_printf(
            out, "%s from its level",
            format_change(expm1(series_value(series, run) - series->levels[level].mean)).text);
}

static void draw_notes(Explorer *explorer, const Row *row, size_t run, Area area) {
    const HistoryEvent *event = event_at(explorer, row, run);
    const char *machine = timeline_machine_change(row->timeline, run);
    Buf text = {0};
    describe_run(row, run, &text);
    if (event && event->kind != EVENT_STEP && event->kind != EVENT_LATEST) {
        buf_separate(&text, ": ");
        event_describe_nature(event, &text);
    } else if (machine) {
        buf_separate(&text, "; ");
        buf_add(&text, machine);
    }
    put_paragraph(&area, event ? status_ink(event->status) | BOLD : INK_DIM, buf_text(&text));
    buf_truncate(&text, 0);
    buf_add(&text, "Y copies: ");
    if (series_offered_command(explorer, &text))
        put_paragraph(&area, INK_PLAIN, buf_text(&text));
    buf_release(&text);
}

static void draw(Explorer *explorer, Area area) {
    const Row *row = explorer_row(explorer);
    if (!row) {
        screen_draw_empty(explorer, area);
        return;
    }
    area = area_inset(area);
    size_t run = cursor_of(explorer, row);
    put_row_title(explorer, area_cut_top(&area, 1));
    draw_readout(explorer, row, run, area_cut_top(&area, 1));
    draw_notes(explorer, row, run, area_cut_top(&area, min_int(NOTE_LINES, area.height / 4)));
    CellCanvas cells = cell_canvas(area_cut_top(&area, TALLEST_CHART));
    series_draw(row, run, true, &cells.canvas, 0, cells.canvas.height);
}

void series_draw_preview(Explorer *explorer, Area area) {
    const Row *row = explorer_row(explorer);
    Buf text = {0};
    put_row_heading(explorer, &area);
    area = area_inset(area);
    Area notes = area_cut_right(&area, min_int(PREVIEW_TEXT, area.width / 3));
    area_cut_right(&area, 2);
    CellCanvas cells = cell_canvas(area);
    series_draw(row, NO_CURSOR, false, &cells.canvas, 0, area.height);
    if (row->timeline->run_count < explorer->comparison->inputs->sources.count)
        buf_printf(&text, "Latest entry, run %zu: ", row->timeline->run_count);
    else
        buf_add(&text, "Latest run: ");
    size_t length = text.length;
    describe_run(row, row->timeline->run_count - 1, &text);
    buf_add(&text, text.length > length ? "" : row_status_word(row));
    put_paragraph(&notes, status_ink(row->verdict.status), buf_text(&text));
    buf_release(&text);
}

// The next run, in the direction of `step`, that starts a level or has an event; else the last.
static size_t next_stop(const Explorer *explorer, const Row *row, size_t run, int step) {
    const TimeSeries *series = &row->timeline->series;
    while (step > 0 ? run + 1 < row->timeline->run_count : run > 0) {
        run = step > 0 ? run + 1 : run - 1;
        const Outlier *outlier = series_outlier_at(series, run);
        if ((series->level_count && series->levels[series_level_at(series, run)].start == run) ||
            timeline_machine_change(row->timeline, run) ||
            (outlier && event_at(explorer, row, run)))
            break;
    }
    return run;
}

static void move(Explorer *explorer, Motion motion) {
    const Row *row = explorer_row(explorer);
    if (!row)
        return;
    size_t run = cursor_of(explorer, row), last = row->timeline->run_count - 1;
    if (motion == MOVE_UP || motion == MOVE_DOWN)
        move_row_cursor(explorer, motion);
    else if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        run = motion == MOVE_LEFT ? run - (run > 0) : run + (run < last);
    else if (motion == MOVE_PAGE_UP || motion == MOVE_PAGE_DOWN)
        run = next_stop(explorer, row, run, motion == MOVE_PAGE_UP ? -1 : 1);
    else if (motion == MOVE_FIRST || motion == MOVE_LAST)
        run = motion == MOVE_FIRST ? 0 : last;
    state_of(explorer)->run = run;
}

// The runs before `first` against those from `last` on. Each side reaches as far as its level does,
// so that other change points stay out of it. A spike is a side by itself.
static void choose_ranges(const Timeline *timeline, size_t first, size_t last,
                          RunRange ranges[SIDE_COUNT]) {
    const TimeSeries *series = &timeline->series;
    ranges[REF] = (RunRange){0, first};
    ranges[CMP] = (RunRange){last, timeline->run_count};
    if (!series->level_count)
        return;
    size_t level = series_level_at(series, last);
    ranges[REF].first = series->levels[series_level_at(series, first - 1)].start;
    if (series_has_spike_at(series, last) && series->levels[level].start != last)
        ranges[CMP].end = last + 1;
    else if (last < series->count)
        ranges[CMP].end = series_level_end(series, level);
}

// Takes the view, and opens a child explorer on it. Returns whether it did.
static bool open_comparison(Explorer *explorer, View *view) {
    Error error;
    Comparison *comparison =
        comparison_open(explorer->comparison->paths, &view->criteria, explorer->comparison->jobs,
                        explorer->comparison, &error);
    return explorer_open_child(explorer, comparison, view, &error);
}

static void enter(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    size_t run = row ? cursor_of(explorer, row) : 0;
    if (explorer_is_busy(explorer)) {
        explorer_message(explorer, "Still loading.");
    } else if (run) {
        View *view = view_copy(explorer->view);
        choose_ranges(row->timeline, run, run, view->criteria.history.ranges);
        if (open_comparison(explorer, view))
            explorer->child->tracked = explorer->tracked;
    } else if (row) {
        explorer_message(explorer,
                         "There is no earlier run to compare with. l moves to the next run.");
    }
}

void series_compare_around(Explorer *explorer, const HistoryEvent *event) {
    if (!event->run) {
        explorer_message(explorer, "There is no earlier run to compare with.");
        return;
    }
    View *view = view_copy(explorer->view);
    choose_ranges(event->largest->timeline, event->run,
                  event->kind == EVENT_CREEP ? event->other_run : event->run,
                  view->criteria.history.ranges);
    if (event->kind != EVENT_MACHINE)
        view_focus_on(view, event->largest->group, false);
    open_comparison(explorer, view);
}

static bool picture(Explorer *explorer, FigureSink *sink, const char *path) {
    SeriesChart chart = {&explorer->selection, {explorer_row(explorer)}, 1};
    if (chart.rows[0])
        sink(explorer, series_chart_figure(&chart), "the series", path);
    return chart.rows[0];
}

const Screen series_screen = {
    "h/l run  PgUp/PgDn change point  Enter compare here  Esc table  j/k row  e export  ? help",
    draw,
    move,
    enter,
    sizeof(SeriesScreen),
    .picture = picture};
