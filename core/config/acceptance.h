// The entries [[accept]] of a config file: slowdowns and removals that a team has agreed to.
// core/accept applies them to rows.
#pragma once

#include "core/config/axis_filter.h"
#include "core/config/name_filter.h"
#include "core/read/toml.h"

#define ACCEPT_TABLE "accept"

// It owns what it points to. A text that was not given is NULL, and a number NAN.
typedef struct Acceptance {
    NameFilter *benchmark;
    VEC(AxisFilter) axes;
    char *device;    // an id, or a part of a name
    char *metric;    // NULL for the main time
    char *run;       // the name of a history's run, if it is for the slowdown that started there
    char *last_run;  // likewise, if it is for all the steps from that run to this one
    char *until;     // the last day on which it applies, as 2027-01-31
    double up_to;    // a fraction like a tolerance; NAN if it accepts a removal instead
    double from, to; // the geometric mean of its rows before the change, and after it
    char *reason;    // safe to show
    char *source;    // ".nvtui.toml, line 7"; safe to show
    size_t line;
} Acceptance;

// The list only grows, and its entries never move, so rows may point to them.
typedef struct {
    VEC(Acceptance *) list;
    const char *path; // borrowed: the file that new entries are written to
} Acceptances;

Acceptance *acceptance_new(void);
void acceptance_free(Acceptance *entry);
bool acceptance_add_axis(Acceptance *entry, const char *spec, Error *error);
// As TOML, after an empty line.
void acceptance_write(const Acceptance *entry, Buf *out);
// By today's date in UTC.
bool acceptance_has_expired(const Acceptance *entry);

static inline bool acceptance_is_removal(const Acceptance *entry) {
    return isnan(entry->up_to);
}

// For the header [[accept]] and each key under it, in the file at `path`.
bool acceptances_visit(Acceptances *all, const char *path, const TomlEntry *entry, Error *error);
// Once all are read: fails if one lacks a key that it needs.
bool acceptances_check(const Acceptances *all, Error *error);
// Moves the last `count` entries of one list to the end of another.
void acceptances_take(Acceptances *into, Acceptances *from, size_t count);
void acceptances_release(Acceptances *all);
