#include "core/view/columns.h"

static Label center_cell(const Verdict *verdict, Side side) {
    double center = verdict->sides[side].interval.center;
    return format_time(is_good(center) ? center : NAN);
}

static Label noise_cell(const Verdict *verdict, Side side) {
    return format_percent(verdict->sides[side].noise);
}

static Label diff_cell(const Verdict *verdict, Side side) {
    (void)side;
    double diff = verdict->sides[CMP].interval.center - verdict->sides[REF].interval.center;
    return format_time(isnan(verdict->diff) ? NAN : diff);
}

static Label percent_diff_cell(const Verdict *verdict, Side side) {
    (void)side;
    return label_printf("%s%s", verdict->diff > 0 ? "+" : "", format_percent(verdict->diff).text);
}

static const Display classic = {
    "classic",
    6,
    {
        {"Ref Time", "Ref Time", REF, center_cell, 10, .need = 0},
        {"Ref Noise", "Noise", REF, noise_cell, 6, .need = 2},
        {"Cmp Time", "Cmp Time", CMP, center_cell, 10, .need = 0},
        {"Cmp Noise", "Noise", CMP, noise_cell, 6, .need = 2},
        {"Diff", "Diff", CMP, diff_cell, 11, .need = 3},
        {"%Diff", "%Diff", CMP, percent_diff_cell, 7, .need = 0},
    },
};

const Display *display_default(void) {
    return &classic;
}

Label column_cell(const Column *column, const Row *row) {
    return column->format(&row->verdict, column->side);
}
