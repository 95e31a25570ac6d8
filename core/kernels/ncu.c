#include "core/kernels/ncu.h"

#include "core/base/text.h"
#include "core/kernels/counter.h"
#include "core/kernels/emit.h"
#include "core/kernels/roofline.h"
#include "core/kernels/sections.h"
#include "core/read/csv.h"
#include "core/read/local_number.h"

// ---- The rows of launches, among the log lines around them ----

typedef enum {
    NCU_ID,
    NCU_PROCESS,
    NCU_KERNEL,
    NCU_GRID,
    NCU_BLOCK,
    NCU_DEVICE,
    NCU_CAPABILITY,
    NCU_PUSHED_RANGES,
    NCU_STARTED_RANGES,
    NCU_SECTION, // this and the rest are only on the details page
    NCU_BODY,
    NCU_METRIC,
    NCU_UNIT,
    NCU_VALUE,
    NCU_COLUMN_COUNT,
} NcuColumn;

typedef struct {
    Csv csv;                          // at the current row
    size_t columns[NCU_COLUMN_COUNT]; // SIZE_MAX for one that the table lacks
    Strings names, units;             // by column; only the raw page has units
    size_t tables;                    // headers read so far
    char *first_error;                // the first "==ERROR==" line; or NULL
} NcuTable;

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

static bool is_details(const NcuTable *table) {
    return table->columns[NCU_METRIC] != SIZE_MAX && table->columns[NCU_VALUE] != SIZE_MAX;
}

// A cell of the current row; "" if the table or the row lacks it.
static const char *cell_of(const NcuTable *table, NcuColumn column) {
    return csv_cell(&table->csv, table->columns[column]);
}

// For a column of the raw page. Other headings, such as "Stream" and "Kernel Time", start with a
// capital.
static bool is_counter(const NcuTable *table, size_t column) {
    const char *name = table->names.items[column];
    return strstr(name, "__") || (*name >= 'a' && *name <= 'z' && !strchr(name, ' '));
}

static void skip_log_line(NcuTable *table) {
    const char *line = table->csv.at;
    if (!table->first_error && text_starts_with(line, "==ERROR=="))
        table->first_error = string_printf("%.*s", (int)strcspn(line, "\r\n"), line);
    csv_skip_line(&table->csv);
}

static void table_init(NcuTable *table, const char *text, size_t length, Error *error) {
    const char *header = find_header(text, is_header);
    header = header ? header : text + length;
    *table = (NcuTable){.csv = {text, text + length,
                                .separator = separator_of(header, strcspn(header, "\r\n")),
                                .error = error}};
    while (table->csv.at < header)
        skip_log_line(table);
}

static void table_release(NcuTable *table) {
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
    return !is_details(table) && !table->units.count && !*cell_of(table, NCU_ID) &&
           !*cell_of(table, NCU_KERNEL);
}

static size_t min_cells(const NcuTable *table) {
    return is_details(table) ? table->columns[NCU_VALUE] + 1 : table->names.count;
}

// The profiled program's own output may lie between the rows. A launch's row is told from it by a
// numeric ID, a kernel name and the number of cells.
static bool is_launch_row(const NcuTable *table) {
    const char *id = cell_of(table, NCU_ID);
    bool is_numbered = *id >= '0' && *id <= '9';
    bool is_wide = table->csv.starts.count >= min_cells(table);
    return *cell_of(table, NCU_KERNEL) ? is_wide || is_numbered
                                       : is_numbered && (is_wide || table->csv.is_quoted);
}

static bool check_row(NcuTable *table) {
    Csv *csv = &table->csv;
    if (is_details(table))
        return csv->starts.count >= min_cells(table) || csv_check_width(csv, min_cells(table));
    return csv_check_width(csv, min_cells(table)) &&
           (table->units.count || csv_fail(csv, "the row of units under the header is missing"));
}

// Steps to the next record that is neither blank nor a log line.
static bool next_record(NcuTable *table) {
    Csv *csv = &table->csv;
    do {
        while (csv->at < csv->end && text_starts_with(csv->at, "=="))
            skip_log_line(table);
        if (!csv_next(csv))
            return false;
    } while (!csv_width(csv) && !csv->is_truncated);
    return true;
}

// Steps to the next row of a launch, through as many tables as the text has. False at the end, and
// once the cursor has failed.
static bool next_row(NcuTable *table) {
    while (!table->csv.failed && next_record(table)) {
        const char *id = table->tables ? cell_of(table, NCU_ID) : "";
        if (table->csv.is_truncated)
            return csv_fail(&table->csv, "the file ends inside quotes");
        if (!(*id >= '0' && *id <= '9') && is_header(&table->csv))
            take_header(table);
        else if (table->tables && is_units_row(table))
            copy_cells(&table->csv, table->names.count, &table->units);
        else if (table->tables && is_launch_row(table))
            return check_row(table);
    }
    return false;
}

// ---- The launches and their counters ----

// Where values come from: a column of the raw page, or a label and its unit on the details page.
typedef struct {
    const NcuCounter *counter; // NULL for a column that holds none
    NcuUnit unit;
    bool has_unit, names_device;
} ValueSource;

typedef struct {
    NcuLaunches *out;
    NcuTable table;
    char mark;
    Buf key;
    Map launches_by_id, sources_by_label, sections_by_label;
    VEC(ValueSource) columns;
    size_t columns_table; // which table `columns` describes
    size_t value_budget;  // limits memory, which a sparse details page could make quadratic
    size_t bad_numbers;
} LaunchReader;

// The NUMA counters hold lists, such as "0,1", which say nothing about the decimal mark.
static void vote(DecimalMarkVotes *votes, const char *name, const char *unit, const char *cell) {
    if (strpbrk(cell, ".,") && !text_starts_with(name, "numa__"))
        decimal_mark_vote(votes, cell, ncu_unit(unit).is_whole);
}

static void vote_on_row(const NcuTable *table, DecimalMarkVotes *votes) {
    if (is_details(table)) {
        vote(votes, cell_of(table, NCU_METRIC), cell_of(table, NCU_UNIT),
             cell_of(table, NCU_VALUE));
        return;
    }
    for (size_t i = 0; i < table->names.count; i++)
        if (is_counter(table, i))
            vote(votes, table->names.items[i], table->units.items[i], csv_cell(&table->csv, i));
}

static char find_decimal_mark(const char *text, size_t length) {
    enum { ENOUGH_VOTES = 100, ENOUGH_BYTES = 4 << 20 };
    NcuTable table;
    DecimalMarkVotes votes = {0};
    Error ignored;
    table_init(&table, text, length, &ignored);
    const char *start = table.csv.at;
    while (votes.certain[0] + votes.certain[1] < ENOUGH_VOTES &&
           table.csv.at - start < ENOUGH_BYTES && next_row(&table))
        vote_on_row(&table, &votes);
    table_release(&table);
    return decimal_mark_by_majority(&votes);
}

static ValueSource source_for(LaunchReader *reader, const char *name, const char *unit) {
    return (ValueSource){ncu_launches_counter(reader->out, ncu_counter_info(name, ncu_unit(unit))),
                         ncu_unit(unit), .has_unit = *unit,
                         .names_device = text_equal(name, "device__attribute_display_name")};
}

static NcuLaunch *add_launch(LaunchReader *reader) {
    const NcuTable *table = &reader->table;
    NcuLaunch launch = {
        .kernel = cell_of(table, NCU_KERNEL),
        .grid = cell_of(table, NCU_GRID),
        .block = cell_of(table, NCU_BLOCK),
        .pushed_ranges = cell_of(table, NCU_PUSHED_RANGES),
        .started_ranges = cell_of(table, NCU_STARTED_RANGES),
        .capability = cell_of(table, NCU_CAPABILITY),
        .table = table->tables,
    };
    if (!local_number_parse(cell_of(table, NCU_DEVICE), reader->mark, 0, &launch.device))
        launch.device = NAN;
    return ncu_launches_add(reader->out, launch);
}

static bool grow_values(LaunchReader *reader, NcuLaunch *launch, size_t index) {
    if (index < launch->values.count)
        return true;
    size_t count = reader->out->counters.count, added = count - launch->values.count;
    if (added > reader->value_budget)
        return csv_fail(&reader->table.csv, "too many metrics that only a few launches have");
    reader->value_budget -= added;
    launch->values.items = mem_resize(launch->values.items, count, sizeof(double));
    for (launch->values.capacity = count; launch->values.count < count;)
        launch->values.items[launch->values.count++] = NAN;
    return true;
}

// Text is expected only in a column with no unit, such as a cache's configuration. Elsewhere it
// gets a warning, and as a duration it is an error.
static bool take_non_number(LaunchReader *reader, NcuLaunch *launch, const ValueSource *source,
                            const char *cell) {
    if (local_number_is_absent(cell))
        return true;
    if (source->counter->info.preference)
        return csv_fail(&reader->table.csv, "the duration '%.40s' is not a number", cell);
    if (source->names_device)
        launch->device_name = map_intern(&reader->out->texts, cell);
    if (source->has_unit && !reader->bad_numbers++)
        vec_push(&reader->out->warnings,
                 string_printf("line %zu: '%.40s' is not a number, so it is left out of %.100s, "
                               "as are any others like it",
                               reader->table.csv.line, cell, source->counter->info.name));
    return true;
}

// If a launch lists a counter twice, the first counts.
static bool take_value(LaunchReader *reader, NcuLaunch *launch, const ValueSource *source,
                       const char *cell) {
    double value;
    if (!local_number_parse(cell, reader->mark, source->unit.power, &value))
        return take_non_number(reader, launch, source, cell);
    if (source->counter->info.preference && source->unit.unit != UNIT_SECONDS)
        return csv_fail(&reader->table.csv, "the unit of " DURATION_COUNTER " is not one of time");
    if (!grow_values(reader, launch, source->counter->index))
        return false;
    if (isnan(launch->values.items[source->counter->index]))
        launch->values.items[source->counter->index] = value;
    return true;
}

static void describe_columns(LaunchReader *reader) {
    const NcuTable *table = &reader->table;
    reader->columns.count = 0;
    reader->columns_table = table->tables;
    for (size_t i = 0; i < table->names.count; i++)
        vec_push(&reader->columns, is_counter(table, i) ? source_for(reader, table->names.items[i],
                                                                     table->units.items[i])
                                                        : (ValueSource){0});
}

static bool read_raw_row(LaunchReader *reader) {
    if (reader->columns_table != reader->table.tables)
        describe_columns(reader);
    NcuLaunch *launch = add_launch(reader);
    for (size_t i = 0; i < reader->columns.count; i++)
        if (reader->columns.items[i].counter &&
            !take_value(reader, launch, &reader->columns.items[i], csv_cell(&reader->table.csv, i)))
            return false;
    return true;
}

// The name of the counter behind a label of the details page, which the caller frees. A label may
// give that name in parentheses. An unknown label is used as the name, with its section added if
// another section has used the same label.
static char *name_for_label(LaunchReader *reader, const char *label, const char *unit) {
    const char *bracket = strrchr(label, '('),
               *known = ncu_counter_for_label(label, ncu_unit(unit));
    if (known || (!bracket && strstr(label, "__")))
        return mem_string(known ? known : label);
    if (bracket && strstr(bracket, "__") && text_ends_with(bracket, ")"))
        return string_printf("%.*s", (int)strlen(bracket) - 2, bracket + 1);
    const char *body = cell_of(&reader->table, NCU_BODY);
    const char *place =
        map_intern(&reader->out->texts, *body ? body : cell_of(&reader->table, NCU_SECTION));
    bool is_first = map_first(&reader->sections_by_label, label, place) == place;
    return is_first ? mem_string(label) : string_printf("%s (%s)", label, place);
}

static const char *key_of(LaunchReader *reader, NcuColumn first, NcuColumn last) {
    buf_truncate(&reader->key, 0);
    buf_printf(&reader->key, "%zu", reader->table.tables);
    for (NcuColumn column = first; column <= last; column++) {
        buf_add_char(&reader->key, '\1');
        buf_add(&reader->key, cell_of(&reader->table, column));
    }
    return buf_text(&reader->key);
}

// A row without a label holds advice from one of ncu's rules, and no value.
static bool read_details_row(LaunchReader *reader) {
    const NcuTable *table = &reader->table;
    const char *label = cell_of(table, NCU_METRIC), *unit = cell_of(table, NCU_UNIT);
    void **launch = map_slot(&reader->launches_by_id, key_of(reader, NCU_ID, NCU_KERNEL));
    *launch = *launch ? *launch : add_launch(reader);
    if (!*label)
        return true;
    ValueSource *source = map_object(&reader->sources_by_label,
                                     key_of(reader, NCU_SECTION, NCU_UNIT), sizeof *source);
    if (!source->counter) {
        char *name = name_for_label(reader, label, unit);
        *source = source_for(reader, name, unit);
        free(name);
    }
    return take_value(reader, *launch, source, cell_of(table, NCU_VALUE));
}

// Older versions of ncu have no Device column, and give the id only as a counter.
static bool assign_devices(NcuLaunches *launches, Error *error) {
    for (size_t i = 0; i < launches->launches.count; i++) {
        NcuLaunch *launch = launches->launches.items[i];
        double id = launch->device;
        if (isnan(id))
            id = ncu_launch_value_named(launches, launch, "device__attribute_device_index");
        launch->device = isnan(id) ? 0 : id;
        if (id < 0 || id > DEVICE_ID_LIMIT || id > floor(id))
            return fail(error, "device %g is not an id from 0 to %d, in a launch of %.100s", id,
                        DEVICE_ID_LIMIT, launch->kernel);
    }
    return true;
}

static bool read_launches(LaunchReader *reader, const Cancellation *cancellation) {
    NcuTable *table = &reader->table;
    NcuLaunches *launches = reader->out;
    bool valid = true;
    while (valid && !is_cancelled(cancellation) && next_row(table))
        valid = is_details(table) ? read_details_row(reader) : read_raw_row(reader);
    if (table->first_error) {
        vec_push(
            &launches->warnings,
            string_printf("launches may be missing, since ncu said: %.300s", table->first_error));
        launches->error = arena_string(&launches->arena, table->first_error);
    }
    return !table->csv.failed && assign_devices(launches, table->csv.error) &&
           (launches->launches.count || fail(table->csv.error, "the export lists no launches"));
}

// In a cell, each range is in doubled quotes, and the next range or the cell's own quote follows.
// Returns the closing pair; NULL if the line has none.
static const char *end_of_range(const char *at) {
    for (; *(at += strcspn(at, "\"\r\n")) == '"'; at++)
        if (text_starts_with(at, "\"\" \"") || text_starts_with(at, "\"\"  \"\"") ||
            text_starts_with(at, "\"\"\",\""))
            return at;
    return NULL;
}

// ncu does not escape a quote in the name of an NVTX range, which then ends its cell early. This
// copies the text with apostrophes for such quotes, and leaves `out` empty if there are none.
static void mend_range_names(const char *text, size_t length, Buf *out) {
    const char *copied = text, *at = strstr(text, headings[NCU_PUSHED_RANGES]);
    while (at && (at = strstr(at, " \"\""))) {
        at += strlen(" \"\"");
        const char *end = end_of_range(at);
        for (; end && (at = memchr(at, '"', (size_t)(end - at))); at = copied) {
            buf_add_bytes(out, copied, (size_t)(at - copied));
            buf_add_char(out, '\'');
            copied = at + 1;
        }
        at = end ? end + strlen("\"\"") : at + strcspn(at, "\r\n");
    }
    if (out->length)
        buf_add_bytes(out, copied, length - (size_t)(copied - text));
}

ReadOutcome ncu_read(Json *json, Builder *builder) {
    if (!ncu_table_is_in(json->start))
        return READ_NOT_A_RESULT;
    Buf mended = {0};
    size_t length = (size_t)(json->end - json->start);
    mend_range_names(json->start, length, &mended);
    const char *text = mended.length ? buf_text(&mended) : json->start;
    NcuLaunches launches = {0};
    LaunchReader reader = {&launches, .mark = find_decimal_mark(text, length),
                           .value_budget = length + (1 << 20)};
    table_init(&reader.table, text, length, json->error);
    bool valid = read_launches(&reader, json->cancellation);
    table_release(&reader.table);
    buf_release(&reader.key);
    map_release(&reader.launches_by_id);
    map_release(&reader.sources_by_label);
    map_release(&reader.sections_by_label);
    vec_release(&reader.columns);
    if (valid) {
        ncu_join_sections(&launches);
        ncu_emit(&launches, json->cancellation, builder);
    }
    ncu_launches_release(&launches);
    buf_release(&mended);
    return valid && json_can_continue(json) ? READ_DONE : READ_FAILED;
}
