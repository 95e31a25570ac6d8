// The small files that `nvtui profile` leaves beside a report. The origin says which executable the
// report is of, and ties the CSV export to it by content, since copying a folder scrambles its
// times. The stale mark says that a later run failed to replace the report.
#pragma once

#include "core/base/wake_pipe.h"

#include <stdint.h>

#define ORIGIN_SUFFIX ".origin"
#define STALE_SUFFIX ".stale"

// Version 2 adds the executable's contents, and the stale mark.
enum { ORIGIN_VERSION = 2 };

typedef struct {
    uint64_t size;
    uint32_t crc;
} Fingerprint;

typedef struct {
    Fingerprint report, csv;
    Fingerprint contents; // of the executable; all zeros if they are not known
    uint32_t digest;      // of the command that made the report; 0 if that is not known
    char *executable;     // owned; not safe to show
} Origin;

// All zeros for a file that is absent or cannot be read, and after a cancellation.
Fingerprint fingerprint_file(const char *path, const Cancellation *cancellation);
// Never true of all zeros.
bool fingerprint_matches(Fingerprint a, Fingerprint b);

// These take the report's path without its suffix. An origin that is absent, damaged or of a later
// version reads as all zeros, and false.
bool origin_read(Origin *origin, const char *stem);
bool origin_write(const Origin *origin, const char *stem, Error *error);
void origin_release(Origin *origin);

// Why the report is stale, safe to show, which the caller frees; NULL if it is not marked.
char *stale_mark_read(const char *stem);
// A NULL reason removes the mark.
bool stale_mark_write(const char *stem, const char *reason, Error *error);
