// One variant's part in a state that three or more compete for.
#pragma once

#include "core/judge/noise.h"
#include "core/judge/pair.h"

// The noise in the difference between a variant and the best, as in Change.
typedef struct {
    float margin, own, freedom;
    float reach;            // half the width of its 95% interval
    float shared, unsteady; // standard errors, unlike `own`
} Uncertainty;

typedef struct {
    double loss;     // the logarithm of how much worse than the best it is; NAN like the centre
    double net_loss; // without the part that the clock explains
    double center;   // NAN if it did not measure the state, or failed
    uint32_t variant;
    bool is_beaten;
    Uncertainty noise;   // the best has that of the next best
    const Row *pair;     // the baseline's is any in which it is REF
    const char *failure; // why it cannot win; or NULL
    SideFigures figures;
} Entry;

static inline Side entry_side(const Entry *entry) {
    return entry->variant == entry->pair->group->variant ? CMP : REF;
}

static inline bool entry_is_measured(const Entry *entry) {
    return entry && !isnan(entry->loss);
}

// Whether it is the best, or tied with that.
static inline bool entry_leads(const Entry *entry) {
    return entry_is_measured(entry) && !entry->is_beaten;
}
