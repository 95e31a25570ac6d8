#include "core/kernels/profile.h"

#include "core/base/number.h"
#include "core/kernels/name.h"

NcuLaunch *ncu_launches_add(NcuLaunches *launches, NcuLaunch launch) {
    const char **texts[] = {&launch.kernel,        &launch.grid,           &launch.block,
                            &launch.pushed_ranges, &launch.started_ranges, &launch.device_name,
                            &launch.capability,    &launch.bytes};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] && **texts[i] ? map_intern(&launches->texts, *texts[i]) : "";
    vec_push(&launches->launches, arena_copy(&launches->arena, &launch, 1, sizeof launch));
    return *vec_last(&launches->launches);
}

const NcuCounter *ncu_launches_counter(NcuLaunches *launches, MetricInfo info) {
    NcuCounter *counter = map_object(&launches->counters_by_name, info.name, sizeof *counter);
    if (!counter->info.name) {
        info.name = map_intern(&launches->counters_by_name, info.name);
        *counter = (NcuCounter){info, launches->counters.count};
        vec_push(&launches->counters, counter);
    }
    return counter;
}

void ncu_launches_release(NcuLaunches *launches) {
    for (size_t i = 0; i < launches->launches.count; i++) {
        vec_release(&launches->launches.items[i]->values);
        vec_release(&launches->launches.items[i]->durations);
    }
    vec_release(&launches->launches);
    vec_release(&launches->counters);
    map_release(&launches->counters_by_name);
    map_release(&launches->texts);
    strings_release(&launches->warnings);
    arena_release(&launches->arena);
}

double ncu_launch_value(const NcuLaunch *launch, const NcuCounter *counter) {
    return counter && counter->index < launch->values.count ? launch->values.items[counter->index]
                                                            : NAN;
}

double ncu_launch_value_named(const NcuLaunches *launches, const NcuLaunch *launch,
                              const char *name) {
    return ncu_launch_value(launch, map_get(&launches->counters_by_name, name));
}

// Older versions of ncu have no column for a shape, and give it only as counters. `what` is "grid"
// or "block".
static const char *shape_of(NcuProfile *profile, const NcuLaunch *launch, const char *cell,
                            const char *what) {
    Buf shape = {0};
    if (*cell) {
        kernel_shape(cell, &shape);
        return arena_take(&profile->arena, buf_take(&shape));
    }
    const NcuLaunches *all = &profile->launches;
    double size = ncu_launch_value_named(all, launch, label_printf("launch__%s_size", what).text);
    double dims[3];
    for (int i = 0; i < 3; i++)
        dims[i] = ncu_launch_value_named(all, launch,
                                         label_printf("launch__%s_dim_%c", what, 'x' + i).text);
    if (!isnan(dims[0] + dims[1] + dims[2]))
        kernel_shape(label_printf("(%.0f, %.0f, %.0f)", dims[0], dims[1], dims[2]).text, &shape);
    else if (!isnan(size))
        buf_printf(&shape, "%.0f", size);
    return arena_take(&profile->arena, buf_take(&shape));
}

static NcuKernel *kernel_of(NcuProfile *profile, const NcuLaunch *launch) {
    Buf name = {0}, bare = {0};
    kernel_name_normalise(launch->kernel, &name);
    NcuKernel *kernel = map_object(&profile->kernels_by_name, buf_text(&name), sizeof *kernel);
    if (!kernel->name) {
        kernel_name_bare(buf_text(&name), &bare);
        *kernel = (NcuKernel){&profile->launches, arena_string(&profile->arena, buf_text(&name)),
                              .bare_name = arena_take(&profile->arena, buf_take(&bare))};
        vec_push(&profile->kernels, kernel);
    }
    buf_release(&name);
    return kernel;
}

static NcuState *state_of(NcuProfile *profile, NcuKernel *kernel, const NcuLaunch *launch) {
    Buf range = {0};
    kernel_ranges(launch->started_ranges, &range);
    kernel_ranges(launch->pushed_ranges, &range);
    const char *grid = shape_of(profile, launch, launch->grid, "grid");
    const char *block = shape_of(profile, launch, launch->block, "block");
    char *key = string_printf("%p %d %s %s %s %s", (void *)kernel, (int)launch->device,
                              launch->bytes, grid, block, buf_text(&range));
    NcuState *state = map_object(&profile->states_by_key, key, sizeof *state);
    if (!state->grid) {
        *state = (NcuState){(int)launch->device,
                            grid,
                            block,
                            arena_string(&profile->arena, buf_text(&range)),
                            kernel->states.count,
                            .bytes = launch->bytes};
        vec_push(&kernel->states, state);
    }
    free(key);
    buf_release(&range);
    return state;
}

NcuProfile *ncu_profile_new(NcuLaunches *launches, const Cancellation *cancellation) {
    NcuProfile *profile = mem_zeroed(1, sizeof *profile);
    profile->launches = *launches;
    *launches = (NcuLaunches){0};
    for (size_t i = 0; i < profile->launches.launches.count && !is_cancelled(cancellation); i++) {
        const NcuLaunch *launch = profile->launches.launches.items[i];
        NcuKernel *kernel = kernel_of(profile, launch);
        NcuState *state = state_of(profile, kernel, launch);
        vec_push(&state->launches, launch);
        vec_push(&kernel->in_order, (KernelLaunch){launch, state});
    }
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
    map_release(&profile->kernels_by_name);
    map_release(&profile->states_by_key);
    arena_release(&profile->arena);
    ncu_launches_release(&profile->launches);
    free(profile);
}
