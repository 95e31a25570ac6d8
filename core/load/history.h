// Loads a history: a source for each run, from the entries of a folder or from a data.js.
#pragma once

#include "core/load/inputs.h"

// `latest` is the path of a run to put after the others, or NULL. Otherwise as inputs_open.
Inputs *history_open(const char *path, const char *latest, LoadRules rules, const Inputs *earlier,
                     Pool *pool, Error *error);

// Once all is read: gives the runs their commits and dates, drops the entries that turned out not
// to be runs, and orders the rest by their dates and names. Returns whether any source moved.
bool history_settle(Inputs *inputs);

// For a set of a data.js: the run of its last entry, and whether it has been silent since for so
// long that it was renamed or removed, and does not merely lag.
size_t suite_last_run(const FileSet *suite);
bool suite_has_stopped(const Inputs *inputs, const FileSet *suite);

// The stamps of the files that the history now has on disk, summed as watch_poll needs.
uint64_t history_stamp_on_disk(const Inputs *inputs);
