#include "core/judge/launch_size.h"

#include "core/kernels/name.h"
#include "core/kernels/trace.h"

// In threads, along one dimension or in all.
typedef struct {
    double grid, block;
} Extent;

typedef struct {
    Extent all, along[DIMENSION_COUNT];
} Shape;

static Shape shape_of(const Row *row, Side side) {
    double sizes[SHAPE_PART_COUNT][DIMENSION_COUNT] = {{0}, {1, 1, 1}, {1, 1, 1}, {0}};
    for (size_t axis = 0; axis < row->group->axis_count; axis++) {
        const AxisValue *value = row_side_value(row, side, axis);
        const char *name = row->group->axes[axis].name;
        if (value && kernel_axis_shape(name))
            kernel_shape_sizes(name, value->text, sizes[kernel_axis_shape(name)]);
    }
    Shape shape = {.all = {1, 1}};
    for (size_t i = 0; i < DIMENSION_COUNT; i++) {
        double block = sizes[SHAPE_BLOCK][i], threads = sizes[SHAPE_THREADS][i];
        shape.along[i] = (Extent){threads > 0 ? threads : sizes[SHAPE_GRID][i] * block, block};
        shape.all = (Extent){shape.all.grid * shape.along[i].grid, shape.all.block * block};
    }
    return shape;
}

static double count_blocks(Shape shape) {
    return ceil(shape.all.grid / shape.all.block);
}

LaunchSize row_launch_size(const Row *row, Side side) {
    Shape shape = shape_of(row, side);
    size_t axis = trace_names_copy(row->group->name) ? axis_find(row->group, BYTES_AXIS) : SIZE_MAX;
    const AxisValue *bytes = axis == SIZE_MAX ? NULL : row_side_value(row, side, axis);
    return (LaunchSize){count_blocks(shape), shape.all.grid,
                        bytes ? strtod(bytes->text, NULL) : shape.all.grid};
}

// Whether one size of input rounds up to both grids.
static bool covers_alike(Extent ref, Extent cmp) {
    return ref.grid - ref.block < cmp.grid && cmp.grid - cmp.block < ref.grid;
}

static bool keeps_threads(Shape ref, Shape cmp) {
    bool in_each = true;
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        in_each &= covers_alike(ref.along[i], cmp.along[i]);
    return in_each || covers_alike(ref.all, cmp.all);
}

bool group_reorders_shapes(const Group *group) {
    Extent sums[SIDE_COUNT] = {0};
    bool has_new_grid = false;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (!row->series->is_loose || !row->states[REF] || !row->states[CMP])
            continue;
        Shape shapes[SIDE_COUNT] = {shape_of(row, REF), shape_of(row, CMP)};
        has_new_grid |= count_blocks(shapes[REF]) != count_blocks(shapes[CMP]);
        for (Side side = 0; side < SIDE_COUNT; side++) {
            sums[side].grid += shapes[side].all.grid;
            sums[side].block += shapes[side].all.block;
        }
    }
    return has_new_grid && covers_alike(sums[REF], sums[CMP]);
}

// A kernel that gives each block a row or a tile keeps its grid, whatever the size of the block.
bool row_keeps_size(const Row *row, bool is_reordered) {
    if (!row->series->is_loose)
        return true;
    Shape ref = shape_of(row, REF), cmp = shape_of(row, CMP);
    return keeps_threads(ref, cmp) || (!is_reordered && count_blocks(ref) == count_blocks(cmp));
}
