// The events of a history: what its rows did, told once for all the rows of a benchmark that did
// the same in the same run. Events own their lists, and borrow the rows.
#pragma once

#include "core/findings/findings.h"
#include "core/judge/timeline.h"

typedef enum {
    EVENT_STEP = MOVEMENT_STEP,
    EVENT_RETURN = MOVEMENT_RETURN,
    EVENT_CREEP = MOVEMENT_CREEP,
    EVENT_SPIKE = MOVEMENT_SPIKE,
    EVENT_LATEST,  // the interval rule calls the latest run SLOW or FAST against its baseline
    EVENT_MACHINE, // a change of GPU, driver or host; it has no rows
} EventKind;

typedef struct {
    EventKind kind;
    uint32_t run, other_run, steps; // as in Movement
    const Row **rows;               // in input order
    size_t row_count;
    const struct Space *space;     // of the rows of their group that may shape a region
    const Row *largest;            // the row that moved most
    const MachineSeries *found_on; // the machine on which it did
    double ratio;                  // the geometric mean of the new level over the old
    Status status;                 // SLOW or FAST
    const char *machine;           // how the machine changed in that run, if to a new one; or NULL
    int rank;                      // of its kind in the list
    size_t order;                  // in which it was found, to break ties
} HistoryEvent;

// All zeros is an empty one.
typedef struct {
    VEC(HistoryEvent) list; // the latest run's first, spikes last, and otherwise the newest first
    Arena arena;
} HistoryEvents;

// `rows` are some of a history's, in its order, and must outlast the events.
HistoryEvents events_find(const Row *const *rows, size_t row_count, const Criteria *criteria);
void events_release(HistoryEvents *events);

// A step, a return or a creep.
static inline bool event_is_change_point(const HistoryEvent *event) {
    return event->kind <= EVENT_CREEP;
}

// Those in which its rows' slowdowns started. The latest run's may be lasting already.
static inline RunRange event_runs(const HistoryEvent *event) {
    if (event->kind == EVENT_LATEST)
        return (RunRange){event->largest->timeline->baseline_end, SIZE_MAX};
    uint32_t last = event->kind == EVENT_CREEP ? event->other_run : event->run;
    return event_is_change_point(event) ? (RunRange){event->run, last + 1} : (RunRange){0};
}

// What became of a change point's slowdowns. One that has been mended is neither.
typedef struct {
    bool is_open;               // in any of its rows
    const Acceptance *accepted; // if it is not open, the entry that covers one of them; or NULL
} Resolution;

Resolution event_resolution(const HistoryEvent *event, const Covering *cover);

// The simplest region around the event's rows, as a finding with every row of that region. What it
// points to is put in the arena.
Finding event_region(const HistoryEvent *event, Arena *arena);
