#include "core/read/plain_table.h"

#include "core/base/text.h"
#include "core/read/catalog.h"
#include "core/read/csv_table.h"
#include "core/read/local_number.h"

#include <ctype.h>
#include <strings.h>

#define BENCHMARK_NAME "table"
#define VARIANT_METRIC "value"

typedef enum {
    COLUMN_AXIS,
    COLUMN_IGNORED_AXIS, // it does not tell states apart
    COLUMN_VALUE,        // named by the user
    COLUMN_OTHER_METRIC, // not named, but clearly a measurement
    COLUMN_LEFT_OUT,
} ColumnRole;

typedef struct {
    size_t column;
    MetricInfo info;
    const char *variant; // its value on the axis of variants; or NULL
} MeasuredColumn;

typedef struct {
    CsvTable table;
    Catalog catalog;
    Builder *builder;
    Error *error;
    ColumnRole roles[AXIS_LIMIT];
    VEC(MeasuredColumn) measured; // those that the user named come first
    size_t named_count;
    const char *variant_axis; // NULL if the named columns are metrics
    Buf key;
    size_t missing, first_missing_line; // cells of the named columns that hold no number
} TableReader;

static bool names_a_value(const Csv *line, const void *context) {
    const ValueColumns *values = context;
    for (size_t column = 0; column < line->starts.count; column++)
        for (size_t i = 0; i < values->count; i++)
            if (heading_has_name(csv_table_heading(line, column), values->names[i]))
                return true;
    return false;
}

// The CUTLASS profiler writes milliseconds and does not say so.
static void add_known_units(CsvTable *table) {
    size_t runtime = csv_table_find_column(table, "Runtime");
    if (runtime < table->columns.count &&
        csv_table_find_column(table, "OperationKind") != SIZE_MAX &&
        csv_table_find_column(table, "Disposition") != SIZE_MAX)
        table->columns.items[runtime].heading = heading_parse("Runtime (ms)");
}

static bool is_time_or_rate(Unit unit) {
    return unit == UNIT_SECONDS || unit == UNIT_BYTES_PER_SECOND || unit == UNIT_FLOPS_PER_SECOND;
}

// The user may call a column by its heading, with or without the brackets.
static const char *const *names_of(TableReader *reader, const MeasuredColumn *columns,
                                   size_t count) {
    Arena *arena = &reader->builder->result->arena;
    const char **names = arena_zeroed(arena, 2 * count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        const char *heading = reader->table.columns.items[columns[i].column].name;
        char *bare = string_printf("%.*s", (int)heading_parse(heading).name_length, heading);
        names[2 * i] = builder_text(reader->builder, heading);
        names[2 * i + 1] = builder_text(reader->builder, bare);
        free(bare);
    }
    return names;
}

static MetricInfo *add_measured(TableReader *reader, size_t index, const char *name) {
    const CsvColumn *column = &reader->table.columns.items[index];
    MeasuredColumn measured = {index, metric_of_column(name, column->name, column->heading.unit),
                               NULL};
    measured.info.columns = names_of(reader, &measured, 1);
    vec_push(&reader->measured, measured);
    return &vec_last(&reader->measured)->info;
}

// *column is SIZE_MAX if the table has none of that name.
static bool find_named(const TableReader *reader, const char *name, size_t *column) {
    const CsvTable *table = &reader->table;
    *column = csv_table_find_column(table, name);
    if (*column != SIZE_MAX)
        return true;
    for (size_t i = 0; i < table->columns.count; i++) {
        if (!heading_has_name(table->columns.items[i].name, name))
            continue;
        if (*column != SIZE_MAX)
            return fail(reader->error, "--value '%s' could be the column '%s' or '%s'", name,
                        table->columns.items[*column].name, table->columns.items[i].name);
        *column = i;
    }
    return true;
}

// The first that is named is the one compared, unless --metric names another.
static bool take_named_columns(TableReader *reader, const ValueColumns *values) {
    for (size_t i = 0, column; i < values->count; i++) {
        const char *name = values->names[i];
        if (!find_named(reader, name, &column))
            return false;
        if (column == SIZE_MAX)
            continue;
        reader->builder->result->value_columns |= (uint64_t)1 << i;
        if (reader->roles[column] == COLUMN_VALUE)
            continue;
        MetricInfo *info = add_measured(reader, column, name);
        info->preference = VALUE_COLUMN_LIMIT + (text_equal(name, values->metric) ? 1 : -(int)i);
        directions_apply_to_metric(&values->directions, info);
        reader->roles[column] = COLUMN_VALUE;
    }
    reader->named_count = reader->measured.count;
    return true;
}

static bool has_direction(const MetricInfo *info) {
    return info->is_overridden || info->basis != BASIS_NOTHING;
}

// A direction that the user gave one column also serves those of which nothing is known. A guess
// from a column's name does not: "accuracy" says nothing about "perplexity". Nor is "latency" like
// "spills", although less of each is better.
static bool is_alike(const MetricInfo *known, const MetricInfo *other) {
    if (known->basis == BASIS_NAME && other->basis == BASIS_NAME &&
        known->is_tally != other->is_tally)
        return false;
    return known->unit == other->unit && (known->direction == other->direction ||
                                          (known->is_overridden && !has_direction(other)));
}

// The first named column whose direction the user gave; else the first.
static const MetricInfo *leading_column(const TableReader *reader) {
    const MetricInfo *leading = &reader->measured.items->info;
    for (size_t i = 1; i < reader->named_count && !leading->is_overridden; i++)
        if (reader->measured.items[i].info.is_overridden)
            leading = &reader->measured.items[i].info;
    return leading;
}

// Columns that measure the same quantity are variants. A name that this table lacks counts too, if
// it states a unit, so that both sides are read alike after one has lost a column.
static bool are_variants(const TableReader *reader, const ValueColumns *values) {
    const MetricInfo *first = leading_column(reader);
    for (size_t i = 0; i < reader->named_count; i++)
        if (!is_alike(first, &reader->measured.items[i].info))
            return false;
    for (size_t i = 0; i < values->count; i++) {
        Unit unit = heading_parse(values->names[i]).unit;
        if (text_equal(values->names[i], values->metric) ||
            (unit != UNIT_NONE && unit != first->unit))
            return false;
    }
    return values->count > 1;
}

static void make_variants(TableReader *reader) {
    MetricInfo shared = *leading_column(reader);
    shared.preference = VALUE_COLUMN_LIMIT;
    shared.columns = names_of(reader, reader->measured.items, reader->named_count);
    for (size_t i = 0; i < reader->named_count; i++) {
        const MetricInfo *own = &reader->measured.items[i].info;
        shared.basis = own->basis > shared.basis ? own->basis : shared.basis; // the weakest guess
        shared.is_unsure |= own->is_unsure;
        shared.is_tally &= own->is_tally;
    }
    shared.name = csv_table_unused_name(&reader->table, VARIANT_METRIC);
    reader->variant_axis = csv_table_unused_name(&reader->table, VARIANT_AXIS);
    for (size_t i = 0; i < reader->named_count; i++) {
        reader->measured.items[i].variant = reader->measured.items[i].info.name;
        reader->measured.items[i].info = shared;
    }
}

static const char *state_key(TableReader *reader, const CsvRow *row, const char *variant) {
    buf_truncate(&reader->key, 0);
    for (size_t i = 0; i < reader->table.columns.count; i++)
        if (reader->roles[i] == COLUMN_AXIS)
            buf_printf(&reader->key, "%zu:%s", strlen(row->cells[i]), row->cells[i]);
    buf_add(&reader->key, variant ? variant : "");
    return buf_text(&reader->key);
}

static size_t count_states(TableReader *reader) {
    Map keys = {0};
    for (size_t r = 0; r < reader->table.rows.count; r++)
        map_claim(&keys, state_key(reader, &reader->table.rows.items[r], NULL));
    size_t count = keys.count;
    map_release(&keys);
    return count;
}

static bool has_measured_unit(const CsvColumn *column) {
    return !column->words && column->has_fractions && is_time_or_rate(column->heading.unit);
}

static bool has_measured_digits(const CsvColumn *column) {
    return !column->words && column->has_long_fractions;
}

static void reassign_axes(TableReader *reader, bool (*test)(const CsvColumn *column)) {
    for (size_t i = 0; i < reader->table.columns.count; i++)
        if (reader->roles[i] == COLUMN_AXIS && test(&reader->table.columns.items[i]))
            reader->roles[i] = COLUMN_OTHER_METRIC;
}

// A measurement that the user did not name differs on every run, so as an axis it would keep all
// rows from pairing. Its digits alone are weak evidence, which never makes different rows one.
static void find_other_metrics(TableReader *reader) {
    reassign_axes(reader, has_measured_unit);
    ColumnRole before[AXIS_LIMIT];
    memcpy(before, reader->roles, sizeof before);
    size_t states = count_states(reader);
    reassign_axes(reader, has_measured_digits);
    if (count_states(reader) < states)
        memcpy(reader->roles, before, sizeof before);
    for (size_t i = 0; i < reader->table.columns.count; i++)
        if (reader->roles[i] == COLUMN_OTHER_METRIC)
            add_measured(reader, i, reader->table.columns.items[i].name);
}

static bool is_dropped(const Renames *renames, const char *axis) {
    for (size_t i = renames->count; i-- > 0;)
        if (text_equal(renames->items[i].from, axis))
            return !renames->items[i].to;
    return false;
}

// Returns whether a named column has any number.
static bool assign_roles(TableReader *reader, const Renames *renames) {
    size_t voters[VALUE_COLUMN_LIMIT], numbers = 0;
    for (size_t i = 0; i < reader->named_count; i++)
        voters[i] = reader->measured.items[i].column;
    csv_table_survey(&reader->table, voters, reader->named_count);
    for (size_t i = 0; i < reader->table.columns.count; i++) {
        const CsvColumn *column = &reader->table.columns.items[i];
        if (reader->roles[i] == COLUMN_VALUE)
            numbers += column->numbers;
        else if (column->is_row_number)
            reader->roles[i] = COLUMN_LEFT_OUT;
        else if (is_dropped(renames, column->name))
            reader->roles[i] = COLUMN_IGNORED_AXIS;
    }
    find_other_metrics(reader);
    return numbers;
}

// Triton writes a size as 4096.000000. An integer keeps its own digits, which a double may not
// hold.
static void set_axis(TableReader *reader, CatalogState *state, const char *name, const char *cell) {
    int64_t integer;
    double real;
    ValueKind kind = parse_integer(cell, &integer) ? VALUE_INTEGER : VALUE_TEXT;
    Label number;
    if (kind == VALUE_TEXT && !strchr(cell, '(') &&
        local_number_parse(cell, reader->table.mark, 0, &real)) {
        kind = real == floor(real) ? VALUE_INTEGER : VALUE_REAL;
        number = format_exact(real);
        cell = number.text;
    }
    catalog_set_axis(&reader->catalog, state, name, kind, cell, AXIS_IDENTIFYING);
}

static CatalogState *state_for(TableReader *reader, const CsvRow *row, const char *variant) {
    const char *key = state_key(reader, row, variant);
    CatalogState *state = catalog_find(&reader->catalog, key);
    if (state)
        return state;
    state = catalog_add(&reader->catalog, BENCHMARK_NAME, key);
    if (variant)
        catalog_set_axis(&reader->catalog, state, reader->variant_axis, VALUE_TEXT, variant,
                         AXIS_IDENTIFYING);
    for (size_t i = 0; i < reader->table.columns.count; i++)
        if (reader->roles[i] <= COLUMN_IGNORED_AXIS && *row->cells[i])
            set_axis(reader, state, reader->table.columns.items[i].name, row->cells[i]);
    return state;
}

// A word such as "OOM" says that the measurement failed. Anything that starts as a number does is
// more likely a damaged one.
static bool take_cell(TableReader *reader, const CsvRow *row, const MeasuredColumn *measured,
                      CatalogState *state) {
    const CsvColumn *column = &reader->table.columns.items[measured->column];
    const char *cell = row->cells[measured->column];
    double value;
    if (heading_read_cell(&column->heading, cell, reader->table.mark, &value)) {
        vec_push(&catalog_measure(&reader->catalog, state, measured->info)->samples, value);
        return true;
    }
    if (reader->roles[measured->column] != COLUMN_VALUE)
        return true;
    if (isdigit((unsigned char)cell[strspn(cell, "+-.,")]))
        return fail(reader->error, "line %zu: '%.40s' in the column '%s' is not a number",
                    row->line, cell, column->name);
    catalog_measure(&reader->catalog, state, measured->info)->gaps++;
    if (!reader->missing++)
        reader->first_missing_line = row->line;
    if (!local_number_is_absent(cell) && cell[strspn(cell, "-")])
        catalog_skip(&reader->catalog, state, cell, strncasecmp(cell, "skip", strlen("skip")) != 0);
    return true;
}

static bool take_row(TableReader *reader, const CsvRow *row) {
    for (size_t v = 0; v < (reader->variant_axis ? reader->named_count : 1); v++) {
        CatalogState *state = state_for(reader, row, reader->measured.items[v].variant);
        for (size_t i = 0; i < reader->measured.count; i++)
            if ((i == v || !reader->measured.items[i].variant) &&
                !take_cell(reader, row, &reader->measured.items[i], state))
                return false;
    }
    return true;
}

static void warn(const TableReader *reader) {
    const CsvTable *table = &reader->table;
    Builder *builder = reader->builder;
    const char *path = builder->result->path;
    Buf others = {0};
    for (size_t i = reader->named_count; i < reader->measured.count; i++) {
        buf_separate(&others, ", ");
        buf_add(&others, reader->measured.items[i].info.name);
    }
    if (others.length)
        builder_warn(builder,
                     "these columns look like measurements, so they are metrics and not "
                     "axes: %.500s",
                     buf_text(&others));
    buf_release(&others);
    if (reader->missing)
        builder_warn(builder, "%s: measurements that have no number: %zu, the first on line %zu",
                     path, reader->missing, reader->first_missing_line);
    if (table->stray_lines)
        builder_warn(builder,
                     "%s: lines that are not rows of the table: %zu, the first is line %zu", path,
                     table->stray_lines, table->first_stray_line);
    if (table->ambiguous_number)
        builder_warn(builder,
                     "%s: numbers such as %.40s can be read in two ways; '%c' is taken to "
                     "be the decimal mark",
                     path, table->ambiguous_number, table->mark);
}

static bool emit(TableReader *reader, const Cancellation *cancellation) {
    for (size_t r = 0; r < reader->table.rows.count; r++) {
        if (is_cancelled(cancellation))
            return fail(reader->error, CANCELLED_MESSAGE);
        if (!take_row(reader, &reader->table.rows.items[r]))
            return false;
    }
    if (!catalog_emit(&reader->catalog, reader->builder, NO_DEVICE, reader->error))
        return false;
    Result *result = reader->builder->result;
    result->tool = TOOL_PLAIN_TABLE;
    result->decimal_mark = reader->table.mark;
    result->is_mark_guessed = reader->table.ambiguous_number;
    if (reader->catalog.has_single_time)
        result->lone_advice =
            "a single row has no spread to judge by; append more runs to the table";
    builder_add_device(reader->builder, (Device){.id = NO_DEVICE, .name = UNKNOWN_DEVICE});
    warn(reader);
    return true;
}

static ReadOutcome read_table(TableReader *reader, const ValueColumns *values,
                              const Cancellation *cancellation) {
    add_known_units(&reader->table);
    if (!(reader->table.rows.count || fail(reader->error, "the table has no rows")) ||
        !take_named_columns(reader, values))
        return READ_FAILED;
    if (!assign_roles(reader, &values->renames)) {
        error_set(reader->error, "the columns that --value names hold no numbers");
        return READ_NOT_A_RESULT;
    }
    if (are_variants(reader, values))
        make_variants(reader);
    return emit(reader, cancellation) ? READ_DONE : READ_FAILED;
}

ReadOutcome plain_table_read(Json *json, const ValueColumns *values, Builder *builder) {
    Csv csv = {json->start, .end = json->end, .error = json->error};
    if (!csv_find_header(&csv, names_a_value, values)) {
        error_set(json->error, "it has no column that --value names");
        return READ_NOT_A_RESULT;
    }
    TableReader reader = {.builder = builder, .error = json->error};
    ReadOutcome outcome =
        csv_table_read(&reader.table, &csv, names_a_value, values, json->cancellation)
            ? read_table(&reader, values, json->cancellation)
            : READ_FAILED;
    catalog_release(&reader.catalog);
    csv_table_release(&reader.table);
    vec_release(&reader.measured);
    buf_release(&reader.key);
    csv_release(&csv);
    return outcome;
}

// Suggesting the columns to name.

static size_t count_numbers(const Csv *line) {
    size_t count = 0;
    for (size_t i = 0; i < line->starts.count; i++)
        count += local_number_is_valid(csv_cell(line, i));
    return count;
}

// A header is followed by a row of its width that has more numbers. The context is the text's end.
static bool precedes_row(const Csv *line, const void *end) {
    Csv next = {line->end, end, .separator = line->separator};
    csv_skip_line(&next);
    bool fits = csv_next(&next) && next.starts.count == line->starts.count &&
                csv_width(&next) <= csv_width(line) && count_numbers(&next) > count_numbers(line);
    csv_release(&next);
    return fits;
}

static void add_value_option(const CsvColumn *column, Buf *options) {
    buf_add(options, " --value ");
    text_shell_quote(options, column->name);
}

// Failing any column that looks measured, the last that has numbers.
static void suggest_values(const CsvTable *table, Buf *options) {
    enum { LONGEST = 200 };
    const CsvColumn *last = NULL;
    for (size_t i = 0; i < table->columns.count && options->length < LONGEST; i++) {
        const CsvColumn *column = &table->columns.items[i];
        last = column->numbers ? column : last;
        if (column->numbers &&
            (is_time_or_rate(column->heading.unit) || has_measured_digits(column)))
            add_value_option(column, options);
    }
    if (last && !options->length)
        add_value_option(last, options);
}

// A message has room for so many. Measurements usually come last, so the first give way.
static void list_columns(const CsvTable *table, Buf *columns) {
    enum { LONGEST = 500 };
    size_t first = table->columns.count, length = 0;
    while (first && (length += strlen(table->columns.items[first - 1].name) + 2) < LONGEST)
        first--;
    buf_add(columns, first ? "..." : "");
    for (size_t i = first; i < table->columns.count; i++) {
        buf_separate(columns, ", ");
        buf_add(columns, table->columns.items[i].name);
    }
}

bool plain_table_describe(const char *text, Buf *columns, Buf *options) {
    enum { ENOUGH_BYTES = 1 << 16 };
    char *head = string_printf("%.*s", ENOUGH_BYTES, text);
    Error ignored; // the rows before a bad one are enough
    Csv csv = {head, .end = head + strlen(head), .error = &ignored};
    CsvTable table = {0};
    if (csv_find_header(&csv, precedes_row, csv.end))
        csv_table_read(&table, &csv, NULL, NULL, NULL);
    size_t last = table.columns.count - 1;
    add_known_units(&table);
    csv_table_survey(&table, &last, !!table.columns.count);
    list_columns(&table, columns);
    suggest_values(&table, options);
    csv_table_release(&table);
    csv_release(&csv);
    free(head);
    return options->length;
}
