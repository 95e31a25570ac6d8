// A hidden folder beside the reports, in which a run's files stay until they are complete.
#pragma once

#include "core/base/error.h"

// It is locked while open, and owns its strings.
typedef struct {
    char *folder; // absolute, because the profiled program may change directory
    char *stem;   // the path of the files in it, without their suffixes
    int lock;
} StagingFolder;

// Whether an earlier run left a staging folder.
bool staging_exists(const char *parent, const char *name);
// Close the folder whether or not this succeeds.
bool staging_open(StagingFolder *staging, const char *parent, const char *name, Error *error);
void staging_close(StagingFolder *staging, bool keep);

// These two count only files that are not empty.
bool staging_has(const StagingFolder *staging, const char *suffix);
bool staging_has_other_than(const StagingFolder *staging, const char *suffix);
// Renames a staged file to `stem` plus the same suffix. A missing file is not an error.
bool staging_publish(const StagingFolder *staging, const char *suffix, const char *stem,
                     Error *error);
// Moves the staged files to a new hidden folder. Returns its path, which the caller frees; or NULL.
char *staging_move_aside(const StagingFolder *staging, Error *error);
