// Turns a profile's launches into a result. A kernel becomes a benchmark, its launches of one shape
// become a state, and every counter becomes a metric.
#pragma once

#include "core/kernels/profile.h"
#include "core/model/builder.h"

// Fills the builder's result with the launches, which it takes over and leaves empty.
void ncu_emit(NcuLaunches *launches, const Cancellation *cancellation, Builder *builder);
// A new result, which the caller owns, whose one benchmark is the kernel with these states in place
// of its own. It borrows the kernel.
Result *ncu_emit_states(const NcuKernel *kernel, const NcuStates *states);

// For a grid or a block as kernel_shape writes it.
static inline ValueKind kernel_shape_kind(const char *shape) {
    return strchr(shape, 'x') ? VALUE_TEXT : VALUE_INTEGER;
}
