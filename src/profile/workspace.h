// A hidden folder beside the reports, in which one run's files stay until they are whole. It is
// locked while open, and owns its strings.
#pragma once

#include "core/base/error.h"

typedef struct {
    char *folder; // absolute, since the program may change its own
    char *stem;   // of the files in it
    int lock;
} Workspace;

// Whether an earlier run left one.
bool workspace_exists(const char *parent, const char *name);
// Close it whether or not this succeeds.
bool workspace_open(Workspace *workspace, const char *parent, const char *name, Error *error);
// Of what an earlier run left in it.
bool workspace_clear(const Workspace *workspace, Error *error);
// Moves its files to a new hidden folder, whose path the caller frees; or NULL.
char *workspace_set_aside(const Workspace *workspace, Error *error);
// Removes it, unless it is to be kept.
void workspace_close(Workspace *workspace, bool keep);

bool workspace_has(const Workspace *workspace, const char *suffix);
// Moves a file to `stem` and the same suffix, in one step. One that is not there is no fault.
bool workspace_publish(const Workspace *workspace, const char *suffix, const char *stem,
                       Error *error);
