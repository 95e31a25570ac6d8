#include "core/findings/events.h"

#include "core/findings/internal.h"
#include "core/judge/judgement.h"

// One row's part in an event.
typedef struct {
    const Row *row;
    const MachineSeries *machine;
    EventKind kind;
    Movement movement;
} RowEvent;

typedef VEC(RowEvent) RowEvents;

// One row's return, or its slope with a single step in it, may be another row's plain step.
static EventKind class_of(const RowEvent *part) {
    return part->kind <= EVENT_CREEP && part->movement.steps == 1 ? EVENT_STEP : part->kind;
}

static bool is_rise(const RowEvent *part) {
    return part->movement.size > 0;
}

static int by_class_and_run(const void *a, const void *b) {
    const RowEvent *left = a, *right = b;
    if (class_of(left) != class_of(right))
        return (int)class_of(left) - (int)class_of(right);
    if (is_rise(left) != is_rise(right))
        return is_rise(left) - is_rise(right);
    if (left->movement.run != right->movement.run)
        return left->movement.run < right->movement.run ? -1 : 1;
    return (left->row > right->row) - (left->row < right->row);
}

// A spike is one run, so it must be more than a run may drift. A lasting change need only reach the
// least change of a finding, unless the user has said that less matters by widening the tolerance.
static bool is_worth_telling(const Row *row, const Movement *movement, const Criteria *criteria) {
    double least = threshold(&criteria->thresholds, LIMIT_FINDING);
    if (movement->kind == MOVEMENT_SPIKE)
        least = greater(least, row_drift_allowance(row));
    else if (criteria->tolerances.has_gpu_time ||
             row->group->tolerance.fraction > DEFAULT_TOLERANCES.fraction)
        least = greater(least, row->judgement.tolerance);
    return fabs(expm1(movement->size)) >= least;
}

static void add_movement(const Row *row, const MachineSeries *machine, Movement movement,
                         const Criteria *criteria, RowEvents *parts) {
    if (is_worth_telling(row, &movement, criteria))
        vec_push(parts, (RowEvent){row, machine, (EventKind)movement.kind, movement});
}

// The step to a machine's first run shows only in the series of all machines.
static Movement first_step(const TimeSeries *all, const MachineSeries *machine) {
    uint32_t run = (uint32_t)machine_next_run(machine, 0);
    const SeriesLevel *level = all->level_count ? &all->levels[series_level_at(all, run)] : NULL;
    bool is_step = level && level > all->levels && level->start == run;
    return (Movement){MOVEMENT_STEP, run, run, 1, is_step ? level->mean - level[-1].mean : NAN};
}

static void add_parts(const Row *row, const Criteria *criteria, RowEvents *parts) {
    const Timeline *timeline = row->timeline;
    for (size_t m = 0; m < timeline->machine_count; m++) {
        const MachineSeries *machine = &timeline->by_machine[m];
        add_movement(row, machine, first_step(&timeline->series, machine), criteria, parts);
        for (size_t i = 0; i < machine->movement_count; i++)
            add_movement(row, machine, machine->movements[i], criteria, parts);
    }
    uint32_t latest = (uint32_t)timeline->run_count - 1;
    double size = row->judgement.worsening * row_shown_sign(row);
    if (status_is_change(row->judgement.status) && isfinite(size))
        vec_push(parts, (RowEvent){row,
                                   timeline->judged,
                                   EVENT_LATEST,
                                   {MOVEMENT_STEP, latest, latest, 1, size}});
}

// How many of the sorted parts make one event with the first. Creeps do if they overlap.
static size_t count_alike(const RowEvent *parts, size_t count) {
    uint32_t last_run = parts->movement.run;
    size_t alike = 0;
    for (; alike < count && class_of(&parts[alike]) == class_of(parts) &&
           is_rise(&parts[alike]) == is_rise(parts) && parts[alike].movement.run <= last_run;
         alike++)
        if (class_of(parts) == EVENT_CREEP && parts[alike].movement.other_run > last_run)
            last_run = parts[alike].movement.other_run;
    return alike;
}

static int by_row(const void *a, const void *b) {
    const RowEvent *left = a, *right = b;
    if (left->row != right->row)
        return left->row < right->row ? -1 : 1;
    return (left->machine > right->machine) - (left->machine < right->machine);
}

// The row that moved most says what kind of event it is. A row can have two parts in a creep, which
// add up, and one on each machine, which do not.
static HistoryEvent event_of(RowEvent *parts, size_t count, Arena *arena) {
    HistoryEvent event = {.run = parts->movement.run,
                          .rows = arena_alloc(arena, count * sizeof(Row *))};
    qsort(parts, count, sizeof *parts, by_row);
    const RowEvent *largest = parts;
    double sum = 0, machines = 0;
    for (const RowEvent *part = parts; part < parts + count; part++) {
        largest = fabs(part->movement.size) > fabs(largest->movement.size) ? part : largest;
        sum += part->movement.size;
        event.other_run = (uint32_t)greater(event.other_run, part->movement.other_run);
        event.steps = (uint32_t)greater(event.steps, part->movement.steps);
        machines += part == parts || part[-1].machine != part->machine;
        if (part == parts || part[-1].row != part->row)
            event.rows[event.row_count++] = part->row;
    }
    event.kind = largest->kind;
    event.other_run =
        class_of(largest) == EVENT_CREEP ? event.other_run : largest->movement.other_run;
    event.largest = largest->row;
    event.found_on = largest->machine;
    event.ratio = exp(sum / machines);
    event.status = status_of_change(sum * row_shown_sign(largest->row));
    if (timeline_meets_machine(largest->row->timeline, event.run))
        event.machine = timeline_machine_change(largest->row->timeline, event.run);
    return event;
}

static HistoryEvent machine_event(const Row *row, uint32_t run, const char *text) {
    return (HistoryEvent){EVENT_MACHINE,  run,        run,
                          .largest = row, .ratio = 1, .status = STATUS_AMBG,
                          .machine = text};
}

static void add_machine_changes(HistoryEvents *events, const Row *row, Map *seen) {
    MachineChanges changes = row->timeline->machines->changes;
    for (const MachineChange *at = changes.items; at < vec_end(&changes); at++) {
        char *key = string_printf("%u %s", at->run, at->text);
        if (map_claim(seen, key))
            vec_push(&events->list, machine_event(row, at->run, at->text));
        free(key);
    }
}

// Rows that never had a value could not have moved, so they do not shape a region. The parts are
// in the order of the rows, and there is at least one.
static const Space *space_of(const Row *const *rows, size_t count, const RowEvents *parts,
                             Arena *arena) {
    const Row **peers = arena_alloc(arena, count * sizeof(Row *));
    size_t peer_count = 0;
    for (size_t i = 0, part = 0; i < count; i++) {
        size_t first = part;
        while (part < parts->count && parts->items[part].row == rows[i])
            part++;
        if (part > first || rows[i]->timeline->series.level_count)
            peers[peer_count++] = rows[i];
    }
    Space *space = arena_alloc(arena, sizeof *space);
    space_init(space, peers, peer_count, arena);
    return space;
}

static void add_group(HistoryEvents *events, const Row *const *rows, size_t count,
                      const Criteria *criteria) {
    RowEvents parts = {0};
    for (size_t i = 0; i < count; i++)
        add_parts(rows[i], criteria, &parts);
    const Space *space = parts.count ? space_of(rows, count, &parts, &events->arena) : NULL;
    vec_sort(&parts, by_class_and_run);
    for (size_t first = 0, alike; first < parts.count; first += alike) {
        alike = count_alike(parts.items + first, parts.count - first);
        vec_push(&events->list, event_of(parts.items + first, alike, &events->arena));
        vec_last(&events->list)->space = space;
    }
    vec_release(&parts);
}

// By run, how many groups have a value in it. The caller frees the list.
static size_t *count_groups_by_run(const Row *const *rows, size_t row_count, size_t run_count) {
    size_t *counts = mem_zeroed(run_count, sizeof *counts);
    const Group **last = mem_zeroed(run_count, sizeof(Group *));
    for (size_t i = 0; i < row_count; i++) {
        const TimeSeries *series = &rows[i]->timeline->series;
        for (size_t run = series->span.first; run < series->span.end; run++) {
            if (last[run] != rows[i]->group && !isnan(series_value(series, run))) {
                last[run] = rows[i]->group;
                counts[run]++;
            }
        }
    }
    free((void *)last);
    return counts;
}

// Few results record a driver, and a data.js records no machine at all. But one commit seldom moves
// most of a suite's benchmarks the same way.
static void add_suspected_machines(HistoryEvents *events, const Row *const *rows,
                                   size_t row_count) {
    enum { FEWEST_BENCHMARKS = 5 };
    const Row *longest = rows[0];
    for (size_t i = 1; i < row_count; i++)
        longest = rows[i]->timeline->run_count > longest->timeline->run_count ? rows[i] : longest;
    size_t run_count = longest->timeline->run_count;
    size_t(*steps)[2] = mem_zeroed(run_count, sizeof *steps); // by run: faster, and slower
    for (size_t i = 0; i < events->list.count; i++) {
        const HistoryEvent *event = &events->list.items[i];
        steps[event->run][event->status == STATUS_SLOW] +=
            event->kind <= EVENT_RETURN && !event->machine;
    }
    size_t *groups = NULL;
    for (uint32_t run = 0; run < run_count; run++) {
        bool is_slower = steps[run][1] > steps[run][0];
        size_t moved = steps[run][is_slower];
        if (moved < FEWEST_BENCHMARKS)
            continue;
        groups = groups ? groups : count_groups_by_run(rows, row_count, run_count);
        size_t all = groups[run];
        if (!all || 3 * moved < 2 * all)
            continue;
        char *text =
            string_printf("the machine may have changed: %zu of %zu benchmarks got %s", moved,
                          all > moved ? all : moved, is_slower ? "worse" : "better");
        vec_push(&events->list, machine_event(longest, run, arena_take(&events->arena, text)));
    }
    free(groups);
    free(steps);
}

// Machines that take turns change too often to be listed among the change points.
static int rank_of(const HistoryEvent *event, bool machines_return) {
    if (event->kind == EVENT_MACHINE && machines_return)
        return 2;
    return event->kind == EVENT_LATEST ? 0 : event->kind == EVENT_SPIKE ? 3 : 1;
}

// Within a run: the change of machine, then the slowdowns, each by its size and its rows.
static double weight_of(const HistoryEvent *event) {
    double size = fabs(log(event->ratio)) * sqrt((double)event->row_count);
    return event->kind == EVENT_MACHINE   ? INFINITY
           : event->status == STATUS_SLOW ? size
                                          : -1 / size;
}

static int by_importance(const void *a, const void *b) {
    const HistoryEvent *left = a, *right = b;
    if (left->rank != right->rank)
        return left->rank - right->rank;
    if (left->run != right->run)
        return left->run > right->run ? -1 : 1;
    if (weight_of(left) != weight_of(right))
        return weight_of(left) > weight_of(right) ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

HistoryEvents events_find(const Row *const *rows, size_t row_count, const Criteria *criteria) {
    HistoryEvents events = {0};
    Map machines = {0};
    bool machines_return = false;
    for (size_t first = 0, end = 0; first < row_count; first = end) {
        while (end < row_count && rows[end]->group == rows[first]->group)
            end++;
        add_machine_changes(&events, rows[first], &machines);
        machines_return |= rows[first]->timeline->machines->take_turns;
        add_group(&events, rows + first, end - first, criteria);
    }
    map_release(&machines);
    if (row_count)
        add_suspected_machines(&events, rows, row_count);
    for (size_t i = 0; i < events.list.count; i++) {
        events.list.items[i].rank = rank_of(&events.list.items[i], machines_return);
        events.list.items[i].order = i;
    }
    vec_sort(&events.list, by_importance);
    return events;
}

Resolution event_resolution(const HistoryEvent *event, const Covering *cover) {
    Resolution resolution = {0};
    if (event->kind == EVENT_LATEST)
        resolution.accepted =
            finding_acceptance(&(Finding){.rows = event->rows, .row_count = event->row_count});
    for (size_t i = 0; i < event->row_count && event_is_change_point(event); i++) {
        Slowdowns own = cover_slowdowns(cover, event->rows[i]);
        for (const Slowdown *each = own.items; each < vec_end(&own); each++) {
            if (!run_range_has(event_runs(event), each->rise->run))
                continue;
            if (!each->accepted)
                return (Resolution){.is_open = true};
            resolution.accepted = each->accepted;
        }
    }
    return resolution;
}

void events_release(HistoryEvents *events) {
    vec_release(&events->list);
    arena_release(&events->arena);
}

Finding event_region(const HistoryEvent *event, Arena *arena) {
    Arena scratch = {0};
    Space space = *event->space;
    space.arena = &scratch;
    RowSet own = {.rows = arena_alloc(&scratch, event->row_count * sizeof(uint32_t))};
    for (uint32_t row = 0; own.count < event->row_count; row++)
        if (space.rows[row] == event->rows[own.count])
            own.rows[own.count++] = row;
    bool *region = region_of_all_rows(&space);
    RowSet inside = region_simplify(&space, region, own);
    Finding finding = region_finding(&space, region, inside, arena);
    arena_release(&scratch);
    finding.ratio = event->ratio;
    finding.status = event->status;
    return finding;
}
