// The formats that a report can be written in. Static data.
#pragma once

#include "core/report/report.h"

typedef struct {
    const char *name; // also its file extension
    void (*write)(const Report *report, Buf *out);
    bool is_document; // so --brief and --max-bytes apply
} Format;

const Format *format_find(const char *name, Error *error);
// By the extension. It fails on that of a format that reports lack, and is Markdown for any other.
const Format *format_for_path(const char *path, Error *error);

void report_markdown(const Report *report, Buf *out);
// Takes the place of Markdown under --compat.
extern const Format format_script;
