// The one judgement of a row: what the noise model's interval and the tolerance say of it. It reads
// no file, and treats the two sides alike, so that swapping them swaps SLOW and FAST.
#pragma once

#include "core/judge/row.h"

// Has the model work out the group's changes. Its rows are then due to be judged.
void group_apply_noise(Group *group, NoiseModel *model);
// Sets each row's judgement, unless it is up to date.
void group_judge(Group *group, Tolerance tolerance);

// What the row's judgement would be under another tolerance. `checks`, unless it is NULL, gets
// those that led to it.
Judgement row_judged_by(const Row *row, const Tolerance *tolerance, Checks *checks);
// The least change that counts for the row under that tolerance, as a fraction.
double row_least_change(const Row *row, const Tolerance *tolerance);
// The widest interval with which the row is SAME, as a fraction like its tolerance.
double row_allowance(const Row *row);
// The same for a row in which no change shows: how far one run may be off by chance.
double row_drift_allowance(const Row *row);

// That of the change in time alone, since the clock's part widens only the nearer end.
double change_half_width(const Change *change);
// How large a change must be, without the clock's part, if it is not to pass for noise.
double change_margin(const Change *change);
// Whether a change of this size would be SLOW or FAST. All but the tolerance are logarithms.
bool change_is_clear(double size, double margin, double tolerance);

// Whether the row's own 95% interval shows a change in that direction, however small.
bool row_shows_change(const Row *row, Status direction);
// Whether the row is FAST, or would have a doubt if its change were in the other direction.
bool row_looks_better(const Row *row);

// Whether the row is SLOW, or only another run can tell that it is not.
static inline bool judgement_looks_worse(const Judgement *judgement) {
    return judgement->status == STATUS_SLOW || judgement->doubt;
}

// Whether that is so by any metric that a gate covers.
static inline bool row_looks_worse(const Row *row) {
    for (; row; row = row->next_metric)
        if (judgement_looks_worse(&row->judgement) && row->group->role != METRIC_WATCHED)
            return true;
    return false;
}

// Whether the row could fail a gate by its change. An undecided row that is worse by its tolerance
// could, since a region of such rows is a regression.
static inline bool row_may_be_slower(const Row *row) {
    const Judgement *judgement = &row->judgement;
    return !judgement->failure && !row->does_other_work &&
           (judgement_looks_worse(judgement) ||
            (judgement->status == STATUS_AMBG &&
             expm1(judgement->worsening) >= judgement->tolerance));
}

static inline bool row_needs_acceptance(const Row *row) {
    return row_may_be_slower(row) && !row->judgement.accepted;
}
