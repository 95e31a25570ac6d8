// A whole comparison from one line of a table. Each side is written as NVBench results in a
// temporary folder, and read with the options of a command line.
//
// A side is its rounds, with "|" between them. A round is its rows, with "," between them, all of
// one benchmark in a.json. A row is words:
//
//   100        its GPU time, in microseconds
//   8x         first in the row: so many such rows
//   spread=F   its samples lie within this fraction of the time; 0.001 unless given
//   clock=F    its clock rate, in GHz; 1 unless given
//   far=N      this many of its 101 samples take ten times as long
//   cpu        the time is the host's
//   damaged    its file of samples is cut short
//   error      it reported an error
//   skipped    it was skipped
//   warm-up    --skip-time skipped it, after a warm-up that took its time
//   batch=N    its batch time, in microseconds
//   NAME=N     any other metric, which is an integer
//
// These words in any row are about its round:
//
//   other-gpu  it ran on another model of GPU
//   broken     there is also a b.json, which is cut short
#pragma once

#include "src/options/options.h"

typedef struct {
    char folder[32];
    char *command_line;
    Options options;
    Comparison *comparison;
    Selection selection;
    Conclusion conclusion;
} Scenario;

// `options` has spaces between its words, or is NULL. The temporary folder becomes the current one.
void scenario_init(Scenario *scenario, const char *ref, const char *cmp, const char *options);
void scenario_release(Scenario *scenario);

// In the order of the input, by the metric that is shown.
const Row *scenario_row(const Scenario *scenario, size_t index);
