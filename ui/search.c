// The search for findings. It goes on a little at a time between keys, so none waits for it, and
// it starts again whenever the selection does.
#include "ui/explorer.h"

// Under a millisecond's worth. Most comparisons have fewer, and get their findings with their rows.
enum { ROWS_SEARCHED_AT_ONCE = 1000 };

void explorer_place_in_findings(Explorer *explorer) {
    List *list = &explorer->findings;
    list->count = (int)explorer->selection.findings.list.count;
    if (explorer->pane == PANE_FINDINGS && !list->count)
        explorer->pane = PANE_MAIN;
    list->cursor = explorer->pane == PANE_FINDINGS ? min_int(list->cursor, list->count - 1) : 0;
}

bool explorer_is_searching(const Explorer *explorer) {
    return explorer->findings_are_due && !comparison_is_busy(explorer->comparison);
}

static void search(Explorer *explorer, size_t effort) {
    if (explorer_is_searching(explorer))
        explorer->findings_are_due =
            !finder_work(explorer->finder, effort, &explorer->selection.findings);
    explorer_place_in_findings(explorer);
}

void explorer_search_briefly(Explorer *explorer) {
    search(explorer, ROWS_SEARCHED_AT_ONCE);
}

void explorer_finish_search(Explorer *explorer) {
    search(explorer, SIZE_MAX);
}

void explorer_start_search(Explorer *explorer) {
    explorer->findings_are_due = true;
    if (explorer_is_searching(explorer)) {
        explorer->finder = explorer->finder ? explorer->finder : finder_new(explorer->comparison);
        selection_start_search(&explorer->selection, explorer->finder);
    }
    explorer_search_briefly(explorer);
}

void explorer_forget_finder(Explorer *explorer) {
    finder_free(explorer->finder);
    explorer->finder = NULL;
}
