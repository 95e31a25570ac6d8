// Groups launches by kernel, and within a kernel by device, grid, block and NVTX range.
// It owns the groups and borrows the launches.
#pragma once

#include "core/kernels/launches.h"

typedef struct {
    int device;
    const char *grid, *block, *range; // "" if there is none
    VEC(const NcuLaunch *) launches;
} NcuState;

typedef struct {
    const char *name, *bare_name;
    VEC(NcuState *) states;
} NcuKernel;

typedef struct {
    Arena arena;
    VEC(NcuKernel *) kernels; // in order of first launch
} NcuKernels;

void ncu_kernels_init(NcuKernels *kernels, const NcuLaunches *launches,
                      const Cancellation *cancellation);
void ncu_kernels_release(NcuKernels *kernels);
