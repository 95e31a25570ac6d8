// Which devices are compared with which, and how two of them differ.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/model/result.h"

enum { DEVICE_LIST_LIMIT = 64 };

// Ids, paired by position with the other side's. Empty means all that a benchmark ran on.
typedef struct {
    int ids[DEVICE_LIST_LIMIT];
    size_t count;
} DeviceList;

// "all", or ids with commas between.
bool device_list_parse(DeviceList *list, const char *text, Error *error);
void device_list_describe(const DeviceList *list, Buf *out);
bool device_list_equal(const DeviceList *a, const DeviceList *b);

// How many positions the list has for a benchmark, which may be NULL.
size_t device_list_length(const DeviceList *list, const Benchmark *benchmark);
// The device at a position; NULL if the benchmark did not run on it.
const Device *device_list_at(const DeviceList *list, const Result *result,
                             const Benchmark *benchmark, size_t position);

// Adds "field (a vs. b)" for each field that both record, with different values.
void devices_describe_differences(const Device *ref, const Device *cmp, Buf *out);
// Likewise for each field that only one records. That is a sign of another format, not of another
// device, so only the scripts mind it.
void devices_describe_absences(const Device *ref, const Device *cmp, Buf *out);
