#include "core/read/csv.h"

#include "core/base/text.h"

#include <string.h>

static bool is_at(const Csv *csv, char c) {
    return csv->at < csv->end && *csv->at == c;
}

static bool take(Csv *csv, char c) {
    bool found = is_at(csv, c);
    csv->at += found;
    return found;
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static void read_quoted(Csv *csv) {
    for (;;) {
        const char *start = csv->at, *quote = memchr(start, '"', (size_t)(csv->end - start));
        csv->at = quote ? quote : csv->end;
        for (const char *at = start; (at = memchr(at, '\n', (size_t)(csv->at - at))); at++)
            csv->lines_read++;
        buf_add_bytes(&csv->cells, start, (size_t)(csv->at - start));
        csv->is_truncated = !take(csv, '"');
        if (!take(csv, '"'))
            return;
        buf_add_char(&csv->cells, '"');
    }
}

// False, with the cursor where it was, unless the rest of the line is in quotes and has others.
static bool read_with_bare_quotes(Csv *csv) {
    const char *first = strpbrk(csv->at, "\"\r\n");
    if (!first || *first != '"' || first + 1 >= csv->end || is_line_end(first[1]))
        return false;
    const char *last = first + strcspn(first, "\r\n") - 1;
    if (*last != '"' || first[1] == '"' || first[1] == csv->separator)
        return false;
    buf_add_bytes(&csv->cells, csv->at, (size_t)(last - csv->at));
    csv->at = last + 1;
    return true;
}

static void read_plain(Csv *csv) {
    const char *at = csv->at, *end = csv->end, separator = csv->separator;
    while (at < end && *at != separator && !is_line_end(*at))
        at++;
    buf_add_bytes(&csv->cells, csv->at, (size_t)(at - csv->at));
    csv->at = at;
}

static void read_cell(Csv *csv, bool has_bare_quotes) {
    size_t first = csv->cells.length;
    while (take(csv, ' '))
        continue;
    if (take(csv, '"') && !(has_bare_quotes && read_with_bare_quotes(csv)))
        read_quoted(csv);
    read_plain(csv);
    while (csv->cells.length > first && csv->cells.data[csv->cells.length - 1] == ' ')
        csv->cells.length--;
    while (first < csv->cells.length && csv->cells.data[first] == ' ')
        first++;
    buf_add_bytes(&csv->cells, "", 1);
    vec_push(&csv->starts, first);
}

void csv_skip_line(Csv *csv) {
    while (csv->at < csv->end && !is_line_end(*csv->at))
        csv->at++;
    take(csv, '\r');
    take(csv, '\n');
    csv->lines_read++;
}

// The text ends with the window's last whole line.
void csv_follow(Csv *csv, Stream *stream) {
    csv->stream = stream;
    int line_end = memchr(csv->at, '\n', (size_t)(csv->end - csv->at)) ? '\n' : '\r';
    while (stream && csv->end > csv->at && csv->end[-1] != line_end)
        csv->end--;
}

static bool has_more(Csv *csv) {
    for (Stream *stream = csv->stream; stream && csv->at == csv->end;) {
        bool has_moved = stream_advance(stream, csv->at);
        csv->at = has_moved ? stream->window.data : csv->at;
        csv->end = stream->window.data + stream->window.length;
        csv_follow(csv, stream = has_moved ? stream : NULL);
    }
    return csv->at < csv->end;
}

bool csv_next_with_bare_quotes(Csv *csv, size_t column) {
    if (!has_more(csv))
        return false;
    buf_truncate(&csv->cells, 0);
    csv->starts.count = 0;
    csv->line = csv->lines_read + 1;
    csv->is_quoted = is_at(csv, '"');
    csv->is_truncated = false;
    do
        read_cell(csv, csv->starts.count == column);
    while (take(csv, csv->separator));
    csv_skip_line(csv);
    return true;
}

bool csv_next(Csv *csv) {
    return csv_next_with_bare_quotes(csv, SIZE_MAX);
}

const char *csv_cell(const Csv *csv, size_t index) {
    return index < csv->starts.count ? csv->cells.data + csv->starts.items[index] : "";
}

void csv_release(Csv *csv) {
    buf_release(&csv->cells);
    vec_release(&csv->starts);
}

// Reads the cursor's line alone, so that a stray quote in a log line cannot swallow the header.
static size_t header_cells(const Csv *csv, char separator, CsvHeaderTest *is_header,
                           const void *context) {
    Csv line = {csv->at, csv->at + strcspn(csv->at, "\r\n"), .separator = separator};
    size_t count =
        csv_next(&line) && !line.is_truncated && is_header(&line, context) ? line.starts.count : 0;
    csv_release(&line);
    return count;
}

bool csv_find_header(Csv *csv, CsvHeaderTest *is_header, const void *context) {
    for (; csv->at < csv->end; csv_skip_line(csv)) {
        size_t most = 0;
        for (const char *separator = ",;\t"; *separator; separator++) {
            size_t count = header_cells(csv, *separator, is_header, context);
            if (count > most) {
                most = count;
                csv->separator = *separator;
            }
        }
        if (most)
            return true;
    }
    return false;
}

bool csv_fail(Csv *csv, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vprintf_clean(format, arguments);
    va_end(arguments);
    if (!csv->failed)
        error_set(csv->error, "line %zu: %s", csv->line, cause);
    free(cause);
    csv->failed = true;
    return false;
}

bool csv_check_width(Csv *csv, size_t width) {
    if (csv->is_truncated)
        return csv_fail(csv, "the file ends inside quotes");
    if (csv->starts.count < width)
        return csv_fail(csv, "the row ends after %zu of %zu cells", csv->starts.count, width);
    return csv_width(csv) <= width ||
           csv_fail(csv, "the row has more cells than the header's %zu", width);
}

size_t csv_width(const Csv *csv) {
    size_t count = csv->starts.count;
    while (count && !*csv_cell(csv, count - 1))
        count--;
    return count;
}
