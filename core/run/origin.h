// The small file that `nvtui profile` leaves beside a report. It says which executable the report
// is of, and ties the CSV export to it by content, since copying a folder scrambles its times.
#pragma once

#include "core/base/wake_pipe.h"

#include <stdint.h>

#define ORIGIN_SUFFIX ".origin"

enum { ORIGIN_VERSION = 1 };

typedef struct {
    uint64_t size;
    uint32_t crc;
} Fingerprint;

typedef struct {
    Fingerprint report, csv;
    uint32_t digest;  // of the command that made the report; 0 if that is not known
    char *executable; // owned; not safe to show
} Origin;

// All zeros for a file that is absent or cannot be read, and after a cancellation.
Fingerprint fingerprint_file(const char *path, const Cancellation *cancellation);
// Never true of all zeros.
bool fingerprint_matches(Fingerprint a, Fingerprint b);

// These take the report's path without its suffix. An origin that is absent, damaged or of another
// version reads as all zeros, and false.
bool origin_read(Origin *origin, const char *stem);
bool origin_write(const Origin *origin, const char *stem, Error *error);
void origin_release(Origin *origin);
