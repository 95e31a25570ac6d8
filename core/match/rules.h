// What a user can ask of matching: which devices are compared, a comparison inside one result, and
// the lookup of the axes and values that such requests name.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/model/renames.h"

enum { DEVICE_LIST_LIMIT = 64 };

// Device ids, matched by position with another source's. Empty means all that a benchmark ran on.
typedef struct {
    int ids[DEVICE_LIST_LIMIT];
    size_t count;
} DeviceList;

enum { MOST_PATHS = 16, MOST_VARIANTS = 5000 }; // the latter as values of a versus

// Names that can stand for an axis, as FILE_AXIS can, unless a benchmark has an axis so named.
#define BENCHMARK_AXIS "Benchmark"
#define DEVICE_AXIS "Device"

// What a versus's values are. Devices count as an axis, since that is decided for each benchmark.
typedef enum { VERSUS_AXIS, VERSUS_BENCHMARK, VERSUS_FILE } VersusKind;

// A comparison inside one result: the states with one value of an axis against those with others.
// All zeros is none. It borrows its strings.
typedef struct {
    const char *spec; // as given
    const char *axis;
    const char *const *values;
    size_t value_count; // 0 asks for all the values that the axis has
    VersusKind kind;    // known only once the results are read
} Versus;

typedef struct {
    DeviceList devices[SIDE_COUNT]; // the baseline's, and that of every other source
    Versus versus;
    size_t baseline; // the source that the others are compared with
    Renames renames; // applied as the files are read, so a comparison must keep them as they are
    // As NVBench's scripts do: states match only if they have the same axes in the same order, and
    // a benchmark whose name repeats is compared with the reference's first of that name.
    bool exact_axes;
    bool whole_kernels; // all the launches of a kernel on a device are one state
} MatchRules;

// "all", or ids with commas between.
bool device_list_parse(DeviceList *list, const char *text, Error *error);
void device_list_describe(const DeviceList *list, Buf *out);
bool device_list_equal(const DeviceList *a, const DeviceList *b);

// Adds "field (a vs. b)" for each field that both devices record, with different values. Sizes of
// memory within 1% of each other differ only `exactly`, which is how NVBench's scripts compare.
void devices_describe_differences(const Device *ref, const Device *cmp, bool exactly, Buf *out);
// Whether they are different models of GPU or processor, and not just set up differently.
bool devices_are_different_models(const Device *ref, const Device *cmp);
// Whether a field tells the model, or how the hardware or its operating system is set up. Others,
// such as a build's settings or a date, may differ on one machine.
bool device_field_is_of_machine(const char *name);
// NULL if the device does not record that field.
const char *device_field_text(const Device *device, const char *name);
// As devices_describe_differences, for each field that only one records. That is a sign of another
// file format and not of another device, so only NVBench's scripts object to it.
void devices_describe_absences(const Device *ref, const Device *cmp, Buf *out);

// "AXIS=A,B,...", or "AXIS" for all its values. The strings are put in the arena.
bool versus_parse(Versus *versus, const char *spec, Arena *arena, Error *error);
// If a versus's axis is "Device" and this value of it is a device's id, sets the id.
bool versus_device(const char *axis, const char *value, int *id);
// Adds the name with this index to "a vs. b vs. c". Those after the first MOST_PATHS are one "...".
void versus_add_name(Buf *names, const char *name, size_t index);
// Whether a value of a versus between benchmarks means this one.
bool versus_names_benchmark(const char *value, const Benchmark *benchmark);

// How much of a result's file name is left without its extension.
size_t file_stem_length(const char *file);

// Finds the one axis that a typed name fits best: `elements` can mean `Elements{io}`.
typedef struct {
    const char *typed;
    size_t found; // SIZE_MAX if no axis fits, or if several fit equally well
    int best_fit;
} AxisSearch;

static inline AxisSearch axis_search(const char *typed) {
    return (AxisSearch){typed, SIZE_MAX, 0};
}

void axis_search_offer(AxisSearch *search, const char *name, size_t index);
bool axis_name_fits(const char *typed, const char *name);
// The value that was typed as a number, as a power such as 2^20, or as a table shows it; or NULL.
// `guess` is the index that is tried first.
const AxisValue *axis_value_named(const Axis *axis, const char *typed, size_t guess);
// NAN if the text is neither a number nor such a power.
long double axis_number(const char *text);
