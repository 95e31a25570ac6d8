#include "core/tabular/states.h"

#include "core/base/numbering.h"
#include "core/base/text.h"
#include "core/kernels/name.h"
#include "core/kernels/totals.h"
#include "core/kernels/trace.h"
#include "core/read/local_number.h"
#include "core/tabular/checks.h"
#include "core/tabular/key.h"
#include "core/tabular/measured.h"

#include <ctype.h>
#include <strings.h>

#define BENCHMARK_NAME "table"

enum { STATE_LIMIT = 2000000 };

typedef struct {
    const Cells *cells;
    const Roles *roles;
    Builder *builder;
    Error *error;
    Arena arena;
    Measurements measurements;
    VEC(Key) keys;
    LineChecks checks;
    const CellColumn *kernels, *counts, *statistics; // or NULL
    const MeasuredColumn *launch_time;               // NULL unless it has kernels
    const char *variant_axis;
    uint32_t *next_rows;     // by row: the next of its state, or NO_ROW
    Measure measure;         // for one column at a time
    VEC(double) means;       // from its rows of aggregates
    const char *skip_reason; // of the current state
    bool has_error, may_be_stub;
    size_t missing, first_missing_line; // cells of the values that hold no number
    bool has_single_value;
} Maker;

// The measurement that is the time of one launch, if the table lists an application's kernels.
static const MeasuredColumn *find_launch_time(const Maker *maker) {
    const Measurements *all = &maker->measurements;
    if (all->has_variants || !layout_lists_kernels(maker->cells))
        return NULL;
    for (const MeasuredColumn *each = all->columns.items; each < vec_end(&all->columns); each++) {
        const LayoutColumn *listed =
            layout_column(maker->cells->layout, maker->cells->columns.items[each->column].name);
        if (listed && listed->role == ROLE_VALUE)
            return each;
    }
    return NULL;
}

static void take_columns(Maker *maker, const Renames *renames) {
    for (size_t i = 0; i < maker->cells->columns.count; i++) {
        const CellColumn *column = &maker->cells->columns.items[i];
        Role role = maker->roles->columns[i].role;
        bool is_ignored = renames_drop_axis(renames, maker->roles->columns[i].name);
        if (role == ROLE_KERNEL && (maker->launch_time = find_launch_time(maker)))
            maker->kernels = column;
        else if (role == ROLE_KEY || role == ROLE_KERNEL || is_ignored)
            vec_push(&maker->keys,
                     key_new(maker->cells, maker->roles, i, !is_ignored, &maker->arena));
        Check check = check_new(maker->cells, maker->roles, i, is_ignored, &maker->arena);
        if (check.by_code)
            vec_push(&maker->checks.list, check);
        maker->counts = role == ROLE_COUNT ? column : maker->counts;
        maker->statistics = role == ROLE_STATISTIC ? column : maker->statistics;
    }
}

// Which rows are one state.

static bool is_left_out(const Maker *maker, size_t row) {
    return maker->statistics && statistic_is_fit(column_text(maker->statistics, row));
}

// A time and a size are never samples of one state.
static void mix_units(const Maker *maker, uint64_t *hashes) {
    const MeasuredColumn *value = maker->measurements.columns.items;
    if (value->unit_column == SIZE_MAX || maker->statistics)
        return;
    const CellColumn *units = &maker->cells->columns.items[value->unit_column];
    uint64_t *by_code = mem_zeroed(units->texts.count, sizeof *by_code);
    for (size_t code = 1; code < units->texts.count; code++) {
        Heading unit = heading_with_unit(NO_UNIT, units->texts.items[code]);
        by_code[code] = hash_text(unit.unit, unit.unknown_unit.text);
        by_code[0] = by_code[1]; // a row that failed may have none
    }
    for (size_t row = 0; row < maker->cells->lines.count; row++)
        hashes[row] = hash_number(hashes[row], by_code[units->codes.items[row]]);
    free(by_code);
}

typedef struct {
    uint32_t kernel, row; // a code, and the state's first row
} StateStart;

typedef VEC(StateStart) StateStarts;

static int by_kernel_and_row(const void *a, const void *b) {
    const StateStart *left = a, *right = b;
    if (left->kernel != right->kernel)
        return left->kernel < right->kernel ? -1 : 1;
    return (left->row > right->row) - (left->row < right->row);
}

// Links the rows of each state.
static StateStarts find_states(Maker *maker) {
    size_t count = maker->cells->lines.count;
    uint64_t *hashes = mem_zeroed(count, sizeof *hashes);
    for (size_t row = 0; row < count && maker->kernels; row++)
        hashes[row] = hash_number(0, maker->kernels->codes.items[row]);
    for (const Key *key = maker->keys.items; key < vec_end(&maker->keys); key++)
        for (size_t row = 0; row < count && key->identifies; row++)
            hashes[row] = hash_number(hashes[row], key_hash(key, row));
    mix_units(maker, hashes);
    Numbering states = {0};
    numbering_reserve(&states, count);
    uint32_t *lasts = mem_to_fill(count, sizeof *lasts); // by state
    StateStarts starts = {0};
    maker->next_rows = arena_alloc(&maker->arena, count * sizeof *maker->next_rows);
    for (uint32_t row = 0; row < count; row++) {
        size_t state = numbering_add(&states, hashes[row]);
        maker->next_rows[row] = NO_ROW;
        if (state < starts.count)
            maker->next_rows[lasts[state]] = row;
        else
            vec_push(&starts,
                     (StateStart){maker->kernels ? maker->kernels->codes.items[row] : 0, row});
        lasts[state] = row;
    }
    if (maker->kernels)
        vec_sort(&starts, by_kernel_and_row);
    free(lasts);
    numbering_release(&states);
    free(hashes);
    return starts;
}

// One state.

static void skip(Maker *maker, const char *reason, bool is_error) {
    if (!maker->skip_reason || (is_error && !maker->has_error))
        maker->skip_reason = reason;
    maker->has_error |= is_error;
}

// A state is skipped only if all of its lines are. A line that did not run has fillers such as NaN
// and False in its other cells, so those are just symptoms.
static void take_outcomes(Maker *maker, uint32_t first) {
    LineChecks *checks = &maker->checks;
    line_checks_enter_state(checks, first);
    bool has_run = false;
    for (uint32_t row = first; row != NO_ROW && !has_run; row = maker->next_rows[row])
        has_run = !line_not_run(checks, row);
    if (!has_run)
        skip(maker, line_not_run(checks, first)->said, false);
    maker->may_be_stub = has_run;
    for (uint32_t row = first; row != NO_ROW; row = maker->next_rows[row]) {
        const CellCheck *not_run = line_not_run(checks, row);
        maker->may_be_stub &= not_run || line_may_be_stub(checks, row);
        for (const Check *check = checks->list.items; check < vec_end(&checks->list); check++) {
            const CellCheck *own = check_at(check, row);
            bool has_failed = own->outcome == OUTCOME_FAILED || own->outcome == OUTCOME_UNKNOWN;
            if (own->symptom && (!not_run || own->outcome != OUTCOME_SKIPPED))
                builder_add_text(maker->builder, own->symptom, own->said);
            if (has_failed && not_run && not_run->outcome == OUTCOME_SKIPPED)
                builder_add_text(maker->builder, own->said, own->said);
            else if (has_failed)
                skip(maker, own->said, true);
        }
    }
}

static bool says_skip(const char *cell) {
    return strncasecmp(cell, "skip", strlen("skip")) == 0;
}

// A word such as "OOM" says that the measurement failed. Anything that starts as a number does is
// more likely a damaged one.
static bool take_gap(Maker *maker, const CellColumn *column, size_t row) {
    const char *cell = column_text(column, row);
    if (isdigit((unsigned char)cell[strspn(cell, "+-.,")]))
        return fail(maker->error, "line %u: '%.40s' in the column '%s' is not a number",
                    maker->cells->lines.items[row], cell, column->name);
    maker->measure.gaps++;
    if (local_number_is_absent(cell) && (maker->skip_reason || line_not_run(&maker->checks, row)))
        return true;
    size_t line = maker->cells->lines.items[row];
    maker->first_missing_line =
        maker->missing++ && maker->first_missing_line < line ? maker->first_missing_line : line;
    if (!local_number_is_absent(cell) && cell[strspn(cell, "-")] && !says_skip(cell))
        skip(maker, cell, true);
    return true;
}

static double count_in(const Maker *maker, size_t row) {
    double count;
    return maker->counts && local_number_parse(column_text(maker->counts, row), maker->cells->mark,
                                               0, &count)
               ? count
               : NAN;
}

// What the rows of a state have said of one column.
typedef struct {
    Quantity first; // of its numbers
    size_t first_row;
    double step;  // the coarsest
    double stdev; // from a row of aggregates; else NAN
    double total, launches;
    size_t other_units; // numbers that are not in the first one's kind of unit
} Reading;

static void take_number(Maker *maker, const MeasuredColumn *measured, size_t row,
                        const Quantity *number, Reading *reading) {
    const char *statistic = maker->statistics ? column_text(maker->statistics, row) : "";
    if (*statistic && !text_equal(statistic, "mean")) {
        reading->stdev = text_equal(statistic, "stddev") ? number->value : reading->stdev;
        return;
    }
    if (reading->first_row == SIZE_MAX) {
        reading->first = *number;
        reading->first_row = row;
    } else if (!heading_is_alike(&reading->first.unit, &number->unit)) {
        reading->other_units++;
        return;
    }
    reading->step = greater(reading->step, measurement_step(measured, number));
    if (*statistic) {
        vec_push(&maker->means, number->value);
        return;
    }
    vec_push(&maker->measure.samples, number->value);
    double count = fmax(count_in(maker, row), 1);
    reading->total += count * number->value;
    reading->launches += count;
}

// A lone number that comes with a spread or a count is the mean of samples that the table lacks.
static void summarise(Maker *maker, const MeasuredColumn *measured, const Reading *reading) {
    Measure *measure = &maker->measure;
    if (reading->step > 0)
        measure_set(measure, STAT_STEP, reading->step);
    if (!measure->samples.count && maker->means.count > 1) // of runs that were appended
        for (size_t i = 0; i < maker->means.count; i++)
            vec_push(&measure->samples, maker->means.items[i]);
    if (measure->samples.count > 1)
        return;
    double count = measured->is_value ? count_in(maker, reading->first_row) : NAN;
    double stdev = measure->samples.count
                       ? measurement_spread(&maker->measurements, measured, reading->first_row,
                                            &reading->first, count)
                       : reading->stdev;
    if (!(count > 1) && stdev > 2 * reading->first.value) // it must be of another column
        stdev = NAN;
    if (measure->samples.count && !(stdev > 0) && !(count > 1))
        return;
    measure_set(measure, STAT_MEAN, reading->first.value);
    if (stdev > 0)
        measure_set(measure, STAT_STDEV, stdev);
    if (count > 1)
        measure_set(measure, STAT_SAMPLES, count);
    measure->samples.count = 0;
}

static bool emit_column(Maker *maker, MeasuredColumn *measured, uint32_t first) {
    const CellColumn *column = &maker->cells->columns.items[measured->column];
    Measure *measure = &maker->measure;
    measure->samples.count = maker->means.count = measure->gaps = measure->recorded = 0;
    Reading reading;
    reading.first_row = SIZE_MAX;
    reading.stdev = NAN;
    reading.step = reading.total = reading.launches = 0;
    reading.other_units = 0;
    for (uint32_t row = first; row != NO_ROW; row = maker->next_rows[row]) {
        Quantity number;
        if (is_left_out(maker, row))
            continue;
        bool has_number = measurement_read(&maker->measurements, measured, row, &number);
        if (has_number && (maker->skip_reason || !line_not_run(&maker->checks, row)))
            take_number(maker, measured, row, &number, &reading);
        else if (has_number)
            measure->gaps += measured->is_value;
        else if (measured->is_value && !take_gap(maker, column, row))
            return false;
        if (reading.other_units && measured->is_value)
            return fail(maker->error,
                        "line %u: '%.40s' in the column '%s' is not in a unit like that of line %u",
                        maker->cells->lines.items[row], column_text(column, row), column->name,
                        maker->cells->lines.items[reading.first_row]);
    }
    if (reading.first_row == SIZE_MAX) {
        if (measured->is_value && says_skip(column_text(column, first)))
            skip(maker, column_text(column, first), false);
        return true;
    }
    summarise(maker, measured, &reading);
    measure->metric = measurement_metric(&maker->measurements, measured, &reading.first.unit);
    measure->info.unit = reading.first.unit.unit;
    maker->has_single_value |=
        measured->is_value && measure->samples.count == 1 && !maker->skip_reason;
    measure_emit(measure, maker->builder, measure_keeps_samples(measure));
    if (measured == maker->launch_time) {
        builder_set_stat(maker->builder, builder_declare(maker->builder, TOTAL_INFO), STAT_VALUE,
                         measure->gaps ? NAN : reading.total);
        builder_set_stat(maker->builder, builder_declare(maker->builder, LAUNCHES_INFO), STAT_VALUE,
                         reading.launches);
    }
    return true;
}

// `variant` is an index among the values, if they are variants.
static bool emit_state(Maker *maker, uint32_t first, size_t variant) {
    Measurements *all = &maker->measurements;
    maker->skip_reason = NULL;
    maker->has_error = maker->may_be_stub = false;
    if (all->has_variants)
        builder_set_axis(maker->builder, maker->variant_axis, VALUE_TEXT,
                         all->columns.items[variant].variant);
    for (Key *key = maker->keys.items; key < vec_end(&maker->keys); key++)
        key_set_axis(key, first, maker->builder);
    if (maker->checks.list.count)
        take_outcomes(maker, first);
    for (size_t i = 0; i < all->columns.count; i++)
        if ((i == variant || !all->columns.items[i].variant) &&
            !emit_column(maker, &all->columns.items[i], first))
            return false;
    State *state =
        builder_end_state(maker->builder, maker->kernels ? 0 : NO_DEVICE, maker->skip_reason, true);
    state->has_error = maker->has_error;
    state->may_be_stub = maker->may_be_stub;
    return true;
}

// The whole table.

static void end_benchmark(Maker *maker, uint32_t kernel) {
    if (!maker->kernels) {
        builder_end_benchmark(maker->builder, BENCHMARK_NAME);
        return;
    }
    Buf name = {0};
    kernel_name_normalise(trace_common_name(maker->kernels->texts.items[kernel]), &name);
    builder_end_benchmark(maker->builder, buf_text(&name));
    kernel_set_bare_name(maker->builder, vec_last(&maker->builder->result->benchmarks));
    buf_release(&name);
    for (Key *key = maker->keys.items; key < vec_end(&maker->keys); key++)
        key_forget_axis(key);
}

static bool has_only_rows_left_out(const Maker *maker, uint32_t row) {
    while (row != NO_ROW && is_left_out(maker, row))
        row = maker->next_rows[row];
    return row == NO_ROW;
}

static bool emit_states(Maker *maker, const StateStarts *starts, const Cancellation *cancellation) {
    size_t variants = maker->measurements.has_variants ? maker->measurements.value_count : 1;
    if (starts->count * variants > STATE_LIMIT)
        return fail(maker->error, "the table has more distinct rows than the limit of 2 million");
    builder_expect_states(maker->builder, starts->count * variants);
    for (const StateStart *start = starts->items; start < vec_end(starts); start++) {
        if (is_cancelled(cancellation))
            return fail(maker->error, CANCELLED_MESSAGE);
        for (size_t variant = 0; variant < variants && !has_only_rows_left_out(maker, start->row);
             variant++)
            if (!emit_state(maker, start->row, variant))
                return false;
        if (start + 1 == vec_end(starts) || start[1].kernel != start->kernel)
            end_benchmark(maker, start->kernel);
    }
    return true;
}

static void warn(const Maker *maker) {
    const Cells *cells = maker->cells;
    Builder *builder = maker->builder;
    const char *path = builder->result->path;
    if (maker->missing)
        builder_warn(builder, "%s: measurements that have no number: %zu, the first on line %zu",
                     path, maker->missing, maker->first_missing_line);
    if (cells->stray_lines)
        builder_warn(builder,
                     "%s: lines that are not rows of the table: %zu, the first is line %zu", path,
                     cells->stray_lines, cells->first_stray_line);
    if (cells->ambiguous_number)
        builder_warn(builder,
                     "%s: numbers such as %.40s can be read in two ways; '%c' is taken to be the "
                     "decimal mark",
                     path, cells->ambiguous_number, cells->mark);
}

static uint64_t names_found(const Cells *cells, const Names *names) {
    uint64_t found = 0;
    for (size_t i = 0; i < names->count; i++)
        found |= (uint64_t)(cells_find_typed(cells, names->items[i], &(size_t){0}) != SIZE_MAX)
                 << i;
    return found;
}

static void describe_table(const Maker *maker, const TableRequest *request) {
    const Cells *cells = maker->cells;
    Builder *builder = maker->builder;
    Result *result = builder->result;
    Field *roles = arena_zeroed(&result->arena, cells->columns.count, sizeof *roles);
    TableFacts facts = {roles,
                        0,
                        names_found(cells, &request->values),
                        names_found(cells, &request->keys),
                        cells->mark,
                        cells->ambiguous_number};
    for (size_t i = 0; i < cells->columns.count; i++)
        if (cells->columns.items[i].texts.count > 1 &&
            maker->roles->columns[i].role != ROLE_STATISTIC)
            roles[facts.role_count++] = (Field){
                builder_text(builder, maker->roles->columns[i].name),
                role_word(renames_drop_axis(&request->renames, maker->roles->columns[i].name)
                              ? ROLE_NOTE
                              : maker->roles->columns[i].role)};
    result->table = facts;
    result->tool = TOOL_PLAIN_TABLE;
    result->is_application = maker->kernels;
    result->has_copies = maker->kernels && cells->layout->has_copies;
    if (maker->has_single_value && !maker->kernels)
        result->lone_advice =
            "a single row has no spread to judge by; append more runs to the table";
    builder_add_device(builder, maker->kernels ? (Device){.id = 0, .name = "GPU"}
                                               : (Device){.id = NO_DEVICE, .name = UNKNOWN_DEVICE});
}

// Or outcomes, which may say why there are none.
static bool has_numbers(const Maker *maker) {
    for (size_t i = 0; i < maker->measurements.value_count; i++)
        if (maker->cells->columns.items[maker->measurements.columns.items[i].column].survey.numbers)
            return true;
    for (size_t i = 0; i < maker->cells->columns.count; i++)
        if (maker->roles->columns[i].role == ROLE_OUTCOME)
            return true;
    return false;
}

ReadOutcome table_make_states(const Cells *cells, const Roles *roles, const TableRequest *request,
                              const Cancellation *cancellation, Builder *builder, Error *error) {
    Maker maker = {cells, roles, builder, error,
                   .measurements = measurements_of(cells, roles, request, builder)};
    maker.variant_axis = cells_unused_name(cells, VARIANT_AXIS, &maker.arena);
    maker.checks.measurements = &maker.measurements;
    take_columns(&maker, &request->renames);
    StateStarts starts = find_states(&maker);
    maker.checks.next_rows = maker.next_rows;
    ReadOutcome outcome = emit_states(&maker, &starts, cancellation) ? READ_DONE : READ_FAILED;
    if (outcome == READ_DONE && !has_numbers(&maker)) {
        error_set(error, "the columns that %s hold no numbers",
                  request->values.count ? "--value names" : "are compared");
        outcome = READ_NOT_A_RESULT;
    }
    describe_table(&maker, request);
    warn(&maker);
    vec_release(&starts);
    vec_release(&maker.keys);
    line_checks_release(&maker.checks);
    vec_release(&maker.means);
    vec_release(&maker.measure.samples);
    measurements_release(&maker.measurements);
    arena_release(&maker.arena);
    return outcome;
}
