#include "core/read/csv.h"

static bool is_at(const Csv *csv, char c) {
    return csv->at < csv->end && *csv->at == c;
}

static bool take(Csv *csv, char c) {
    bool found = is_at(csv, c);
    csv->at += found;
    return found;
}

static void read_quoted(Csv *csv) {
    for (;;) {
        const char *start = csv->at;
        for (; csv->at < csv->end && *csv->at != '"'; csv->at++)
            csv->passed += *csv->at == '\n';
        buf_add_bytes(&csv->cells, start, (size_t)(csv->at - start));
        csv->is_cut = !take(csv, '"');
        if (!take(csv, '"'))
            return;
        buf_add_char(&csv->cells, '"');
    }
}

static bool is_at_line_end(const Csv *csv) {
    return csv->at == csv->end || *csv->at == '\n' || *csv->at == '\r';
}

static void read_cell(Csv *csv) {
    size_t first = csv->cells.length;
    while (take(csv, ' '))
        continue;
    if (take(csv, '"'))
        read_quoted(csv);
    const char *start = csv->at;
    while (!is_at_line_end(csv) && *csv->at != csv->separator)
        csv->at++;
    if (csv->at > start)
        buf_add_bytes(&csv->cells, start, (size_t)(csv->at - start));
    while (csv->cells.length > first && csv->cells.data[csv->cells.length - 1] == ' ')
        csv->cells.length--;
    while (first < csv->cells.length && csv->cells.data[first] == ' ')
        first++;
    buf_add_bytes(&csv->cells, "", 1);
    vec_push(&csv->starts, first);
}

void csv_skip_line(Csv *csv) {
    while (!is_at_line_end(csv))
        csv->at++;
    take(csv, '\r');
    take(csv, '\n');
    csv->passed++;
}

bool csv_next(Csv *csv) {
    if (csv->at == csv->end)
        return false;
    buf_truncate(&csv->cells, 0);
    csv->starts.count = 0;
    csv->line = csv->passed + 1;
    csv->is_quoted = is_at(csv, '"');
    csv->is_cut = false;
    do
        read_cell(csv);
    while (take(csv, csv->separator));
    csv_skip_line(csv);
    return true;
}

const char *csv_cell(const Csv *csv, size_t index) {
    return index < csv->starts.count ? csv->cells.data + csv->starts.items[index] : "";
}

void csv_release(Csv *csv) {
    buf_release(&csv->cells);
    vec_release(&csv->starts);
}
