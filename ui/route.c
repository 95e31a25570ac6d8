// Which screen is shown, and the way back from a finding or a group to where it was entered.
#include "ui/explorer.h"

static void set_screen(Explorer *explorer, ScreenId screen) {
    explorer->screen = screen;
    explorer->pane = PANE_MAIN;
    explorer->shows_samples = false;
    explorer->view->grouping.kind = screen == SCREEN_PIVOT      ? GROUPING_PIVOT
                                    : screen == SCREEN_HEAT_MAP ? GROUPING_HEAT_MAP
                                                                : GROUPING_NONE;
}

void explorer_show(Explorer *explorer, ScreenId screen) {
    set_screen(explorer, screen);
    explorer_regroup(explorer);
}

// After a change to the view's filters or focus.
static void show_anew(Explorer *explorer, ScreenId screen) {
    set_screen(explorer, screen);
    explorer_reselect(explorer);
}

void explorer_follow_finding(Explorer *explorer) {
    if (explorer->pane == PANE_FINDINGS)
        explorer_finish_search(explorer); // which may leave none to follow
    if (explorer->pane != PANE_FINDINGS)
        return;
    view_focus_on(explorer->view,
                  explorer->selection.findings.list.items[explorer->findings.cursor].group, true);
    explorer->is_anchored = false;
    show_anew(explorer, SCREEN_TABLE);
}

void explorer_toggle(Explorer *explorer, ScreenId screen) {
    explorer_follow_finding(explorer);
    explorer_show(explorer,
                  explorer->screen == screen && !explorer->shows_samples ? SCREEN_TABLE : screen);
}

void explorer_take_detour(Explorer *explorer, Narrowing narrowing) {
    vec_push(&explorer->detours,
             (Detour){narrowing, explorer->screen, explorer->pane, explorer->view->grouping,
                      explorer->findings, explorer->lines, explorer->columns});
    explorer->is_anchored = false;
    explorer->findings = (List){0};
    show_anew(explorer, SCREEN_TABLE);
}

void explorer_end_detour(Explorer *explorer) {
    Detour detour = explorer->detours.items[--explorer->detours.count];
    view_widen(explorer->view, &detour.narrowing);
    explorer->view->grouping = detour.grouping;
    show_anew(explorer, detour.screen);
    if (detour.pane == PANE_FINDINGS)
        explorer_finish_search(explorer);
    explorer->pane = detour.pane == PANE_FINDINGS && !explorer->selection.findings.list.count
                         ? PANE_MAIN
                         : detour.pane;
    explorer->findings.top = detour.findings.top;
    explorer->findings.cursor = clamp_int(detour.findings.cursor, 0, explorer->findings.count - 1);
    explorer->lines = detour.lines;
    explorer->columns = detour.columns;
}

void explorer_forget_detours(Explorer *explorer) {
    for (size_t i = 0; i < explorer->detours.count; i++)
        narrowing_release(&explorer->detours.items[i].narrowing);
    vec_release(&explorer->detours);
}
