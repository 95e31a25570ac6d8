#include "core/kernels/table.h"

#include "core/base/text.h"

#include <string.h>

#define KERNEL_HEADING "Kernel Name"

static const char *const headings[NCU_COLUMN_COUNT] = {
    [NCU_ID] = "ID",
    [NCU_PROCESS] = "Process ID",
    [NCU_KERNEL] = KERNEL_HEADING,
    [NCU_GRID] = "Grid Size",
    [NCU_BLOCK] = "Block Size",
    [NCU_DEVICE] = "Device",
    [NCU_CAPABILITY] = "CC",
    [NCU_PUSHED_RANGES] = "Push/Pop_Range",
    [NCU_STARTED_RANGES] = "Start/Stop_Range",
    [NCU_SECTION] = "Section Name",
    [NCU_BODY] = "Body Item Label",
    [NCU_METRIC] = "Metric Name",
    [NCU_UNIT] = "Metric Unit",
    [NCU_VALUE] = "Metric Value",
};

static size_t find_column(const Csv *csv, const char *heading) {
    bool is_part = strchr(heading, '/');
    for (size_t i = 0; i < csv->starts.count; i++)
        if (is_part ? !!strstr(csv_cell(csv, i), heading) : text_equal(csv_cell(csv, i), heading))
            return i;
    return SIZE_MAX;
}

static bool has_column(const Csv *csv, const char *heading) {
    return find_column(csv, heading) != SIZE_MAX;
}

// A header names the ID, the kernel, and either counters or the columns of the details page.
// Counters are recognised by the "__" that nearly all have in their names.
static bool is_header(const Csv *csv) {
    if (!has_column(csv, headings[NCU_ID]) || !has_column(csv, KERNEL_HEADING))
        return false;
    for (size_t i = 0; i < csv->starts.count; i++)
        if (strstr(csv_cell(csv, i), "__"))
            return true;
    return has_column(csv, headings[NCU_METRIC]) && has_column(csv, headings[NCU_VALUE]);
}

static bool is_summary_header(const Csv *csv) {
    return has_column(csv, "Invocations") && has_column(csv, headings[NCU_METRIC]);
}

// A spreadsheet may have saved the export with semicolons or tabs.
static char separator_of(const char *line, size_t length) {
    size_t first = strcspn(line, ",;\t\r\n");
    return (char)(first < length ? line[first] : ',');
}

// The start of the first line that `fits` accepts as a header; or NULL.
static const char *find_header(const char *text, bool (*fits)(const Csv *csv)) {
    for (const char *end = text, *line; (line = strstr(end, KERNEL_HEADING));) {
        end = line + strcspn(line, "\r\n");
        while (line > text && line[-1] != '\n' && line[-1] != '\r')
            line--;
        Csv csv = {line, end, .separator = separator_of(line, (size_t)(end - line))};
        bool found = csv_next(&csv) && fits(&csv);
        csv_release(&csv);
        if (found)
            return line;
    }
    return NULL;
}

bool ncu_table_is_in(const char *text) {
    return find_header(text, is_header);
}

const char *ncu_table_why_absent(const char *text) {
    if (find_header(text, is_summary_header))
        return "a summary from ncu, with no launches; export without --print-summary";
    if (strstr(text, "==PROF== ") || strstr(text, "==ERROR== ") || strstr(text, "==WARNING== "))
        return "output of ncu with no table of launches, which --csv --page raw prints";
    return NULL;
}

static void skip_log_line(NcuTable *table) {
    const char *line = table->csv.at;
    if (!table->first_error && text_starts_with(line, "==ERROR=="))
        table->first_error = string_printf("%.*s", (int)strcspn(line, "\r\n"), line);
    csv_skip_line(&table->csv);
}

void ncu_table_init(NcuTable *table, const char *text, size_t length) {
    const char *header = find_header(text, is_header);
    header = header ? header : text + length;
    *table = (NcuTable){
        .csv = {text, text + length, .separator = separator_of(header, strcspn(header, "\r\n"))}};
    while (table->csv.at < header)
        skip_log_line(table);
}

void ncu_table_release(NcuTable *table) {
    csv_release(&table->csv);
    strings_release(&table->names);
    strings_release(&table->units);
    free(table->first_error);
}

static void copy_cells(const Csv *csv, size_t count, Strings *cells) {
    strings_release(cells);
    for (size_t i = 0; i < count; i++)
        vec_push(cells, mem_string(csv_cell(csv, i)));
}

static void take_header(NcuTable *table) {
    size_t count = csv_width(&table->csv);
    for (NcuColumn column = 0; column < NCU_COLUMN_COUNT; column++)
        table->columns[column] = find_column(&table->csv, headings[column]);
    copy_cells(&table->csv, count, &table->names);
    strings_release(&table->units);
    table->tables++;
}

static bool is_units_row(const NcuTable *table) {
    return !ncu_table_is_details(table) && !table->units.count && !*ncu_table_cell(table, NCU_ID) &&
           !*ncu_table_cell(table, NCU_KERNEL);
}

static size_t min_cells(const NcuTable *table) {
    return ncu_table_is_details(table) ? table->columns[NCU_VALUE] + 1 : table->names.count;
}

// The profiled program's own output may lie between the rows. A launch's row is told from it by a
// numeric ID, a kernel name and the number of cells.
static bool is_launch_row(const NcuTable *table) {
    const char *id = ncu_table_cell(table, NCU_ID);
    bool is_numbered = *id >= '0' && *id <= '9';
    bool is_wide = table->csv.starts.count >= min_cells(table);
    return *ncu_table_cell(table, NCU_KERNEL) ? is_wide || is_numbered
                                              : is_numbered && (is_wide || table->csv.is_quoted);
}

static bool check_row(const NcuTable *table, Error *error) {
    const Csv *csv = &table->csv;
    if (ncu_table_is_details(table))
        return csv->starts.count >= min_cells(table) ||
               csv_check_width(csv, min_cells(table), error);
    return csv_check_width(csv, min_cells(table), error) &&
           (table->units.count ||
            fail(error, "line %zu: the row of units under the header is missing", csv->line));
}

// Steps to the next record that is neither blank nor a log line.
static bool next_record(NcuTable *table) {
    Csv *csv = &table->csv;
    do {
        while (csv->at < csv->end && text_starts_with(csv->at, "=="))
            skip_log_line(table);
        if (!csv_next(csv))
            return false;
    } while (csv_is_blank(csv) && !csv->is_truncated);
    return true;
}

bool ncu_table_next(NcuTable *table, Error *error) {
    while (!table->failed && next_record(table)) {
        const char *id = table->tables ? ncu_table_cell(table, NCU_ID) : "";
        if (table->csv.is_truncated) {
            table->failed = !fail(error, "line %zu: the file ends inside quotes", table->csv.line);
        } else if (!(*id >= '0' && *id <= '9') && is_header(&table->csv)) {
            take_header(table);
        } else if (table->tables && is_units_row(table)) {
            copy_cells(&table->csv, table->names.count, &table->units);
        } else if (table->tables && is_launch_row(table)) {
            table->failed = !check_row(table, error);
            return !table->failed;
        }
    }
    return false;
}

bool ncu_table_is_details(const NcuTable *table) {
    return table->columns[NCU_METRIC] != SIZE_MAX && table->columns[NCU_VALUE] != SIZE_MAX;
}

const char *ncu_table_cell(const NcuTable *table, NcuColumn column) {
    return csv_cell(&table->csv, table->columns[column]);
}

// Other headings, such as "Stream" and "Kernel Time", start with a capital.
bool ncu_table_is_counter(const NcuTable *table, size_t column) {
    const char *name = table->names.items[column];
    return strstr(name, "__") || (*name >= 'a' && *name <= 'z' && !strchr(name, ' '));
}
