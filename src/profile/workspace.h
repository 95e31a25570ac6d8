// A hidden folder beside the reports, in which one run's files stay until they are whole. It is
// locked while open, and owns its strings.
#pragma once

#include "core/base/error.h"

typedef struct {
    char *folder; // absolute, since the program may change its own
    char *stem;   // of the files in it
    int lock;
} Workspace;

// Clears what an earlier run left in it. Close it whether or not this succeeds.
bool workspace_open(Workspace *workspace, const char *parent, const char *name, Error *error);
// Removes it, unless it is to be kept.
void workspace_close(Workspace *workspace, bool keep);

// The caller frees it.
char *workspace_file(const Workspace *workspace, const char *suffix);
bool workspace_has(const Workspace *workspace, const char *suffix);
// Moves a file to `stem` and the same suffix, in one step. One that is not there is no fault.
bool workspace_publish(const Workspace *workspace, const char *suffix, const char *stem,
                       Error *error);
