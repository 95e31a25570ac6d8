// What is particular to a kernel of a whole application. Its launches are not repetitions: they may
// have different inputs, and it is their sum that the application pays for. nvtui-verdicts(7) has
// the rules. Nothing here keeps a pointer.
#pragma once

#include "core/judge/row.h"

// The largest relative standard deviation that is put down to chance, and not to different inputs.
#define MOST_SPREAD 0.15

// For a row that has been measured: whether it is of such a kernel, by its time.
static inline bool row_sums_launches(const Row *row) {
    return row->group->matches->is_application && row->info && row->info->preference &&
           row_is_kernel(row);
}

// A summary of kernels has no copies, so beside one the other runs' copies do not count either.
bool row_counts_for_total(const Row *row);

// Of all its launches; 0 if the run has none, or did not time them.
double row_time_in_run(const Row *row, size_t run);

// The median among the side's runs that have the state; 0 if none has, and NAN if none records it.
double row_side_median(const Row *row, Side side, double (*value_of)(const State *state));

// The same, but one whose sum over a kernel's rows is that of one run. An application's shapes may
// differ from run to run, so only those of one recent run count.
double row_part_of_run(const Row *row, Side side, double (*value_of)(const State *state));

// Sets `moved_launches` in the groups of one file and one metric, and `does_other_work` in their
// rows, once those have been measured.
void groups_compare_work(Group *const *groups, size_t count);

// A run's mean, with no more spread than chance is likely to have caused.
RunFigures launch_figures(const Metric *metric);
// Corrects the spreads and errors of the row's runs by what the two sides have in common.
void launch_figures_compare(const Row *row, RunFigures *figures, size_t count);
// The least change of the mean that counts, if `seconds` is that of the sum.
double launches_least_change(const Row *row, double seconds);
