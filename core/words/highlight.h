// A highlight points the reader to a region of one benchmark's axes, and says what happened there.
// A pair's findings, the branches of a dispatch rule and a history's events are all highlights.
#pragma once

#include "core/judge/failure.h"
#include "core/view/selection.h"

// Its texts are safe to show, and empty where they do not apply.
typedef struct {
    Finding region;      // its group is NULL for a change of machine, which has only a `nature`
    const char *subject; // the run or the variant that it is about
    const char *change;  // "+11.1% to +123%"
    const char *devices; // "0,1", if the benchmark ran on several
    const char *where;   // "T=F64, Elements >= 2^24"
    const char *rows;    // "24 rows"
    const char *nature;  // "a fixed cost", "a slow creep in 4 steps"
    Status status;       // SLOW or FAST; STATUS_COUNT if it has no change
    bool is_minor;       // it is within the tolerance
    Resolution resolution;
    const HistoryEvent *event; // or NULL
    const Dispatch *dispatch;  // of which it is a branch; or NULL
    size_t variant;            // that such a branch gives
} Highlight;

// The status whose colour it has.
static inline Status highlight_look(const Highlight *highlight) {
    if (highlight->resolution.accepted)
        return ACCEPTED_LOOK;
    return highlight->is_minor ? STATUS_SAME : highlight->status;
}

// A suite can have thousands, so they are made only as far as they are asked for. It borrows the
// selection, and owns the rest. All zeros but for the selection is a new one.
typedef struct {
    const Selection *selection;
    VEC(Highlight) list;
    size_t done;         // how far the mode's own list has been read
    DispatchQueue rules; // the list for variants
    bool validates;      // as for dispatch_next
    Arena arena;
} Highlights;

// Each adds the next one or more, or returns false if there are none left.
bool highlights_add_finding(Highlights *highlights);
bool highlights_add_rule(Highlights *highlights); // all its branches
bool highlights_add_event(Highlights *highlights);

void highlights_release(Highlights *highlights);

// Parts of those texts, for other sentences. They append to the caller's buffer.

// "T=F64, Elements >= 2^24", "T in {I8, I16}", or "all rows".
void finding_describe_region(const Finding *finding, Buf *out);
// The range of its rows' changes: "+11.1% to +123%", or for a fixed cost "+0.8 to 2.2 us".
Label finding_describe_change(const Finding *finding);
// "2 SLOW rows are in no finding"; empty if there are none, if a shift to slower speaks for them,
// or if the statuses are by one of NVBench's rules.
Label findings_describe_rest(const Selection *selection);
// One sentence, with its full stop.
void shift_describe(const Shift *shift, Buf *out);
// The word for it in JSON and on the screen: "step", "creep".
const char *event_kind_name(const HistoryEvent *event);
// "a slow creep in 4 steps", "a return to the level of run 9"; nothing for a plain step.
void event_describe_nature(const HistoryEvent *event, Buf *out);
