#include "core/timeline/rises.h"

static const double LARGE_STEP = 0.1;

typedef struct {
    SeriesLevel level;
    double height;    // its mean, of which more is worse, less what the machine adds to it
    double lowest;    // of the heights from it on
    size_t creep_end; // if a creep starts with the step to it, the run of that creep's last step
} Plateau;

// What a machine adds to the row's level, against its first one.
typedef struct {
    uint64_t machine;
    double offset;
} MachineOffset;

// A pass over a row's runs.
typedef struct {
    const Row *row;
    VEC(Plateau) plateaus;
    VEC(MachineOffset) known;
    const MachineChange *next_change;
    double offset; // of the machine in hand
} Walk;

// Segmentation needs two runs for a level, and a logarithm. But a count that leaves zero must not
// be lost, nor a large slowdown next to a row's first run, or to a machine's first or last.
static SeriesLevel level_in_run(const Row *row, size_t run, bool is_at_edge) {
    static const double DEVIATIONS = 4;
    const TimeSeries *series = &row->timeline->series;
    double value = row_value_in_run(row, run);
    if (isinf(value))
        return (SeriesLevel){(uint32_t)run, value, 0};
    SeriesLevel level = series->levels[series_level_at(series, run)];
    if (is_at_edge &&
        fabs(value - level.mean) > greater(DEVIATIONS * series->deviation, LARGE_STEP))
        level.mean = value;
    return (SeriesLevel){(uint32_t)run, level.mean, level.deviation};
}

// Steps over the changes of machine up to this run. A step that comes with a new machine is that
// machine's, but a machine that returns is expected to add what it added before.
static void follow_machine(Walk *walk, size_t run, double step) {
    const MachineChange *first = walk->next_change,
                        *end = vec_end(&walk->row->timeline->machine_changes);
    while (walk->next_change < end && walk->next_change->run <= run)
        walk->next_change++;
    if (walk->next_change == first || !walk->plateaus.count)
        return;
    vec_push(&walk->known, (MachineOffset){first->from, walk->offset});
    size_t same = walk->known.count;
    while (same-- > 0 && walk->known.items[same].machine != walk->next_change[-1].to)
        continue;
    if (same != SIZE_MAX)
        walk->offset = walk->known.items[same].offset;
    else if (isfinite(step))
        walk->offset += step;
}

static bool is_beside_machine_change(const Walk *walk, size_t run) {
    return walk->next_change < vec_end(&walk->row->timeline->machine_changes) &&
           walk->next_change->run <= run + 1;
}

// As any other level, a change from or to zero takes two runs.
static void find_plateaus(Walk *walk) {
    const Timeline *timeline = walk->row->timeline;
    RunRange runs = series_runs(&timeline->series);
    size_t pending = SIZE_MAX;
    for (size_t run = runs.first; run < runs.end; run++) {
        if (isnan(row_value_in_run(walk->row, run)))
            continue;
        bool is_first = !walk->plateaus.count;
        Plateau last = is_first ? (Plateau){.level.mean = NAN} : *vec_last(&walk->plateaus);
        SeriesLevel level =
            level_in_run(walk->row, run, is_first || is_beside_machine_change(walk, run));
        if (!is_first && pending == SIZE_MAX && !isinf(level.mean) != !isinf(last.level.mean)) {
            pending = run;
            continue;
        }
        if (pending < run && !isinf(level.mean) != !isinf(last.level.mean))
            level.start = (uint32_t)pending;
        pending = SIZE_MAX;
        follow_machine(walk, run, level.mean - last.level.mean);
        double height = (level.mean - walk->offset) * timeline->sign;
        if (level.mean != last.level.mean || height != last.height)
            vec_push(&walk->plateaus, (Plateau){level, .height = height});
    }
}

// 0 even for two counts of zero, whose logarithms have no difference.
static float above(double height, double base) {
    return height == base ? 0 : (float)(height - base);
}

// A small step that is lost in the scatter of single runs shows only dozens of runs later, and its
// place and size then shift from night to night. No gate can rest on that.
static void list_rises(Timeline *timeline, const Plateau *plateaus, size_t count, Arena *arena) {
    static const double DEVIATIONS = 3;
    VEC(Rise) rises = {0};
    for (size_t first = 1, last = 1; first < count; first = ++last) {
        while (last + 1 < count && plateaus[last + 1].level.start <= plateaus[first].creep_end)
            last++;
        double base = plateaus[first - 1].height;
        Rise rise = {plateaus[first].level.start,
                     plateaus[last].level.start,
                     last + 1 < count ? plateaus[last + 1].level.start
                                      : (uint32_t)timeline->series.count,
                     above(plateaus[last].height, base),
                     .left = above(plateaus[count - 1].height, base),
                     .least_left = above(plateaus[last].lowest, base)};
        rise.size = fminf(rise.step, rise.least_left);
        double deviation =
            lesser(plateaus[first - 1].level.deviation, plateaus[last].level.deviation);
        if (rise.least_left > 0 && rise.step > lesser(DEVIATIONS * deviation, LARGE_STEP))
            vec_push(&rises, rise);
    }
    timeline->rises = arena_copy(arena, rises.items, rises.count, sizeof *rises.items);
    timeline->rise_count = rises.count;
    vec_release(&rises);
}

void timeline_find_rises(Timeline *timeline, const Row *row, Arena *arena) {
    Walk walk = {row, .next_change = timeline->machine_changes.items};
    find_plateaus(&walk);
    Plateau *plateaus = walk.plateaus.items;
    size_t count = timeline->plateau_count = walk.plateaus.count;
    SeriesLevel *levels = arena_alloc(arena, count * sizeof *levels);
    timeline->plateaus = levels;
    for (size_t i = count; i-- > 0;) {
        levels[i] = plateaus[i].level;
        plateaus[i].lowest =
            lesser(plateaus[i].height, i + 1 < count ? plateaus[i + 1].lowest : INFINITY);
    }
    for (size_t i = 0; i < timeline->movement_count; i++)
        if (timeline->movements[i].kind == MOVEMENT_CREEP)
            plateaus[levels_search(levels, count, timeline->movements[i].run)].creep_end =
                timeline->movements[i].other_run;
    list_rises(timeline, plateaus, count, arena);
    vec_release(&walk.plateaus);
    vec_release(&walk.known);
}
