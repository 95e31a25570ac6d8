// Reads a table from CSV. It finds the header among titles and log lines.
#include "core/base/text.h"
#include "core/read/csv.h"
#include "core/read/local_number.h"
#include "core/tabular/layouts.h"

#include <ctype.h>

typedef struct {
    HeaderTest *is_header;
    const void *context;
    const char *end; // of the text
} HeaderSearch;

// Without the "# " that NumPy writes before the first.
static const char *heading_at(const Csv *header, size_t column) {
    const char *cell = csv_cell(header, column);
    return !column && text_starts_with(cell, "# ") ? cell + strspn(cell, "# ") : cell;
}

static size_t count_numbers(const Csv *line) {
    size_t count = 0;
    for (size_t i = 0; i < line->starts.count; i++)
        count += local_number_is_valid(quantity_number_part(csv_cell(line, i)).text);
    return count;
}

static bool precedes_row(const Csv *line, const char *end) {
    Csv next = {line->end, end, .separator = line->separator};
    csv_skip_line(&next);
    bool fits = csv_next(&next) && next.starts.count == line->starts.count &&
                csv_width(&next) <= csv_width(line) && count_numbers(&next) > count_numbers(line);
    csv_release(&next);
    return fits;
}

static bool is_header(const Csv *line, const void *context) {
    const HeaderSearch *search = context;
    if (!search->is_header)
        return precedes_row(line, search->end);
    const char **headings = mem_to_fill(line->starts.count, sizeof *headings);
    for (size_t i = 0; i < line->starts.count; i++)
        headings[i] = heading_at(line, i);
    bool fits = search->is_header(headings, line->starts.count, search->context);
    free((void *)headings);
    return fits;
}

// Returns the headings as they are written, by which a repeated header is known; NULL if there are
// too many.
static const char **read_header(Cells *cells, const Csv *csv) {
    size_t width = csv_width(csv);
    const char **written = arena_zeroed(&cells->arena, width, sizeof *written);
    for (size_t i = 0; i < width; i++) {
        written[i] = arena_string(&cells->arena, heading_at(csv, i));
        Label unnamed = label_printf(UNNAMED_COLUMN "%zu", i + 1);
        if (cells_add_column(cells, *written[i] ? written[i] : unnamed.text) == SIZE_MAX)
            return NULL;
    }
    cells->layout = layout_find(written, width);
    return written;
}

static bool repeats_header(const Csv *csv, const char **header, size_t width) {
    for (size_t i = 0; i < width; i++)
        if (!text_equal(heading_at(csv, i), header[i]))
            return false;
    return csv_width(csv) == width;
}

// A line of one cell is a message, unless it starts as a number, as a row that was cut short does.
static bool is_stray(const Cells *cells, const Csv *csv) {
    const char *first = csv_cell(csv, 0);
    bool is_text = csv->starts.count == 1 && !csv->is_quoted && !isdigit((unsigned char)*first);
    return (*first == '#' &&
            (csv->starts.count == 1 || csv->starts.count != cells->columns.count)) ||
           (is_text && cells->columns.count > 1);
}

// Only a line with no number is worth the test.
static bool is_other_header(const Csv *csv, const HeaderSearch *search) {
    for (size_t i = csv->starts.count; i-- > 0;)
        if (isdigit((unsigned char)*csv_cell(csv, i)) && local_number_is_valid(csv_cell(csv, i)))
            return false;
    return search->is_header && is_header(csv, search);
}

static bool add_row(Cells *cells, Csv *csv) {
    size_t least = cells->layout ? cells->layout->least_width : 0, width = cells->columns.count;
    if (!csv_check_width(csv, least && csv->starts.count == least ? least : width))
        return false;
    for (size_t i = 0; i < width; i++)
        cells_set(cells, i, csv_cell(csv, i));
    cells_end_row(cells, csv->line);
    return true;
}

static bool read_rows(Cells *cells, Csv *csv, const HeaderSearch *search,
                      const Cancellation *cancellation) {
    cells->separator = csv->separator;
    csv_next(csv);
    const char **header = read_header(cells, csv);
    if (!header)
        return csv_fail(csv, TOO_MANY_COLUMNS);
    bool has_bare_quotes = cells->layout && cells->layout->has_bare_quotes;
    while (csv_next_with_bare_quotes(csv, has_bare_quotes ? cells->columns.count - 1 : SIZE_MAX)) {
        if (is_cancelled(cancellation))
            return fail(csv->error, CANCELLED_MESSAGE);
        if (!csv->is_truncated &&
            (!csv_width(csv) || repeats_header(csv, header, cells->columns.count)))
            continue;
        if (!csv->is_truncated && is_stray(cells, csv))
            cells_note_stray_line(cells, csv->line);
        else if (is_other_header(csv, search))
            return csv_fail(csv, "a second table, with other columns; give each a file");
        else if (!add_row(cells, csv))
            return false;
    }
    return true;
}

bool cells_read_csv(Cells *cells, const Json *json, HeaderTest *test, const void *context) {
    HeaderSearch search = {test, context, json->end};
    Csv csv = {json->start, .end = json->end, .error = json->error};
    bool is_read = !csv_find_header(&csv, is_header, &search) ||
                   read_rows(cells, &csv, &search, json->cancellation);
    csv_release(&csv);
    return is_read;
}
