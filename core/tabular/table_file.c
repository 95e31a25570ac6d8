#include "core/tabular/table_file.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/tabular/roles.h"

// Log lines may come first.
bool table_is_json(const char *text) {
    const char *list = strstr(text, "\n[");
    return json_starts_at(json_find_start(text)) || (list && *text_skip_space(list + 2) == '{');
}

static bool is_wanted_header(const char *const *headings, size_t count, const void *context) {
    const Names *values = context;
    for (size_t column = 0; column < count; column++)
        for (size_t i = 0; i < values->count; i++)
            if (heading_has_name(headings[column], values->items[i]))
                return true;
    return !values->count && layout_find(headings, count);
}

// Sets a flag for each column that the names or else the layout give as a value. Fails if a name is
// ambiguous.
static bool find_values(const Cells *cells, const Names *names, bool *is_value, Error *error) {
    for (size_t i = 0, second; i < names->count; i++) {
        size_t column = cells_find_typed(cells, names->items[i], &second);
        if (column != SIZE_MAX)
            is_value[column] = true;
        if (second != SIZE_MAX)
            return fail(error, "--value '%s' could be the column '%s' or '%s'", names->items[i],
                        cells->columns.items[column].name, cells->columns.items[second].name);
    }
    for (size_t i = 0; i < cells->columns.count && !names->count; i++) {
        const LayoutColumn *listed = layout_column(cells->layout, cells->columns.items[i].name);
        is_value[i] = listed && listed->role == ROLE_VALUE;
    }
    return true;
}

static void free_cells(Cells *cells) {
    cells_release(cells);
    free(cells);
}

ReadOutcome table_read(Json *json, const TableRequest *request, Builder *builder) {
    Cells *cells = builder->result->cells = mem_zeroed(1, sizeof *cells);
    builder->result->free_cells = free_cells;
    builder->result->tool = TOOL_PLAIN_TABLE;
    bool is_value[AXIS_LIMIT] = {0};
    bool is_whole = table_is_json(json->start)
                        ? cells_read_records(cells, json)
                        : cells_read_csv(cells, json, is_wanted_header, &request->values);
    layout_complete(cells);
    if (!find_values(cells, &request->values, is_value, json->error))
        return READ_FAILED;
    if (!memchr(is_value, true, sizeof is_value) && !(cells->separator && !is_whole)) {
        error_set(json->error, "it has no column that --value names");
        return READ_NOT_A_RESULT;
    }
    if (!is_whole || !(cells->lines.count || fail(json->error, "the table has no rows")))
        return READ_FAILED;
    cells_survey(cells, is_value);
    return READ_DONE;
}

// Suggesting the columns to name.

static void add_value_option(const CellColumn *column, Buf *options) {
    buf_add(options, " --value ");
    text_shell_quote(options, column->name);
}

// How likely a column is the one to compare; 0 if it is none. Whole numbers are often counts. A key
// is the last resort, if nothing follows it.
static int rank_as_value(const CellColumn *column, Role role, bool is_last) {
    Unit unit = column->heading.unit;
    if (role == ROLE_VALUE)
        return 5;
    if (role == ROLE_MEASUREMENT && !name_has_word(column->name, " err error mad spread "))
        return unit == UNIT_SECONDS || unit_is_rate(unit) ? 4 : 2 + column->survey.has_fractions;
    return role == ROLE_KEY && is_last && column->survey.numbers &&
           !name_is_of_spread(column->name) && !name_is_of_size(column->name);
}

static void suggest_values(const Cells *cells, Buf *options) {
    enum { LONGEST = 200 };
    Roles *roles = roles_infer(&cells, 1, &(TableRequest){0});
    const CellColumn *columns = cells->columns.items;
    int ranks[AXIS_LIMIT], best = 0;
    for (size_t i = 0; i < cells->columns.count; i++) {
        ranks[i] =
            rank_as_value(&columns[i], roles->columns[i].role, i + 1 == cells->columns.count);
        best = max_int(best, ranks[i]);
    }
    for (size_t i = 0; i < cells->columns.count && best && options->length < LONGEST; i++)
        if (ranks[i] == best)
            add_value_option(&columns[i], options);
    free(roles);
}

// A message has room for so many. Measurements usually come last, so the first give way.
static void list_columns(const Cells *cells, Buf *columns) {
    enum { LONGEST = 500 };
    size_t first = cells->columns.count, length = 0;
    while (first && (length += strlen(cells->columns.items[first - 1].name) + 2) < LONGEST)
        first--;
    buf_add(columns, first ? "..." : "");
    for (size_t i = first; i < cells->columns.count; i++) {
        buf_separate(columns, ", ");
        buf_add(columns, cells->columns.items[i].name);
    }
}

// A lone object is more likely a manifest than a table of one row.
bool table_describe(const char *text, bool unless_known, Buf *columns, Buf *options) {
    enum { ENOUGH_BYTES = 1 << 16 };
    char *head = string_printf("%.*s", ENOUGH_BYTES, text);
    Json json;
    json_init(&json, head, strlen(head), &(Error){0}); // the rows before a bad one are enough
    Cells cells = {0};
    if (table_is_json(head))
        cells_read_records(&cells, &json);
    else
        cells_read_csv(&cells, &json, NULL, NULL);
    if (cells.columns.count && !(unless_known && cells.layout) &&
        cells.lines.count > (size_t)(*text_skip_space(head) == '{')) {
        bool voters[AXIS_LIMIT];
        layout_complete(&cells);
        cells_survey(&cells, memset(voters, true, sizeof voters));
        list_columns(&cells, columns);
        suggest_values(&cells, options);
    }
    cells_release(&cells);
    json_release(&json);
    free(head);
    return options->length;
}
