// Loads a history: a source for each run, from the entries of a folder or from a data.js.
#pragma once

#include "core/load/inputs.h"

// `latest` is the path of a run to put after the others, or NULL. Otherwise as inputs_open.
Inputs *history_open(const char *path, const char *latest, LoadRules rules, const Inputs *earlier,
                     Pool *pool, Error *error);

// Once all is read: gives the runs their commits and dates, drops the entries that turned out not
// to be runs, and orders the rest by their dates and names. Returns whether any source moved.
bool history_settle(Inputs *inputs);

// The stamps of the files that the history now has on disk, summed as watch_poll needs.
uint64_t history_stamp_on_disk(const Inputs *inputs);
