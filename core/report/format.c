#include "core/report/format.h"

#include "core/base/text.h"
#include "core/report/html.h"
#include "core/report/markdown.h"
#include "core/report/sections.h"

#include <strings.h>

// A one-line report that fits LEAST_MAX_BYTES, whatever the counts.
static Label last_resort(const Report *report) {
    const Conclusion *conclusion = report->conclusion;
    bool is_stopped = report_is_stopped(report);
    if (!conclusion->text)
        return label_printf("%sThe report is left out.\n",
                            is_stopped ? "The gate did not pass. " : "");
    bool is_both = conclusion->answer != ANSWER_INCOMPLETE && conclusion->kinds & INCOMPLETE_KINDS;
    return label_printf(
        "%s%s: %zu slow; the rest is left out.\n",
        is_stopped && conclusion->answer == ANSWER_PASS ? "gate failed"
                                                        : answer_name(conclusion->answer),
        is_both ? ", incomplete" : "", report->selection->totals.counts[STATUS_SLOW]);
}

static Rendering build_document(Document *document, const Report *report) {
    document_init(document, report->selection);
    document->ranked = selection_rank(report->selection);
    document->fallback = arena_string(&document->arena, last_resort(report).text);
    add_summary(&document->root, report);
    add_details(&document->root, report);
    return (Rendering){document, .most_bytes = report->selection->view->max_bytes,
                       .is_brief = report->is_brief, .ansi = report->ansi};
}

void report_markdown(const Report *report, Buf *out) {
    Document document;
    document_render(build_document(&document, report), markdown_render, out);
    document_release(&document);
}

static void report_html(const Report *report, Buf *out) {
    Report illustrated = *report;
    illustrated.has_pictures = true;
    Document document;
    html_write(build_document(&document, &illustrated), out);
    document_release(&document);
}

static const Format formats[] = {{"md", report_markdown, true},
                                 {"html", report_html, true},
                                 {"json", report_json, false},
                                 {"csv", report_csv, false}};

const Format format_script = {"md", report_script, false};

static const Format *named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

const Format *format_find(const char *name, Error *error) {
    const Format *format = named(name);
    if (!format)
        error_set(error, "unknown format '%s'; use md, html, json or csv", name);
    return format;
}

const Format *format_for_path(const char *path, Error *error) {
    static const char *const lacking[] = {
        "xlsx",  "xlsm",  "xls",  "ods", "numbers", "docx",   "doc",   "odt",     "rtf",
        "pages", "pptx",  "ppt",  "odp", "tex",     "rst",    "adoc",  "epub",    "tsv",
        "xml",   "xhtml", "yaml", "yml", "jsonl",   "ndjson", "ipynb", "parquet", "sqlite",
        "db",    "jpg",   "jpeg", "gif", "webp",    "bmp",    "tiff",  "eps",     "ps",
        "zip",   "gz",    "xz",   "bz2", "zst",     "tar"};
    const char *dot = strrchr(path, '.'), *extension = dot ? dot + 1 : "";
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        if (strcasecmp(extension, lacking[i]) == 0) {
            error_set(error, "%s: a report cannot be .%s; use .md, .html, .json or .csv", path,
                      extension);
            return NULL;
        }
    }
    const Format *format = named(strcasecmp(extension, "htm") == 0 ? "html" : extension);
    return format ? format : &formats[0];
}
