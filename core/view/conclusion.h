// The conclusion of a comparison: whether anything is slower, and how sure that is. It goes by the
// rows' intervals and tolerances, so it is the same under every rule.
#pragma once

#include "core/findings/findings.h"

typedef enum { ANSWER_PASS, ANSWER_INCOMPLETE, ANSWER_REGRESSION } Answer;

enum { REASONS_KEPT = 20 };

// Lines that each name something that is wrong. It owns them, and they are safe to show.
typedef struct {
    Strings lines; // the first REASONS_KEPT
    size_t count;  // of all
} Reasons;

// It owns its text, and points to no row. All zeros is none.
typedef struct {
    Answer answer;
    char *text; // one sentence, with no full stop; after a bisection's result, if there is one
    // Rows, by the interval rule. One that failed is counted again only if it is also slower.
    size_t slower, faster, within, undecided, failed;
    size_t guessed;     // of the faster rows, those whose metric has no known direction
    Reasons slowdowns;  // the regions, and then the rows outside them; the worst first
    Reasons failures;   // what reported an error, crashed, vanished or began to be skipped
    Reasons unreadable; // inputs
    Reasons damaged;    // sidecars
    Reasons doubts;     // rows whose interval reaches a slowdown beyond the tolerance
} Conclusion;

// `rows` are some of the comparison's, in its order, and `findings` are those of just these rows.
void conclusion_init(Conclusion *conclusion, const Comparison *comparison, const Row *const *rows,
                     size_t row_count, const Findings *findings);
void conclusion_release(Conclusion *conclusion);

// "pass", "incomplete" or "regression".
const char *answer_name(Answer answer);

// Counts one more reason, and returns whether there is room for its line.
bool reasons_count(Reasons *reasons);
// "sort.json: base, T=F64 Elements=2^24", with the device if its benchmark has several.
void reason_name_row(const Row *row, Buf *out);
// "+12.0% in sort.json: base, T=F64 (6 rows; 95%: +11.8% to +12.4%)".
void reason_describe_finding(const Finding *finding, Buf *out);
