#include "core/kernels/repeats.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/kernels/emit.h"
#include "core/kernels/roofline.h"

// Launches are put in classes by partition refinement: each feature in turn splits a class wherever
// its sorted values have a gap (single-linkage clustering in one dimension).
typedef struct {
    double ratio, difference; // a gap exceeds both
} Gap;

// A kernel that spins on a flag executes a few percent more instructions in some launches.
static const Gap ANY_GAP = {1, 0}, WORK_GAP = {1.05, 0}, TIME_GAP = {1.25, 1e-6};

typedef struct {
    size_t position, label;
    double value;
} Member;

// A class is named by the position of its first launch.
typedef struct {
    size_t count;
    size_t *classes; // by position
    double *values;  // by position: the feature to split by next
} Partition;

static int by_class_and_value(const void *a, const void *b) {
    const Member *left = a, *right = b;
    if (left->label != right->label)
        return left->label < right->label ? -1 : 1;
    return (left->value > right->value) - (left->value < right->value);
}

static bool is_apart(const Member *low, const Member *high, Gap gap) {
    return low->label != high->label ||
           (high->value > low->value * gap.ratio && high->value > low->value + gap.difference);
}

// A feature that some launch lacks splits nothing.
static void refine(Partition *partition, Gap gap) {
    size_t count = partition->count;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(partition->values[i]))
            return;
    Member *members = mem_zeroed(count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (Member){i, partition->classes[i], partition->values[i]};
    qsort(members, count, sizeof *members, by_class_and_value);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        size_t first = members[start].position;
        for (; end < count && !is_apart(&members[end - 1], &members[end], gap); end++)
            first = members[end].position < first ? members[end].position : first;
        for (size_t i = start; i < end; i++)
            partition->classes[members[i].position] = first;
    }
    free(members);
}

static size_t class_count(const Partition *partition) {
    size_t count = 0;
    for (size_t i = 0; i < partition->count; i++)
        count += partition->classes[i] == i;
    return count;
}

typedef struct {
    KernelLaunch of;
    size_t place;  // from 1, among the kernel's launches on its device and in its NVTX range
    size_t number; // of the new state that it goes into; 0 to stay with those of its shape
} Placed;

// Some of one run's launches, in order.
typedef struct {
    const Benchmark *benchmark;
    VEC(Placed *) launches;
} Sequence;

typedef struct {
    Arena arena;
    size_t run_count; // of those that have the kernel
    bool has_numbers;
} Regrouper;

static Partition one_class(Regrouper *regrouper, size_t count) {
    return (Partition){count, arena_zeroed(&regrouper->arena, count, sizeof(size_t)),
                       arena_zeroed(&regrouper->arena, count, sizeof(double))};
}

// These counters follow from a launch's input, and hardly vary when it is repeated.
static bool measures_work(const char *name) {
    return text_ends_with(name, "_pred_on.sum") || text_ends_with(name, "__inst_executed.sum") ||
           text_equal(name, "l1tex__t_bytes.sum") ||
           text_equal(name, "launch__shared_mem_per_block_dynamic");
}

static void refine_by_work(Partition *partition, const Sequence *sequence) {
    const NcuLaunches *all = sequence->benchmark->kernel->launches;
    for (size_t c = 0; c < all->counters.count; c++) {
        if (!measures_work(all->counters.items[c]->info.name))
            continue;
        for (size_t i = 0; i < partition->count; i++)
            partition->values[i] =
                ncu_launch_value(sequence->launches.items[i]->of.launch, all->counters.items[c]);
        refine(partition, WORK_GAP);
    }
}

static void refine_by_shape(Partition *partition, const Sequence *sequence) {
    for (size_t i = 0; i < partition->count; i++)
        partition->values[i] = (double)sequence->launches.items[i]->of.state->index;
    refine(partition, ANY_GAP);
}

// By the least duration among the runs: a larger input is slow in all, and an outlier in just one.
static void refine_by_time(Partition *partition, const Sequence *runs, size_t run_count) {
    for (size_t run = 0; run < run_count; run++) {
        const NcuCounter *duration =
            map_get(&runs[run].benchmark->kernel->launches->counters_by_name, DURATION_COUNTER);
        for (size_t i = 0; i < partition->count; i++) {
            double time = ncu_launch_value(runs[run].launches.items[i]->of.launch, duration);
            partition->values[i] =
                fmin(is_good(time) ? time : NAN, run ? partition->values[i] : NAN);
        }
    }
    refine(partition, TIME_GAP);
}

static bool have_one_length(const Regrouper *regrouper, const Sequence *runs) {
    for (size_t run = 0; run < regrouper->run_count; run++)
        if (runs[run].launches.count != runs->launches.count)
            return false;
    return true;
}

// Whether the classes are just each run's shapes, which matching pairs without help.
static bool are_shapes(Regrouper *regrouper, const Partition *partition, const Sequence *runs) {
    Partition shapes = one_class(regrouper, partition->count);
    for (size_t run = 0; run < regrouper->run_count; run++) {
        memset(shapes.classes, 0, shapes.count * sizeof *shapes.classes);
        refine_by_shape(&shapes, &runs[run]);
        if (class_count(&shapes) != class_count(partition))
            return false;
    }
    return true;
}

// For runs of one length. Two places are repeats only if they are so in every run.
static void number_by_place(Regrouper *regrouper, const Sequence *runs, bool always) {
    Partition partition = one_class(regrouper, runs->launches.count);
    for (size_t run = 0; run < regrouper->run_count; run++)
        refine_by_shape(&partition, &runs[run]);
    for (size_t run = 0; run < regrouper->run_count; run++)
        refine_by_work(&partition, &runs[run]);
    refine_by_time(&partition, runs, regrouper->run_count);
    if (!always && are_shapes(regrouper, &partition, runs))
        return;
    regrouper->has_numbers = true;
    for (size_t run = 0; run < regrouper->run_count; run++)
        for (size_t i = 0; i < partition.count; i++)
            runs[run].launches.items[i]->number = runs->launches.items[partition.classes[i]]->place;
}

// For one shape that the runs launch a different number of times, as a benchmark's loop does. If
// each run has equally many amounts of work, the n-th to appear in each are the same input.
static void number_by_work(Regrouper *regrouper, const Sequence *runs) {
    Partition *parts = arena_zeroed(&regrouper->arena, regrouper->run_count, sizeof *parts);
    for (size_t run = 0; run < regrouper->run_count; run++) {
        parts[run] = one_class(regrouper, runs[run].launches.count);
        refine_by_work(&parts[run], &runs[run]);
        if (class_count(&parts[run]) < 2 || class_count(&parts[run]) != class_count(parts))
            return;
    }
    regrouper->has_numbers = true;
    for (size_t run = 0; run < regrouper->run_count; run++) {
        Placed **launches = runs[run].launches.items;
        for (size_t i = 0, partner = 0; i < parts[run].count; i++) {
            size_t first = parts[run].classes[i];
            while (first == i && parts->classes[partner] != partner)
                partner++;
            launches[i]->number =
                first == i ? runs->launches.items[partner++]->place : launches[first]->number;
        }
    }
}

static char *shape_key(const Benchmark *benchmark, const NcuState *state) {
    (void)benchmark;
    return string_printf("%s %s %s", state->grid, state->block, state->bytes);
}

// Devices are matched by their position, so the key has that and not the id.
static char *device_and_range_key(const Benchmark *benchmark, const NcuState *state) {
    size_t position = 0;
    while (position < benchmark->device_count && benchmark->devices[position] != state->device)
        position++;
    return string_printf("%zu %s", position, state->range);
}

typedef char *KeyOf(const Benchmark *benchmark, const NcuState *state);

// Divides the runs' launches by a key, and visits each part that every run has.
static void for_each_bucket(Regrouper *regrouper, const Sequence *runs, KeyOf *key_of,
                            void (*visit)(Regrouper *regrouper, const Sequence *runs)) {
    VEC(Sequence *) buckets = {0}; // each by run
    Map by_key = {0}, by_state = {0};
    for (size_t run = 0; run < regrouper->run_count; run++) {
        for (size_t i = 0; i < runs[run].launches.count; i++) {
            Placed *launch = runs[run].launches.items[i];
            void **known = map_slot(&by_state, label_printf("%p", (void *)launch->of.state).text);
            if (!*known) {
                char *key = key_of(runs[run].benchmark, launch->of.state);
                *known = map_object(&by_key, key, regrouper->run_count * sizeof *runs);
                free(key);
            }
            if (by_key.count > buckets.count)
                vec_push(&buckets, *known);
            Sequence *into = (Sequence *)*known + run;
            into->benchmark = runs[run].benchmark;
            vec_push(&into->launches, launch);
        }
    }
    for (size_t i = 0; i < buckets.count; i++) {
        bool is_in_all = true;
        for (size_t run = 0; run < regrouper->run_count; run++)
            is_in_all &= buckets.items[i][run].launches.count > 0;
        if (is_in_all)
            visit(regrouper, buckets.items[i]);
        for (size_t run = 0; run < regrouper->run_count; run++)
            vec_release(&buckets.items[i][run].launches);
    }
    vec_release(&buckets);
    map_release(&by_key);
    map_release(&by_state);
}

static void number_one_shape(Regrouper *regrouper, const Sequence *runs) {
    if (have_one_length(regrouper, runs))
        number_by_place(regrouper, runs, false);
    else
        number_by_work(regrouper, runs);
}

// How the shapes of two sequences of one length differ, from least to most in conflict with pairing
// them by place.
typedef enum {
    SHAPES_REPLACED, // or equal
    SHAPES_SHIFTED,  // some are at other places
    SHAPES_SHUFFLED, // all that differ are at other places
} ShapeChange;

static ShapeChange compare_shapes(const Sequence *first, const Sequence *second) {
    Map replaced = {0};
    Strings replacements = {0};
    for (size_t i = 0; i < first->launches.count; i++) {
        char *before = shape_key(NULL, first->launches.items[i]->of.state),
             *after = shape_key(NULL, second->launches.items[i]->of.state);
        if (!text_equal(before, after)) {
            *map_slot(&replaced, before) = first->launches.items[i];
            vec_push(&replacements, mem_string(after));
        }
        free(before);
        free(after);
    }
    size_t count = replacements.count, moved = 0;
    for (size_t i = 0; i < count; i++)
        moved += map_get(&replaced, replacements.items[i]) != NULL;
    map_release(&replaced);
    strings_release(&replacements);
    return !moved ? SHAPES_REPLACED : moved < count ? SHAPES_SHIFTED : SHAPES_SHUFFLED;
}

// Grids of 64, 128 and 256 that became 32, 64 and 128 are other inputs, unless a template argument
// changed too, such as the items for each thread.
static void number_one_range(Regrouper *regrouper, const Sequence *runs) {
    for (size_t run = 0; run < regrouper->run_count; run++)
        for (size_t i = 0; i < runs[run].launches.count; i++)
            runs[run].launches.items[i]->place = i + 1;
    bool is_same_sequence = have_one_length(regrouper, runs), is_shifted = false;
    for (size_t run = 1; run < regrouper->run_count && is_same_sequence; run++) {
        ShapeChange change = compare_shapes(runs, &runs[run]);
        bool is_renamed =
            !text_equal(runs->benchmark->kernel->name, runs[run].benchmark->kernel->name);
        is_same_sequence = change == SHAPES_REPLACED || (change == SHAPES_SHIFTED && is_renamed);
        is_shifted |= change == SHAPES_SHIFTED;
    }
    if (is_same_sequence)
        number_by_place(regrouper, runs, is_shifted);
    else
        for_each_bucket(regrouper, runs, shape_key, number_one_shape);
}

static NcuStates new_states(Regrouper *regrouper, const Sequence *run, bool as_whole) {
    NcuStates states = {0};
    Map by_key = {0};
    for (size_t i = 0; i < run->launches.count; i++) {
        const Placed *launch = run->launches.items[i];
        const NcuState *old = launch->of.state;
        NcuState state = {old->device, "", "", "", .bytes = ""};
        if (!as_whole)
            state = (NcuState){old->device, old->grid,      old->block,         old->range,
                               old->index,  launch->number, .bytes = old->bytes};
        void **slot = map_slot(
            &by_key, label_printf("%d %zu %zu", state.device, state.index, state.number).text);
        if (!*slot) {
            *slot = arena_copy(&regrouper->arena, &state, 1, sizeof state);
            vec_push(&states, *slot);
        }
        vec_push(&((NcuState *)*slot)->launches, launch->of.launch);
    }
    map_release(&by_key);
    return states;
}

// All the states of a profile have the same texts.
static const Benchmark *rebuild(const Benchmark *old, NcuStates states, const Renames *renames,
                                Regrouped *regrouped) {
    Result *result = renames_replace(renames, ncu_emit_states(old->kernel, &states));
    ncu_states_release(&states);
    vec_push(regrouped, result);
    Benchmark *benchmark = result->benchmarks.items;
    for (State *state = (State *)benchmark->states;
         state < benchmark->states + benchmark->state_count; state++) {
        state->texts = old->states->texts;
        state->text_count = old->states->text_count;
    }
    return benchmark;
}

static Sequence all_launches(Regrouper *regrouper, const Benchmark *benchmark) {
    const NcuKernel *kernel = benchmark->kernel;
    Sequence sequence = {.benchmark = benchmark};
    for (size_t i = 0; i < kernel->in_order.count; i++) {
        Placed launch = {.of = kernel->in_order.items[i]};
        vec_push(&sequence.launches, arena_copy(&regrouper->arena, &launch, 1, sizeof launch));
    }
    return sequence;
}

void kernel_regroup(const Benchmark **benchmarks, size_t run_count, bool as_whole,
                    const Renames *renames, Regrouped *regrouped) {
    bool has_trace = false, has_shapeless_summary = false;
    for (size_t run = 0; run < run_count; run++) {
        const Benchmark *own = benchmarks[run];
        has_trace |= own && own->kernel && own->kernel->launches->is_trace;
        has_shapeless_summary |= own && !own->kernel && !own->axis_count;
    }
    as_whole |= has_trace && has_shapeless_summary;
    if (has_trace && !as_whole)
        return;
    Regrouper regrouper = {0};
    Sequence *runs = arena_zeroed(&regrouper.arena, run_count, sizeof *runs);
    for (size_t run = 0; run < run_count; run++)
        if (benchmarks[run] && benchmarks[run]->kernel)
            runs[regrouper.run_count++] = all_launches(&regrouper, benchmarks[run]);
    if (!as_whole)
        for_each_bucket(&regrouper, runs, device_and_range_key, number_one_range);
    for (size_t run = 0; run < run_count; run++) {
        if (!benchmarks[run] || !benchmarks[run]->kernel)
            continue;
        if (as_whole || regrouper.has_numbers)
            benchmarks[run] = rebuild(benchmarks[run], new_states(&regrouper, runs, as_whole),
                                      renames, regrouped);
        vec_release(&runs->launches);
        runs++;
    }
    arena_release(&regrouper.arena);
}

void regrouped_release(Regrouped *regrouped) {
    for (size_t i = 0; i < regrouped->count; i++)
        result_unref(regrouped->items[i]);
    vec_release(regrouped);
}
