#include "core/kernels/launches.h"

#include "core/base/text.h"
#include "core/kernels/counter.h"
#include "core/kernels/roofline.h"
#include "core/kernels/table.h"
#include "core/model/builder.h"
#include "core/read/local_number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// Where values come from: a column of the raw page, or a label and its unit on the details page.
typedef struct {
    const NcuCounter *counter; // NULL for a column that holds none
    NcuUnit unit;
    bool has_unit, names_device;
} Source;

typedef struct {
    NcuLaunches *out;
    NcuTable table;
    char mark;
    Error *error;
    Buf key;
    Map texts, launches_by_id, sources_by_label, sections_by_label;
    VEC(Source) columns;
    size_t columns_table; // which table `columns` describes
    size_t room;          // for values; a sparse details page could ask for the square of its size
    size_t garbled;
} Reading;

// The NUMA counters hold lists, such as "0,1".
static void vote(MarkVotes *votes, const char *name, const char *unit, const char *cell) {
    if (strpbrk(cell, ".,") && !text_starts_with(name, "numa__"))
        mark_vote(votes, cell, ncu_unit(unit).is_whole);
}

static void vote_on_row(const NcuTable *table, MarkVotes *votes) {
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
    enum { ENOUGH_PROOFS = 100, ENOUGH_BYTES = 4 << 20 };
    NcuTable table;
    MarkVotes votes = {0};
    Error found_again_later;
    ncu_table_init(&table, text, length);
    const char *start = table.csv.at;
    while (votes.proofs[0] + votes.proofs[1] < ENOUGH_PROOFS &&
           table.csv.at - start < ENOUGH_BYTES && ncu_table_next(&table, &found_again_later))
        vote_on_row(&table, &votes);
    ncu_table_release(&table);
    return mark_elected(&votes);
}

static const char *shared_text(Reading *reading, const char *text) {
    void **slot = map_slot(&reading->texts, text);
    if (!*slot)
        *slot = arena_string(&reading->out->arena, text);
    return *slot;
}

static Source source_for(Reading *reading, const char *name, const char *unit) {
    NcuLaunches *out = reading->out;
    Source source = {.unit = ncu_unit(unit),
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

static NcuLaunch *add_launch(Reading *reading) {
    const NcuTable *table = &reading->table;
    NcuLaunch launch = {
        .kernel = shared_text(reading, ncu_table_cell(table, NCU_KERNEL)),
        .grid = shared_text(reading, ncu_table_cell(table, NCU_GRID)),
        .block = shared_text(reading, ncu_table_cell(table, NCU_BLOCK)),
        .pushed_ranges = shared_text(reading, ncu_table_cell(table, NCU_PUSHED_RANGES)),
        .started_ranges = shared_text(reading, ncu_table_cell(table, NCU_STARTED_RANGES)),
        .device_name = "",
        .capability = shared_text(reading, ncu_table_cell(table, NCU_CAPABILITY)),
    };
    if (!local_number_parse(ncu_table_cell(table, NCU_DEVICE), reading->mark, 0, &launch.device))
        launch.device = NAN;
    vec_push(&reading->out->launches, arena_copy(&reading->out->arena, &launch, 1, sizeof launch));
    return *vec_last(&reading->out->launches);
}

static bool make_room(Reading *reading, NcuLaunch *launch, size_t index) {
    if (index < launch->values.count)
        return true;
    size_t count = reading->out->counters.count, added = count - launch->values.count;
    if (added > reading->room)
        return fail(reading->error, "line %zu: too many metrics that only a few launches have",
                    reading->table.csv.line);
    reading->room -= added;
    launch->values.items = mem_resize(launch->values.items, count, sizeof(double));
    for (launch->values.capacity = count; launch->values.count < count;)
        launch->values.items[launch->values.count++] = NAN;
    return true;
}

static bool is_absent(const char *cell) {
    static const char *const words[] = {"", "nan", "-nan", "inf", "-inf", "n/a", "no data"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    return text_ends_with(cell, " n/a") || text_ends_with(cell, " nan");
}

// A column with no unit may hold text, such as a cache's configuration.
static bool take_other(Reading *reading, NcuLaunch *launch, const Source *source,
                       const char *cell) {
    if (is_absent(cell))
        return true;
    if (source->counter->info.preference)
        return fail(reading->error, "line %zu: the duration '%.40s' is not a number",
                    reading->table.csv.line, cell);
    if (source->names_device)
        launch->device_name = shared_text(reading, cell);
    if (source->has_unit && !reading->garbled++)
        vec_push(&reading->out->warnings,
                 string_printf("line %zu: '%.40s' is not a number, so it is left out of %.100s, "
                               "as are any others like it",
                               reading->table.csv.line, cell, source->counter->info.name));
    return true;
}

// If a launch lists a counter twice, the first counts.
static bool take_value(Reading *reading, NcuLaunch *launch, const Source *source,
                       const char *cell) {
    double value;
    if (!local_number_parse(cell, reading->mark, source->unit.power, &value))
        return take_other(reading, launch, source, cell);
    if (source->counter->info.preference && source->unit.unit != UNIT_SECONDS)
        return fail(reading->error, "line %zu: the unit of " DURATION_COUNTER " is not one of time",
                    reading->table.csv.line);
    if (!make_room(reading, launch, source->counter->index))
        return false;
    if (isnan(launch->values.items[source->counter->index]))
        launch->values.items[source->counter->index] = value;
    return true;
}

static void describe_columns(Reading *reading) {
    const NcuTable *table = &reading->table;
    reading->columns.count = 0;
    reading->columns_table = table->tables;
    for (size_t i = 0; i < table->names.count; i++)
        vec_push(&reading->columns,
                 ncu_table_is_counter(table, i)
                     ? source_for(reading, table->names.items[i], table->units.items[i])
                     : (Source){0});
}

static bool read_raw_row(Reading *reading) {
    if (reading->columns_table != reading->table.tables)
        describe_columns(reading);
    NcuLaunch *launch = add_launch(reading);
    for (size_t i = 0; i < reading->columns.count; i++)
        if (reading->columns.items[i].counter &&
            !take_value(reading, launch, &reading->columns.items[i],
                        csv_cell(&reading->table.csv, i)))
            return false;
    return true;
}

// A label may come with its counter's name in brackets. One that is not known stands for itself,
// with its place in the report added if another place has used it. The caller frees the name.
static char *name_for_label(Reading *reading, const char *label, const char *unit) {
    const char *bracket = strrchr(label, '('),
               *known = ncu_counter_for_label(label, ncu_unit(unit));
    if (known || (!bracket && strstr(label, "__")))
        return mem_string(known ? known : label);
    if (bracket && strstr(bracket, "__") && text_ends_with(bracket, ")"))
        return string_printf("%.*s", (int)strlen(bracket) - 2, bracket + 1);
    const char *body = ncu_table_cell(&reading->table, NCU_BODY);
    const char *place =
        shared_text(reading, *body ? body : ncu_table_cell(&reading->table, NCU_SECTION));
    void **first_place = map_slot(&reading->sections_by_label, label);
    *first_place = *first_place ? *first_place : (void *)place;
    return *first_place == place ? mem_string(label) : string_printf("%s (%s)", label, place);
}

static void **slot_for(Reading *reading, Map *map, NcuColumn first, NcuColumn last) {
    buf_truncate(&reading->key, 0);
    buf_printf(&reading->key, "%zu", reading->table.tables);
    for (NcuColumn column = first; column <= last; column++) {
        buf_add_char(&reading->key, '\1');
        buf_add(&reading->key, ncu_table_cell(&reading->table, column));
    }
    return map_slot(map, buf_text(&reading->key));
}

// A row without a label holds a rule's advice.
static bool read_details_row(Reading *reading) {
    const NcuTable *table = &reading->table;
    const char *label = ncu_table_cell(table, NCU_METRIC), *unit = ncu_table_cell(table, NCU_UNIT);
    void **launch = slot_for(reading, &reading->launches_by_id, NCU_ID, NCU_KERNEL);
    *launch = *launch ? *launch : add_launch(reading);
    if (!*label)
        return true;
    void **source = slot_for(reading, &reading->sources_by_label, NCU_SECTION, NCU_UNIT);
    if (!*source) {
        char *name = name_for_label(reading, label, unit);
        Source found = source_for(reading, name, unit);
        *source = arena_copy(&reading->out->arena, &found, 1, sizeof found);
        free(name);
    }
    return take_value(reading, *launch, *source, ncu_table_cell(table, NCU_VALUE));
}

// Older versions have no column for it, only a counter.
static bool settle_devices(NcuLaunches *launches, Error *error) {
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

static void reading_release(Reading *reading) {
    ncu_table_release(&reading->table);
    buf_release(&reading->key);
    map_release(&reading->texts);
    map_release(&reading->launches_by_id);
    map_release(&reading->sources_by_label);
    map_release(&reading->sections_by_label);
    vec_release(&reading->columns);
}

bool ncu_launches_read(NcuLaunches *launches, const char *text, size_t length,
                       const Cancellation *cancellation, Error *error) {
    *launches = (NcuLaunches){0};
    Reading reading = {launches, .mark = find_decimal_mark(text, length), .error = error,
                       .room = length + (1 << 20)};
    NcuTable *table = &reading.table;
    ncu_table_init(table, text, length);
    bool valid = true;
    while (valid && !is_cancelled(cancellation) && ncu_table_next(table, error))
        valid = ncu_table_is_details(table) ? read_details_row(&reading) : read_raw_row(&reading);
    valid = valid && !table->failed && settle_devices(launches, error) &&
            (launches->launches.count || fail(error, "the export lists no launches"));
    if (table->complaint)
        vec_push(
            &launches->warnings,
            string_printf("launches may be missing, since ncu said: %.300s", table->complaint));
    reading_release(&reading);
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
