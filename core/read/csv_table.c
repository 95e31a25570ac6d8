#include "core/read/csv_table.h"

#include "core/base/text.h"
#include "core/model/builder.h"
#include "core/read/json.h"
#include "core/read/local_number.h"

#include <ctype.h>

const char *csv_table_heading(const Csv *header, size_t column) {
    const char *cell = csv_cell(header, column);
    return !column && text_starts_with(cell, "# ") ? cell + strspn(cell, "# ") : cell;
}

size_t csv_table_find_column(const CsvTable *table, const char *name) {
    for (size_t i = 0; i < table->columns.count; i++)
        if (text_equal(table->columns.items[i].name, name))
            return i;
    return SIZE_MAX;
}

const char *csv_table_unused_name(CsvTable *table, const char *name) {
    char *candidate = mem_string(name);
    for (int number = 2; csv_table_find_column(table, candidate) != SIZE_MAX; number++) {
        free(candidate);
        candidate = string_printf("%s #%d", name, number);
    }
    return arena_take(&table->arena, candidate);
}

// Returns the headings as they are written, by which a repeated header is known.
static const char **read_header(CsvTable *table, const Csv *csv) {
    size_t width = csv_width(csv);
    const char **written = arena_zeroed(&table->arena, width, sizeof *written);
    for (size_t i = 0; i < width; i++) {
        const char *text = written[i] = arena_string(&table->arena, csv_table_heading(csv, i));
        CsvColumn column = {
            csv_table_unused_name(table, *text ? text : label_printf("column %zu", i + 1).text),
            heading_parse(text), .is_row_number = !i && !*text};
        vec_push(&table->columns, column);
    }
    return written;
}

static bool repeats_header(const Csv *csv, const char **header, size_t width) {
    for (size_t i = 0; i < width; i++)
        if (!text_equal(csv_table_heading(csv, i), header[i]))
            return false;
    return csv_width(csv) == width;
}

// A line of one cell is a message, unless it starts as a number, as a row that was cut short does.
static bool is_stray(const CsvTable *table, const Csv *csv) {
    const char *first = csv_cell(csv, 0);
    bool is_text = csv->starts.count == 1 && !csv->is_quoted && !isdigit((unsigned char)*first);
    return (*first == '#' &&
            (csv->starts.count == 1 || csv->starts.count != table->columns.count)) ||
           (is_text && table->columns.count > 1);
}

static bool add_row(CsvTable *table, Csv *csv) {
    if (!csv_check_width(csv, table->columns.count))
        return false;
    CsvRow row = {csv->line, arena_zeroed(&table->arena, table->columns.count, sizeof(char *))};
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *above = table->rows.count ? vec_last(&table->rows)->cells[i] : "";
        const char *cell = csv_cell(csv, i);
        row.cells[i] = text_equal(cell, above) ? above : arena_string(&table->arena, cell);
    }
    vec_push(&table->rows, row);
    return true;
}

bool csv_table_read(CsvTable *table, Csv *csv, CsvHeaderTest *is_header, const void *context,
                    const Cancellation *cancellation) {
    *table = (CsvTable){.separator = csv->separator};
    csv_next(csv);
    if (csv_width(csv) >= AXIS_LIMIT)
        return csv_fail(csv, "the table has more columns than the limit of %d", AXIS_LIMIT - 1);
    const char **header = read_header(table, csv);
    while (csv_next(csv)) {
        if (is_cancelled(cancellation))
            return fail(csv->error, CANCELLED_MESSAGE);
        if (!csv->is_truncated &&
            (!csv_width(csv) || repeats_header(csv, header, table->columns.count)))
            continue;
        if (!csv->is_truncated && is_stray(table, csv))
            table->first_stray_line = table->stray_lines++ ? table->first_stray_line : csv->line;
        else if (is_header && is_header(csv, context))
            return csv_fail(csv, "a second table, with other columns; give each a file");
        else if (!add_row(table, csv))
            return false;
    }
    return true;
}

void csv_table_release(CsvTable *table) {
    vec_release(&table->columns);
    vec_release(&table->rows);
    arena_release(&table->arena);
}

// Where no number decides, 1.234 has a fraction, and so has 1,234 between semicolons. Only the
// first of those, in a file without semicolons, is beyond doubt.
static void find_mark(CsvTable *table, const size_t *voters, size_t voter_count) {
    DecimalMarkVotes votes = {0};
    const char *doubtful = NULL;
    for (size_t r = 0; r < table->rows.count; r++) {
        for (size_t i = 0; i < voter_count; i++) {
            const char *cell = table->rows.items[r].cells[voters[i]];
            size_t likely = votes.likely[0] + votes.likely[1];
            bool has_comma = strchr(cell, ',');
            decimal_mark_vote(&votes, cell, has_comma && table->separator != ';');
            if (votes.likely[0] + votes.likely[1] > likely &&
                (has_comma || table->separator == ';'))
                doubtful = cell;
        }
    }
    table->mark = decimal_mark_by_majority(&votes);
    table->ambiguous_number = votes.certain[0] == votes.certain[1] ? doubtful : NULL;
}

static void survey_cell(CsvColumn *column, const char *cell, char mark) {
    double value;
    if (!heading_read_cell(&(Heading){.factor = 1}, cell, mark, &value)) {
        column->words += !local_number_is_absent(cell);
        return;
    }
    column->numbers++;
    if (value == floor(value))
        return;
    column->has_fractions = true;
    column->has_long_fractions =
        column->has_long_fractions || strtod(label_printf("%.3g", value).text, NULL) != value;
}

// Row numbers count up by one, and start again where a run was appended.
static bool counts_rows(const CsvTable *table) {
    int64_t previous = 0, number;
    for (size_t r = 0; r < table->rows.count; r++, previous = number)
        if (!parse_integer(table->rows.items[r].cells[0], &number) || number < 0 ||
            (number > 1 && number - 1 != previous))
            return false;
    return true;
}

void csv_table_survey(CsvTable *table, const size_t *voters, size_t voter_count) {
    find_mark(table, voters, voter_count);
    for (size_t r = 0; r < table->rows.count; r++)
        for (size_t i = 0; i < table->columns.count; i++)
            survey_cell(&table->columns.items[i], table->rows.items[r].cells[i], table->mark);
    if (table->columns.count && !counts_rows(table))
        table->columns.items->is_row_number = false;
}
