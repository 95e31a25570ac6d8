#include "core/read/sheet.h"

#include "core/base/text.h"
#include "core/model/builder.h"
#include "core/read/json.h"
#include "core/read/local_number.h"

#include <ctype.h>

const char *sheet_heading(const Csv *header, size_t column) {
    const char *cell = csv_cell(header, column);
    return !column && text_starts_with(cell, "# ") ? cell + strspn(cell, "# ") : cell;
}

size_t sheet_find_column(const Sheet *sheet, const char *name) {
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (text_equal(sheet->columns.items[i].name, name))
            return i;
    return SIZE_MAX;
}

const char *sheet_unused_name(Sheet *sheet, const char *name) {
    char *candidate = mem_string(name);
    for (int number = 2; sheet_find_column(sheet, candidate) != SIZE_MAX; number++) {
        free(candidate);
        candidate = string_printf("%s #%d", name, number);
    }
    const char *kept = arena_string(&sheet->arena, candidate);
    free(candidate);
    return kept;
}

// Returns the headings as they are written, by which a repeated header is known.
static const char **read_header(Sheet *sheet, const Csv *csv) {
    size_t width = csv_width(csv);
    const char **written = arena_zeroed(&sheet->arena, width, sizeof *written);
    for (size_t i = 0; i < width; i++) {
        const char *text = written[i] = arena_string(&sheet->arena, sheet_heading(csv, i));
        SheetColumn column = {
            sheet_unused_name(sheet, *text ? text : label_printf("column %zu", i + 1).text),
            heading_parse(text), .is_row_number = !i && !*text};
        vec_push(&sheet->columns, column);
    }
    return written;
}

static bool repeats_header(const Csv *csv, const char **header, size_t width) {
    for (size_t i = 0; i < width; i++)
        if (!text_equal(sheet_heading(csv, i), header[i]))
            return false;
    return csv_width(csv) == width;
}

// A line of one cell is a message, unless it starts as a number, as a row that was cut short does.
static bool is_stray(const Sheet *sheet, const Csv *csv) {
    const char *first = csv_cell(csv, 0);
    bool is_text = csv->starts.count == 1 && !csv->is_quoted && !isdigit((unsigned char)*first);
    return (*first == '#' &&
            (csv->starts.count == 1 || csv->starts.count != sheet->columns.count)) ||
           (is_text && sheet->columns.count > 1);
}

static bool add_row(Sheet *sheet, const Csv *csv, Error *error) {
    if (!csv_check_width(csv, sheet->columns.count, error))
        return false;
    SheetRow row = {csv->line, arena_zeroed(&sheet->arena, sheet->columns.count, sizeof(char *))};
    for (size_t i = 0; i < sheet->columns.count; i++) {
        const char *above = sheet->rows.count ? vec_last(&sheet->rows)->cells[i] : "";
        const char *cell = csv_cell(csv, i);
        row.cells[i] = text_equal(cell, above) ? above : arena_string(&sheet->arena, cell);
    }
    vec_push(&sheet->rows, row);
    return true;
}

bool sheet_read(Sheet *sheet, Csv *csv, CsvHeaderTest *is_header, const void *context,
                const Cancellation *cancellation, Error *error) {
    *sheet = (Sheet){.separator = csv->separator};
    csv_next(csv);
    if (csv_width(csv) >= AXIS_LIMIT)
        return fail(error, "line %zu: the table has more columns than the limit of %d", csv->line,
                    AXIS_LIMIT - 1);
    const char **header = read_header(sheet, csv);
    while (csv_next(csv)) {
        if (is_cancelled(cancellation))
            return fail(error, CANCELLED_MESSAGE);
        if (!csv->is_truncated &&
            (csv_is_blank(csv) || repeats_header(csv, header, sheet->columns.count)))
            continue;
        if (!csv->is_truncated && is_stray(sheet, csv))
            sheet->first_stray_line = sheet->stray_lines++ ? sheet->first_stray_line : csv->line;
        else if (is_header && is_header(csv, context))
            return fail(error, "line %zu: a second table, with other columns; give each a file",
                        csv->line);
        else if (!add_row(sheet, csv, error))
            return false;
    }
    return true;
}

void sheet_release(Sheet *sheet) {
    vec_release(&sheet->columns);
    vec_release(&sheet->rows);
    arena_release(&sheet->arena);
}

// Where no number decides, 1.234 has a fraction, and so has 1,234 between semicolons. Only the
// first of those, in a file without semicolons, is beyond doubt.
static void find_mark(Sheet *sheet, const size_t *voters, size_t voter_count) {
    DecimalMarkVotes votes = {0};
    const char *doubtful = NULL;
    for (size_t r = 0; r < sheet->rows.count; r++) {
        for (size_t i = 0; i < voter_count; i++) {
            const char *cell = sheet->rows.items[r].cells[voters[i]];
            size_t likely = votes.likely[0] + votes.likely[1];
            bool has_comma = strchr(cell, ',');
            decimal_mark_vote(&votes, cell, has_comma && sheet->separator != ';');
            if (votes.likely[0] + votes.likely[1] > likely &&
                (has_comma || sheet->separator == ';'))
                doubtful = cell;
        }
    }
    sheet->mark = decimal_mark_by_majority(&votes);
    sheet->ambiguous_number = votes.certain[0] == votes.certain[1] ? doubtful : NULL;
}

static void survey_cell(SheetColumn *column, const char *cell, char mark) {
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
static bool counts_rows(const Sheet *sheet) {
    int64_t previous = 0, number;
    for (size_t r = 0; r < sheet->rows.count; r++, previous = number)
        if (!parse_integer(sheet->rows.items[r].cells[0], &number) || number < 0 ||
            (number > 1 && number - 1 != previous))
            return false;
    return true;
}

void sheet_survey(Sheet *sheet, const size_t *voters, size_t voter_count) {
    find_mark(sheet, voters, voter_count);
    for (size_t r = 0; r < sheet->rows.count; r++)
        for (size_t i = 0; i < sheet->columns.count; i++)
            survey_cell(&sheet->columns.items[i], sheet->rows.items[r].cells[i], sheet->mark);
    if (sheet->columns.count && !counts_rows(sheet))
        sheet->columns.items->is_row_number = false;
}
