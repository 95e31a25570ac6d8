// A selection as text. The command line and the explorer both come through here, so the same view
// gives the same bytes.
#pragma once

#include "core/view/gate.h"
#include "core/view/warnings.h"

// Borrows everything.
typedef struct {
    const Selection *selection;
    const Warnings *warnings;
    const GateResult *gate; // or NULL
    bool ansi;              // statuses in terminal colours instead of emoji
} Report;

typedef struct {
    const char *name; // also its file extension
    void (*write)(const Report *report, Buf *out);
} Format;

const Format *format_find(const char *name, Error *error);
// By the extension; Markdown for any that is not known.
const Format *format_for_path(const char *path);

void report_markdown(const Report *report, Buf *out);
void report_json(const Report *report, Buf *out);
void report_csv(const Report *report, Buf *out);
// Takes the place of Markdown under --compat: the output of the script that the view names.
extern const Format format_script;

// If the display shows short reason codes: a list of those in the tables.
void report_reason_legend(const Selection *selection, int indent, Buf *out);
