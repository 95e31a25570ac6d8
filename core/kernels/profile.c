#include "core/kernels/profile.h"

#include "core/base/number.h"
#include "core/kernels/name.h"

typedef struct {
    NcuProfile *out;
    const NcuLaunches *launches;
    Map kernels_by_name, states_by_key;
} LaunchGrouping;

static const char *keep(LaunchGrouping *grouping, Buf *text) {
    const char *kept = arena_string(&grouping->out->arena, buf_text(text));
    buf_release(text);
    return kept;
}

static double value_named(const LaunchGrouping *grouping, const NcuLaunch *launch,
                          const char *name) {
    return ncu_launch_value(launch, map_get(&grouping->launches->counters_by_name, name));
}

// Older versions of ncu have no column for a shape, and give it only as counters. `what` is "grid"
// or "block".
static void describe_shape(const LaunchGrouping *grouping, const NcuLaunch *launch,
                           const char *cell, const char *what, Buf *out) {
    if (*cell) {
        kernel_shape(cell, out);
        return;
    }
    double size = value_named(grouping, launch, label_printf("launch__%s_size", what).text),
           dims[3];
    for (int i = 0; i < 3; i++)
        dims[i] =
            value_named(grouping, launch, label_printf("launch__%s_dim_%c", what, 'x' + i).text);
    if (!isnan(dims[0] + dims[1] + dims[2]))
        kernel_shape(label_printf("(%.0f, %.0f, %.0f)", dims[0], dims[1], dims[2]).text, out);
    else if (!isnan(size))
        buf_printf(out, "%.0f", size);
}

static NcuKernel *kernel_of(LaunchGrouping *grouping, const NcuLaunch *launch) {
    Buf name = {0}, bare = {0};
    kernel_name_normalise(launch->kernel, &name);
    void **slot = map_slot(&grouping->kernels_by_name, buf_text(&name));
    if (!*slot) {
        kernel_name_bare(buf_text(&name), &bare);
        NcuKernel kernel = {grouping->launches, keep(grouping, &name),
                            .bare_name = keep(grouping, &bare)};
        *slot = arena_copy(&grouping->out->arena, &kernel, 1, sizeof kernel);
        vec_push(&grouping->out->kernels, *slot);
    }
    buf_release(&name);
    return *slot;
}

static NcuState *state_of(LaunchGrouping *grouping, NcuKernel *kernel, const NcuLaunch *launch) {
    Buf grid = {0}, block = {0}, range = {0};
    describe_shape(grouping, launch, launch->grid, "grid", &grid);
    describe_shape(grouping, launch, launch->block, "block", &block);
    kernel_ranges(launch->started_ranges, &range);
    kernel_ranges(launch->pushed_ranges, &range);
    NcuState state = {(int)launch->device,           keep(grouping, &grid),
                      keep(grouping, &block),        keep(grouping, &range),
                      .index = kernel->states.count, .bytes = launch->bytes};
    char *key = string_printf("%p %d %s %s %s %s", (void *)kernel, state.device,
                              state.bytes ? state.bytes : "", state.grid, state.block, state.range);
    void **slot = map_slot(&grouping->states_by_key, key);
    free(key);
    if (!*slot) {
        *slot = arena_copy(&grouping->out->arena, &state, 1, sizeof state);
        vec_push(&kernel->states, *slot);
    }
    return *slot;
}

NcuProfile *ncu_profile_new(NcuLaunches *launches, const Cancellation *cancellation) {
    NcuProfile *profile = mem_zeroed(1, sizeof *profile);
    profile->launches = *launches;
    *launches = (NcuLaunches){0};
    LaunchGrouping grouping = {.out = profile, .launches = &profile->launches};
    for (size_t i = 0; i < profile->launches.launches.count && !is_cancelled(cancellation); i++) {
        const NcuLaunch *launch = profile->launches.launches.items[i];
        NcuKernel *kernel = kernel_of(&grouping, launch);
        NcuState *state = state_of(&grouping, kernel, launch);
        vec_push(&state->launches, launch);
        vec_push(&kernel->in_order, (KernelLaunch){launch, state});
    }
    map_release(&grouping.kernels_by_name);
    map_release(&grouping.states_by_key);
    return profile;
}

void ncu_states_release(NcuStates *states) {
    for (size_t i = 0; i < states->count; i++)
        vec_release(&states->items[i]->launches);
    vec_release(states);
}

void ncu_profile_free(NcuProfile *profile) {
    for (size_t i = 0; i < profile->kernels.count; i++) {
        ncu_states_release(&profile->kernels.items[i]->states);
        vec_release(&profile->kernels.items[i]->in_order);
    }
    vec_release(&profile->kernels);
    arena_release(&profile->arena);
    ncu_launches_release(&profile->launches);
    free(profile);
}
