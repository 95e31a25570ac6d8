// Normalises the text by which Nsight Compute identifies a launch: the kernel's name, its shape and
// its NVTX ranges. Versions of ncu spell these differently, and they must match across versions.
// Each function appends to `out`, which the caller owns.
#pragma once

#include "core/base/buf.h"

#include <stdbool.h>

// "f<(int)8>(int const*)" is "f<8>(const int *)".
void kernel_name_normalise(const char *name, Buf *out);
// The function's name alone, from a normalised or a mangled name: "void cub::f<8>(int)" is
// "cub::f".
void kernel_name_bare(const char *name, Buf *out);
// Without "void " and the parameter list: "void cub::f<8>(int)" is "cub::f<8>".
void kernel_name_brief(const char *name, Buf *out);

#define GRID_AXIS "Grid"
#define BLOCK_AXIS "Block"

// Whether the axis is one of those two, which tuning a kernel changes.
bool kernel_axis_is_shape(const char *axis);
// "(16, 16, 1)" is "16x16", and "(256, 1, 1)" is "256".
void kernel_shape(const char *cell, Buf *out);
// The names of a cell's NVTX ranges, each after a "/" unless `out` is empty.
void kernel_ranges(const char *cell, Buf *out);
