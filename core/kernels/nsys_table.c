#include "core/kernels/nsys_table.h"

#include "core/base/text.h"
#include "core/read/local_number.h"

#include <string.h>

static const struct {
    const char *name, *older_name;
    Unit unit;
    NsysReport required_by;
} known[NSYS_COLUMN_COUNT] = {
    [NSYS_NAME] = {.name = "Name"},
    [NSYS_TOTAL] = {"Total Time", NULL, UNIT_SECONDS, NSYS_SUMMARY},
    [NSYS_INSTANCES] = {"Instances", NULL, UNIT_NONE, NSYS_SUMMARY},
    [NSYS_MEAN] = {"Avg", "Average", UNIT_SECONDS, NSYS_SUMMARY},
    [NSYS_MEDIAN] = {"Med", "Median", .unit = UNIT_SECONDS},
    [NSYS_MIN] = {"Min", "Minimum", .unit = UNIT_SECONDS},
    [NSYS_MAX] = {"Max", "Maximum", .unit = UNIT_SECONDS},
    [NSYS_STDEV] = {"StdDev", .unit = UNIT_SECONDS},
    [NSYS_GRID] = {.name = "GridXYZ"},
    [NSYS_BLOCK] = {.name = "BlockXYZ"},
    [NSYS_DURATION] = {"Duration", NULL, UNIT_SECONDS, NSYS_TRACE},
    [NSYS_GRID_X] = {.name = "GrdX"},
    [NSYS_GRID_Y] = {.name = "GrdY"},
    [NSYS_GRID_Z] = {.name = "GrdZ"},
    [NSYS_BLOCK_X] = {.name = "BlkX"},
    [NSYS_BLOCK_Y] = {.name = "BlkY"},
    [NSYS_BLOCK_Z] = {.name = "BlkZ"},
    [NSYS_REGISTERS] = {.name = "Reg/Trd"},
    [NSYS_STATIC_SHARED] = {"StcSMem", .unit = UNIT_BYTES},
    [NSYS_DYNAMIC_SHARED] = {"DymSMem", .unit = UNIT_BYTES},
    [NSYS_BYTES] = {"Bytes", .unit = UNIT_BYTES},
    [NSYS_DEVICE] = {.name = "Device"},
};

static size_t find_column(const Csv *csv, NsysColumn column) {
    const char *older = known[column].older_name;
    for (size_t i = 0; i < csv->starts.count; i++)
        if (heading_has_name(csv_cell(csv, i), known[column].name) ||
            (older && heading_has_name(csv_cell(csv, i), older)))
            return i;
    return SIZE_MAX;
}

static bool has_column(const Csv *csv, NsysColumn column) {
    return find_column(csv, column) != SIZE_MAX;
}

// The summaries of API calls and NVTX ranges have "Num Calls" for "Instances", or "Range" for
// "Name".
static bool is_header(const Csv *csv, const void *context) {
    NsysReport report = *(const NsysReport *)context;
    for (NsysColumn column = 0; column < NSYS_COLUMN_COUNT; column++)
        if (known[column].required_by == report && !has_column(csv, column))
            return false;
    return has_column(csv, NSYS_NAME) && (report != NSYS_TRACE || has_column(csv, NSYS_GRID_X));
}

// The first test spares a large text of another format from being parsed line by line.
static bool has_report(const char *text, NsysReport report, NsysColumn telling) {
    if (!strstr(text, known[telling].name))
        return false;
    Csv csv = {text, .end = text + strlen(text)};
    return csv_find_header(&csv, is_header, &report);
}

NsysReport nsys_report_in(const char *text) {
    return has_report(text, NSYS_TRACE, NSYS_GRID_X)        ? NSYS_TRACE
           : has_report(text, NSYS_SUMMARY, NSYS_INSTANCES) ? NSYS_SUMMARY
                                                            : NSYS_NO_REPORT;
}

// Older versions leave some units out. Those are then the total's, or nanoseconds, or bytes.
static bool take_unit(NsysTable *table, NsysColumn column) {
    const char *text = nsys_table_cell(table, column);
    Heading *heading = &table->headings[column];
    *heading = heading_parse(text);
    if (heading->unit == known[column].unit)
        return true;
    if (text[heading->name_length])
        return fail(table->error, "line %zu: the unit of '%.40s' is not known", table->csv.line,
                    text);
    if (known[column].unit == UNIT_SECONDS)
        heading->power = column == NSYS_TOTAL ? -9 : table->headings[NSYS_TOTAL].power;
    return true;
}

static void take_header(NsysTable *table) {
    table->width = csv_width(&table->csv);
    for (NsysColumn column = 0; column < NSYS_COLUMN_COUNT; column++) {
        table->columns[column] = find_column(&table->csv, column);
        table->failed |= !take_unit(table, column);
    }
}

static bool has_number(const Csv *csv) {
    double value;
    for (size_t i = 0; i < csv->starts.count; i++)
        if (local_number_parse(csv_cell(csv, i), '.', 0, &value) ||
            local_number_parse(csv_cell(csv, i), ',', 0, &value))
            return true;
    return false;
}

// Every report has a column with a unit.
static bool is_other_header(const Csv *csv) {
    for (size_t i = 0; i < csv->starts.count && csv_width(csv) > 2; i++)
        if (heading_parse(csv_cell(csv, i)).unit != UNIT_NONE && strchr(csv_cell(csv, i), '('))
            return true;
    return false;
}

// A line with a number among its cells is a row, or what is left of one. So is a record that a
// stray quote has made of several lines, since rows would be lost in it.
bool nsys_table_next(NsysTable *table) {
    Csv *csv = &table->csv;
    while (!table->failed && csv_next(csv)) {
        if (csv->is_truncated || csv->lines_read > csv->line) {
            table->failed = !fail(table->error, "line %zu: a quote is not closed", csv->line);
        } else if (has_number(csv)) {
            if (!table->width)
                continue;
            table->failed =
                !csv_check_width(csv, table->width, table->error) ||
                !(*nsys_table_cell(table, NSYS_NAME) ||
                  fail(table->error, "line %zu: the row has no kernel's name", csv->line));
            return !table->failed;
        } else if (is_header(csv, &table->report)) {
            take_header(table);
        } else if (is_other_header(csv)) {
            table->width = 0;
        }
    }
    return false;
}

// nsys itself always writes a point, but a spreadsheet may have saved the file since.
static char find_decimal_mark(const NsysTable *start) {
    enum { ENOUGH_ROWS = 1000 };
    Error ignored;
    NsysTable table = {csv_copy(&start->csv), start->report, .error = &ignored};
    DecimalMarkVotes votes = {0};
    for (int row = 0; row < ENOUGH_ROWS && nsys_table_next(&table); row++)
        for (NsysColumn column = 0; column < NSYS_COLUMN_COUNT; column++)
            if (known[column].unit != UNIT_NONE)
                decimal_mark_vote(&votes, nsys_table_cell(&table, column),
                                  table.headings[column].power == -9);
    nsys_table_release(&table);
    return decimal_mark_by_majority(&votes);
}

void nsys_table_init(NsysTable *table, const char *text, size_t length, Error *error) {
    *table = (NsysTable){{text, .end = text + length}, nsys_report_in(text), .error = error};
    csv_find_header(&table->csv, is_header, &table->report);
    table->mark = find_decimal_mark(table);
}

void nsys_table_release(NsysTable *table) {
    csv_release(&table->csv);
}

const char *nsys_table_cell(const NsysTable *table, NsysColumn column) {
    return csv_cell(&table->csv, table->columns[column]);
}

double nsys_table_number(NsysTable *table, NsysColumn column) {
    const char *cell = nsys_table_cell(table, column);
    double value;
    if (heading_read_cell(&table->headings[column], cell, table->mark, &value) && value >= 0)
        return value;
    if (!table->failed && (known[column].required_by == table->report || *cell))
        table->failed = !fail(table->error, "line %zu: %s is '%.40s', not a number of zero or more",
                              table->csv.line, known[column].name, cell);
    return NAN;
}
