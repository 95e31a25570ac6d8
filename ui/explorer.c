// What needs only the explorer's own state: its row cursor and its message.
#include "ui/explorer.h"

const Row *explorer_row(const Explorer *explorer) {
    const Selection *selection = &explorer->selection;
    return selection->visible.count ? selection->visible.items[explorer->rows.cursor].row : NULL;
}

void explorer_go_to(Explorer *explorer, const Row *row) {
    for (size_t i = 0; i < explorer->selection.visible.count; i++)
        if (explorer->selection.visible.items[i].row == row)
            explorer->rows.cursor = (int)i;
    explorer_track_row(explorer);
}

const Inspection *explorer_inspect(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    if (!row)
        return NULL;
    Inspection *inspection = &explorer->inspector.inspection;
    inspector_select(&explorer->inspector, explorer->comparison->rows, row,
                     &explorer->view->criteria);
    inspection->disagrees_with_table = !inspection->is_pending && !explorer_is_busy(explorer) &&
                                       inspection_contradicts(inspection, row);
    return inspection;
}

void explorer_track_row(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    if (!row)
        return;
    explorer->tracked = (TrackedRow){
        true, row->id, {group_device_id(row->group, REF), group_device_id(row->group, CMP)}};
}

void explorer_untrack_row(Explorer *explorer) {
    explorer->tracked.is_set = false;
}

bool explorer_is_busy(const Explorer *explorer) {
    return explorer->reload.pending || comparison_is_busy(explorer->comparison);
}

void explorer_message(Explorer *explorer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_truncate(&explorer->message, 0);
    buf_vprintf(&explorer->message, format, arguments);
    va_end(arguments);
    explorer->message_is_error = false;
}

void explorer_error(Explorer *explorer, const char *message) {
    explorer_message(explorer, "%s", message);
    explorer->message_is_error = true;
}
