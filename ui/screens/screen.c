// What all screens share: the storage of their states, switching between them, the history that
// lets Esc undo a drill-down, and common texts.
#include "ui/screens/screen.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/session/input_check.h"
#include "core/words/filter_text.h"

enum { LEAST_NAME_ROOM = 18 };

struct ScreenState {
    const Screen *screen;
    void *state; // owned
};

void *screen_state(Explorer *explorer, const Screen *screen) {
    for (size_t i = 0; i < explorer->screen_states.count; i++)
        if (explorer->screen_states.items[i].screen == screen)
            return explorer->screen_states.items[i].state;
    void *state = mem_zeroed(1, screen->state_size);
    vec_push(&explorer->screen_states, (ScreenState){screen, state});
    return state;
}

void screens_drop_caches(Explorer *explorer) {
    for (size_t i = 0; i < explorer->screen_states.count; i++) {
        const ScreenState *entry = &explorer->screen_states.items[i];
        if (entry->screen->drop_cache)
            entry->screen->drop_cache(entry->state);
    }
}

void screens_release(Explorer *explorer) {
    for (size_t i = 0; i < explorer->screen_states.count; i++) {
        const ScreenState *entry = &explorer->screen_states.items[i];
        if (entry->screen->release)
            entry->screen->release(entry->state);
        free(entry->state);
    }
    vec_release(&explorer->screen_states);
}

const Screen *main_screen(const Explorer *explorer) {
    return explorer->screen == &table_screen ? explorer->mode->table : explorer->screen;
}

const Screen *screen_in_focus(const Explorer *explorer) {
    if (explorer->shows_samples)
        return explorer->mode->samples;
    if (explorer->pane == PANE_MAIN)
        return main_screen(explorer);
    return explorer->pane == PANE_TREE ? &tree_pane : &findings_pane;
}

const Row *explorer_highlighted_row(const Explorer *explorer) {
    return explorer->view->grouping.kind || explorer->pane == PANE_FINDINGS ||
                   explorer->screen == &ranking_screen
               ? NULL
               : explorer_row(explorer);
}

void screen_set(Explorer *explorer, const Screen *screen) {
    explorer->screen = screen;
    explorer->pane = PANE_MAIN;
    explorer->shows_samples = false;
    explorer->view->grouping.kind = screen->grouping;
}

void screen_show(Explorer *explorer, const Screen *screen) {
    if (screen == &table_screen && explorer->screen->close)
        explorer->screen->close(explorer);
    screen_set(explorer, screen);
    explorer_regroup(explorer);
}

void screen_open(Explorer *explorer, const Screen *screen) {
    if (explorer->screen == screen && !explorer->shows_samples) {
        screen_show(explorer, &table_screen);
    } else if (screen == &roofline_screen && explorer->mode->no_roofline) {
        explorer_message(explorer, "%s", explorer->mode->no_roofline);
    } else if (screen->open) {
        screen->open(explorer, screen);
    } else {
        findings_focus_on_current(explorer);
        screen_show(explorer, screen);
    }
}

struct HistoryEntry {
    DrillDownFilter filter; // owned
    const Screen *screen;
    Pane pane;
    Grouping grouping;
    List *lists[2], saved[2]; // the screen's cursors, of which one may be NULL, and where they were
};

void drill_down(Explorer *explorer, DrillDownFilter filter, List *lines, List *columns) {
    vec_push(&explorer->history, (HistoryEntry){filter,
                                                explorer->screen,
                                                explorer->pane,
                                                explorer->view->grouping,
                                                {lines, columns},
                                                {*lines, columns ? *columns : (List){0}}});
    explorer_untrack_row(explorer);
    screen_set(explorer, &table_screen);
    explorer_reselect(explorer);
}

void undo_drill_down(Explorer *explorer) {
    HistoryEntry entry = explorer->history.items[--explorer->history.count];
    view_drill_up(explorer->view, &entry.filter);
    explorer->view->grouping = entry.grouping;
    screen_set(explorer, entry.screen);
    explorer_reselect(explorer);
    explorer->pane = entry.pane;
    for (size_t i = 0; i < COUNT_OF(entry.lists) && entry.lists[i]; i++)
        *entry.lists[i] = entry.saved[i];
    if (entry.pane == PANE_FINDINGS)
        findings_finish_search(explorer);
}

void history_clear(Explorer *explorer) {
    for (size_t i = 0; i < explorer->history.count; i++)
        drill_down_filter_release(&explorer->history.items[i].filter);
    vec_release(&explorer->history);
}

void move_row_cursor(Explorer *explorer, Motion motion) {
    list_move(&explorer->rows, motion);
    explorer_track_row(explorer);
    samples_reset_scroll(explorer);
}

void screen_draw_empty(const Explorer *explorer, Area area) {
    area = area_part(area, 2, area.height > 6, area.width - 4, area.height);
    if (comparison_is_busy(explorer->comparison)) {
        put_paragraph(&area, INK_DIM, "No rows yet; still loading.");
        return;
    }
    const char *unresolved = explorer->comparison->variants.problem.text;
    if (*unresolved) {
        put_paragraph(&area, BOLD, unresolved);
        return;
    }
    Error problem;
    if (explorer->preferences.watch && !explorer->comparison->rows->groups.count &&
        !inputs_check(explorer->comparison, &problem)) {
        put_paragraph(&area, BOLD, "Waiting for results.");
        put_paragraph(&area, INK_PLAIN, problem.text);
        return;
    }
    Buf sentence = {0};
    Problems misses = {0};
    explain_empty_selection(&explorer->selection, &sentence);
    add_filter_problems(&explorer->selection, &misses);
    put_paragraph(&area, BOLD, buf_text(&sentence));
    for (size_t i = 0; i < misses.count; i++)
        put_paragraph(&area, INK_PLAIN, misses.items[i].cause);
    area_cut_top(&area, 1);
    const char *advice = "Press d to choose other devices.";
    if (explorer->selection.rows_after[STAGE_INPUT])
        advice = "Press c to clear the filters.";
    else if (explorer->view->criteria.matching.versus.spec)
        advice = "Press V to choose other values.";
    if (!explorer->panel)
        put_paragraph(&area, INK_DIM, advice);
    problems_release(&misses);
    buf_release(&sentence);
}

static const char *full_label(const Selection *selection, const Group *group) {
    return comparison_has_several_files(selection->comparison) ? group->label : group->brief_name;
}

static const char *section_label_at(const void *items, size_t index) {
    const Selection *selection = items;
    return full_label(selection, selection->sections.items[index].group);
}

static void abbreviate_label(const Selection *selection, const Group *group, int room, Buf *out) {
    NameList labels = {selection, selection->sections.count, section_label_at};
    size_t own = 0;
    while (own < labels.count && selection->sections.items[own].group != group)
        own++;
    if (own < labels.count)
        abbreviate_in_list(out, labels, own, room);
    else
        text_shorten(out, full_label(selection, group), room);
}

void benchmark_label(const Selection *selection, const Group *group, int room, Buf *out) {
    const char *label = full_label(selection, group);
    size_t stem = file_stem_length(group->file);
    if (text_width(label) <= room)
        buf_add(out, label);
    else if (label == group->label && stem <= (size_t)max_int(room, 0) &&
             group_is_alone_in_file(group))
        buf_add_bytes(out, group->file, stem);
    else
        abbreviate_label(selection, group, max_int(room, 1), out);
}

// The benchmark and the axis values, then the devices if they also fit in `room`.
static void row_title(const Explorer *explorer, int room, Buf *out) {
    const Row *row = explorer_row(explorer);
    Buf values = {0}, devices = {0};
    buf_add(&values, row->group->axis_count || row->occurrence ? " · " : "");
    row_describe_within(row, room - LEAST_NAME_ROOM, &values);
    group_append_devices(row->group, " · ", &devices);
    room -= text_width(buf_text(&values));
    benchmark_label(&explorer->selection, row->group, max_int(room, LEAST_NAME_ROOM), out);
    room -= text_width(buf_text(out));
    buf_add(out, buf_text(&values));
    if (text_width(buf_text(&devices)) <= room)
        buf_add(out, buf_text(&devices));
    else if (group_device_id(row->group, CMP) != NO_DEVICE)
        buf_printf(out, " · [%d]", group_device_id(row->group, CMP));
    buf_release(&values);
    buf_release(&devices);
}

void put_row_position(const Explorer *explorer, Area *line) {
    put_right(line, INK_PLAIN,
              label_printf("  %d/%d", explorer->rows.cursor + 1, explorer->rows.count).text);
}

void put_row_title(const Explorer *explorer, Area line) {
    Buf title = {0};
    put_row_position(explorer, &line);
    row_title(explorer, line.width, &title);
    put_text(&line, BOLD, buf_text(&title));
    buf_release(&title);
}

void put_row_heading(const Explorer *explorer, Area *area) {
    Buf title = {0};
    row_title(explorer, area->width - 4, &title);
    put_heading(area, buf_text(&title));
    buf_release(&title);
}
