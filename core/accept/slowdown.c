#include "core/accept/slowdown.h"

#include "core/judge/measure.h"

// The latest run is in no level yet, but a change that mends a slowdown must be able to pass. A
// faster machine mends nothing, and an upgrade only if it brings the old level back.
bool slowdown_lasts(const Slowdown *slowdown) {
    static const double DEVIATIONS = 6;
    const Row *row = slowdown->row;
    const MachineSeries *machine = slowdown->machine;
    const Rise *rise = slowdown->rise;
    const Judgement *latest = &row->judgement;
    double least = log1p(latest->tolerance);
    size_t run = row->timeline->run_count - 1;
    double value = log(latest->centers[CMP]), near = greater(least, rise->slack);
    double move = (value - machine_level_at(machine, run)) * row_shown_sign(row);
    bool is_better =
        latest->status == STATUS_FAST || -move > DEVIATIONS * machine->series.deviation;
    const Plateau *old = machine_plateau_at(machine, rise->run - 1);
    // The sum is NAN if the row is back at zero.
    bool is_back =
        machine_change_in(machine->upgrades, (RunRange){row->timeline->baseline_end, SIZE_MAX})
            ? fabs(value - old->level.mean) < near &&
                  machine_cost_of_upgrades(machine, old) < rise->left / 2
            : !(rise->left + move >= near);
    if (is_better && is_back && machine == row->timeline->judged &&
        !isnan(machine_value(machine, run)))
        return false;
    return rise->least_left >= least;
}

double slowdown_size_since(const Slowdown *slowdown, size_t run) {
    const Rise *rise = slowdown->rise;
    size_t before = (run < rise->run ? run : rise->run) - 1;
    return greater(machine_plateau_at(slowdown->machine, rise->last_run)->lowest -
                       machine_plateau_at(slowdown->machine, before)->height,
                   rise->size);
}

bool slowdown_is_in_latest(const Slowdown *slowdown) {
    const Timeline *timeline = slowdown->row->timeline;
    const Rise *rise = slowdown->rise;
    double before = exp(machine_level_at(slowdown->machine, rise->run - 1));
    double after = machine_level_at(slowdown->machine, rise->last_run);
    if (isinf(rise->step) &&
        fabs(log(slowdown->row->judgement.centers[CMP]) - after) > REACH_FROM_ZERO)
        return false;
    return slowdown->machine == timeline->judged && rise->end == timeline->series.count &&
           !(fabs(log(slowdown->row->judgement.centers[REF] / before)) > rise->step / 4);
}
