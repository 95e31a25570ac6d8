#include "core/kernels/launches.h"

#include "core/base/text.h"
#include "core/kernels/counter.h"
#include "core/kernels/roofline.h"
#include "core/kernels/table.h"
#include "core/model/builder.h"
#include "core/read/local_number.h"

#include <string.h>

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
    Error *error;
    Buf key;
    Map texts, launches_by_id, sources_by_label, sections_by_label;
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
    if (ncu_table_is_details(table)) {
        vote(votes, ncu_table_cell(table, NCU_METRIC), ncu_table_cell(table, NCU_UNIT),
             ncu_table_cell(table, NCU_VALUE));
        return;
    }
    for (size_t i = 0; i < table->names.count; i++)
        if (ncu_table_is_counter(table, i))
            vote(votes, table->names.items[i], table->units.items[i], csv_cell(&table->csv, i));
}

static char find_decimal_mark(const char *text, size_t length) {
    enum { ENOUGH_VOTES = 100, ENOUGH_BYTES = 4 << 20 };
    NcuTable table;
    DecimalMarkVotes votes = {0};
    Error ignored;
    ncu_table_init(&table, text, length);
    const char *start = table.csv.at;
    while (votes.certain[0] + votes.certain[1] < ENOUGH_VOTES &&
           table.csv.at - start < ENOUGH_BYTES && ncu_table_next(&table, &ignored))
        vote_on_row(&table, &votes);
    ncu_table_release(&table);
    return decimal_mark_by_majority(&votes);
}

static const char *intern(LaunchReader *reader, const char *text) {
    void **slot = map_slot(&reader->texts, text);
    if (!*slot)
        *slot = arena_string(&reader->out->arena, text);
    return *slot;
}

static ValueSource source_for(LaunchReader *reader, const char *name, const char *unit) {
    NcuLaunches *out = reader->out;
    ValueSource source = {.unit = ncu_unit(unit),
                          .has_unit = *unit,
                          .names_device = text_equal(name, "device__attribute_display_name")};
    void **slot = map_slot(&out->counters_by_name, name);
    if (!*slot) {
        NcuCounter counter = {ncu_counter_info(arena_string(&out->arena, name), source.unit),
                              out->counters.count};
        *slot = arena_copy(&out->arena, &counter, 1, sizeof counter);
        vec_push(&out->counters, *slot);
    }
    source.counter = *slot;
    return source;
}

static NcuLaunch *add_launch(LaunchReader *reader) {
    const NcuTable *table = &reader->table;
    NcuLaunch launch = {
        .kernel = intern(reader, ncu_table_cell(table, NCU_KERNEL)),
        .grid = intern(reader, ncu_table_cell(table, NCU_GRID)),
        .block = intern(reader, ncu_table_cell(table, NCU_BLOCK)),
        .pushed_ranges = intern(reader, ncu_table_cell(table, NCU_PUSHED_RANGES)),
        .started_ranges = intern(reader, ncu_table_cell(table, NCU_STARTED_RANGES)),
        .device_name = "",
        .capability = intern(reader, ncu_table_cell(table, NCU_CAPABILITY)),
        .table = table->tables,
    };
    if (!local_number_parse(ncu_table_cell(table, NCU_DEVICE), reader->mark, 0, &launch.device))
        launch.device = NAN;
    vec_push(&reader->out->launches, arena_copy(&reader->out->arena, &launch, 1, sizeof launch));
    return *vec_last(&reader->out->launches);
}

static bool grow_values(LaunchReader *reader, NcuLaunch *launch, size_t index) {
    if (index < launch->values.count)
        return true;
    size_t count = reader->out->counters.count, added = count - launch->values.count;
    if (added > reader->value_budget)
        return fail(reader->error, "line %zu: too many metrics that only a few launches have",
                    reader->table.csv.line);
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
        return fail(reader->error, "line %zu: the duration '%.40s' is not a number",
                    reader->table.csv.line, cell);
    if (source->names_device)
        launch->device_name = intern(reader, cell);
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
        return fail(reader->error, "line %zu: the unit of " DURATION_COUNTER " is not one of time",
                    reader->table.csv.line);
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
        vec_push(&reader->columns,
                 ncu_table_is_counter(table, i)
                     ? source_for(reader, table->names.items[i], table->units.items[i])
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
    const char *body = ncu_table_cell(&reader->table, NCU_BODY);
    const char *place = intern(reader, *body ? body : ncu_table_cell(&reader->table, NCU_SECTION));
    void **first_place = map_slot(&reader->sections_by_label, label);
    *first_place = *first_place ? *first_place : (void *)place;
    return *first_place == place ? mem_string(label) : string_printf("%s (%s)", label, place);
}

static void **slot_for(LaunchReader *reader, Map *map, NcuColumn first, NcuColumn last) {
    buf_truncate(&reader->key, 0);
    buf_printf(&reader->key, "%zu", reader->table.tables);
    for (NcuColumn column = first; column <= last; column++) {
        buf_add_char(&reader->key, '\1');
        buf_add(&reader->key, ncu_table_cell(&reader->table, column));
    }
    return map_slot(map, buf_text(&reader->key));
}

// A row without a label holds advice from one of ncu's rules, and no value.
static bool read_details_row(LaunchReader *reader) {
    const NcuTable *table = &reader->table;
    const char *label = ncu_table_cell(table, NCU_METRIC), *unit = ncu_table_cell(table, NCU_UNIT);
    void **launch = slot_for(reader, &reader->launches_by_id, NCU_ID, NCU_KERNEL);
    *launch = *launch ? *launch : add_launch(reader);
    if (!*label)
        return true;
    void **source = slot_for(reader, &reader->sources_by_label, NCU_SECTION, NCU_UNIT);
    if (!*source) {
        char *name = name_for_label(reader, label, unit);
        ValueSource found = source_for(reader, name, unit);
        *source = arena_copy(&reader->out->arena, &found, 1, sizeof found);
        free(name);
    }
    return take_value(reader, *launch, *source, ncu_table_cell(table, NCU_VALUE));
}

// Older versions of ncu have no Device column, and give the id only as a counter.
static bool assign_devices(NcuLaunches *launches, Error *error) {
    const NcuCounter *index =
        map_get(&launches->counters_by_name, "device__attribute_device_index");
    for (size_t i = 0; i < launches->launches.count; i++) {
        NcuLaunch *launch = launches->launches.items[i];
        double id = isnan(launch->device) ? ncu_launch_value(launch, index) : launch->device;
        launch->device = isnan(id) ? 0 : id;
        if (id < 0 || id > DEVICE_ID_LIMIT || id > floor(id))
            return fail(error, "device %g is not an id from 0 to %d, in a launch of %.100s", id,
                        DEVICE_ID_LIMIT, launch->kernel);
    }
    return true;
}

static void reading_release(LaunchReader *reader) {
    ncu_table_release(&reader->table);
    buf_release(&reader->key);
    map_release(&reader->texts);
    map_release(&reader->launches_by_id);
    map_release(&reader->sources_by_label);
    map_release(&reader->sections_by_label);
    vec_release(&reader->columns);
}

bool ncu_launches_read(NcuLaunches *launches, const char *text, size_t length,
                       const Cancellation *cancellation, Error *error) {
    *launches = (NcuLaunches){0};
    LaunchReader reader = {launches, .mark = find_decimal_mark(text, length), .error = error,
                           .value_budget = length + (1 << 20)};
    NcuTable *table = &reader.table;
    ncu_table_init(table, text, length);
    bool valid = true;
    while (valid && !is_cancelled(cancellation) && ncu_table_next(table, error))
        valid = ncu_table_is_details(table) ? read_details_row(&reader) : read_raw_row(&reader);
    valid = valid && !table->failed && assign_devices(launches, error) &&
            (launches->launches.count || fail(error, "the export lists no launches"));
    if (table->first_error)
        vec_push(
            &launches->warnings,
            string_printf("launches may be missing, since ncu said: %.300s", table->first_error));
    launches->error =
        table->first_error ? arena_string(&launches->arena, table->first_error) : NULL;
    reading_release(&reader);
    return valid;
}

void ncu_launches_release(NcuLaunches *launches) {
    for (size_t i = 0; i < launches->launches.count; i++)
        vec_release(&launches->launches.items[i]->values);
    vec_release(&launches->launches);
    vec_release(&launches->counters);
    map_release(&launches->counters_by_name);
    strings_release(&launches->warnings);
    arena_release(&launches->arena);
}

double ncu_launch_value(const NcuLaunch *launch, const NcuCounter *counter) {
    return counter && counter->index < launch->values.count ? launch->values.items[counter->index]
                                                            : NAN;
}
