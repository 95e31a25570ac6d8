// A selection as text. The command line and the explorer both come through here, so the same view
// gives the same bytes.
#pragma once

#include "core/conclude/gate.h"

// Borrows everything.
typedef struct {
    const Selection *selection;
    const Conclusion *conclusion;
    const GateResult *gate; // or NULL
    bool ansi;              // statuses in terminal colours instead of emoji
    bool is_brief;          // the short form
    bool has_pictures;      // the format shows them; it sets this itself
} Report;

// Whether it has a gate that did not pass.
static inline bool report_is_stopped(const Report *report) {
    return report->gate && report->gate->answer != ANSWER_PASS;
}

// In json.c, csv.c and script_report.c. The last prints what the view's --compat script does.
void report_json(const Report *report, Buf *out);
void report_csv(const Report *report, Buf *out);
void report_script(const Report *report, Buf *out);

// What the JSON and the CSV both say of a row's side. Where the side lacks the row, they are NAN
// and NULL.
double report_run_count(const Row *row, Side side);
// The path at which the sidecar was found, which the caller frees; or NULL.
char *report_sidecar_path(const Row *row, Side side, SampleKind kind);
