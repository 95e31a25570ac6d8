// The keys that change the view in one stroke.
#include "ui/actions.h"

static const double least_diffs[] = {0, 0.5, 1, 2, 5, 10, 20, 50};

static void step_least_diff(Explorer *explorer, int direction) {
    double *least = &explorer->view->least_diff;
    *least = ladder_step(least_diffs, COUNT_OF(least_diffs), *least, direction);
    explorer_reselect(explorer);
}

void raise_least_diff(Explorer *explorer) {
    step_least_diff(explorer, 1);
}

void lower_least_diff(Explorer *explorer) {
    step_least_diff(explorer, -1);
}

void clear_filters(Explorer *explorer) {
    explorer_forget_detours(explorer);
    view_clear_filters(explorer->view);
    view_focus_on(explorer->view, NULL, false);
    explorer_reselect(explorer);
}

void next_display(Explorer *explorer) {
    explorer->view->display = display_next(explorer->view->display);
    explorer_say(explorer, "Columns: %s", explorer->view->display->name);
}

void next_sort(Explorer *explorer) {
    explorer->view->sort = (explorer->view->sort + 1) % SORT_COUNT;
    explorer_reselect(explorer);
}

void reverse_sort(Explorer *explorer) {
    explorer->view->reverse = !explorer->view->reverse;
    explorer_reselect(explorer);
}
