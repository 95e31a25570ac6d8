// The folder of a job of `nvtui against`. A marker file says that all in it is nvtui's to replace,
// gives the version of its layout, and holds the lock that keeps a second job out.
#pragma once

#include "core/base/error.h"

// Owns its path and its lock.
typedef struct {
    char *path; // absolute and free of links; NULL unless claimed
    int lock;
} JobFolder;

// Makes the folder if need be, and hides it from git. Refuses one that holds anything else.
bool job_folder_claim(JobFolder *folder, const char *path, Error *error);
void job_folder_release(JobFolder *folder);
