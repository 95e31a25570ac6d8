// Finds and reads the samples of a metric: raw little-endian float32 files beside the JSON, or
// values inline. Any thread may call these.
#pragma once

#include "core/base/file.h"
#include "core/model/metric.h"

enum { SAMPLE_LIMIT = 100000000 };

typedef enum {
    SAMPLES_UNDECLARED,
    SAMPLES_ABSENT,   // declared, but there is no file, or nothing in it
    SAMPLES_UNUSABLE, // the file has the wrong size, or values that are not good
    SAMPLES_PRESENT,  // usable, as far as they have been looked at
} SampleState;

typedef struct {
    SampleState state;
    const SampleSource *source;
    char *path; // owned: where it was found, else where it should have been
    struct stat file;
} Sidecar;

// Looks for the file without reading it. `source` may be NULL, and is borrowed. The problem is
// set for an absent or unusable one.
void sidecar_find(Sidecar *sidecar, const char *result_path, const SampleSource *source,
                  Error *problem);
// The `count` values of a present sidecar, which the caller frees. If they cannot be used: NULL,
// the problem is set and the sidecar is marked unusable.
double *sidecar_read(Sidecar *sidecar, Error *problem);
void sidecar_release(Sidecar *sidecar);

// Changes with the result's file, and when a sidecar comes to or leaves the folders named after it.
uint64_t stamp_with_sidecars(const char *result_path);
