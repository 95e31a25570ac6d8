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
// With each number among its arguments as "#": "f<int, 8>(int)" is "f<int, #>(int)".
void kernel_name_without_numbers(const char *name, Buf *out);
// The length of "triton_poi_fused_add" in "triton_poi_fused_add_12", which is how torch.compile
// names its kernels; 0 for any other name.
size_t kernel_name_unnumbered_length(const char *name);
// What differs between two names of one function: "template argument 8 → 16".
void kernel_name_difference(const char *ref, const char *cmp, Buf *out);

#define GRID_AXIS "Grid"
#define BLOCK_AXIS "Block"
#define BYTES_AXIS "Bytes"   // of a copy or a memset
#define LAUNCH_AXIS "Launch" // the place in a kernel's sequence of launches, from 1

// rocprof counts a grid in threads, and CUDA's tools in blocks.
typedef enum { SHAPE_NONE, SHAPE_GRID, SHAPE_BLOCK, SHAPE_THREADS, SHAPE_PART_COUNT } ShapePart;

// Which part of a launch's shape the axis is. Tuning a kernel changes those.
ShapePart kernel_axis_shape(const char *axis);
// "(16, 16, 1)" is "16x16", and "(256, 1, 1)" is "256".
void kernel_shape(const char *cell, Buf *out);
enum { DIMENSION_COUNT = 3 };
// Sets the sizes that an axis gives: those that kernel_shape wrote, or the one of "Grid_Size_Y".
void kernel_shape_sizes(const char *axis, const char *shape, double sizes[DIMENSION_COUNT]);
// The names of a cell's NVTX ranges, each after a "/" unless `out` is empty.
void kernel_ranges(const char *cell, Buf *out);
