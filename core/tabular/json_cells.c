// Reads a table from JSON records. A number keeps its digits, as it does in CSV.
#include "core/base/text.h"
#include "core/tabular/layouts.h"

typedef struct {
    Cells *cells;
    Json *json;
    Map columns_by_name;
    Buf name, cell;
    const char *counted; // the line ends before this are in `line`
    size_t line;
} RecordReader;

// Only a string with escapes needs cJSON.
static bool add_string(RecordReader *reader, JsonText text, Buf *out) {
    if (!memchr(text.start, '\\', text.length)) {
        buf_add_bytes(out, text.start + 1, text.length - 2);
        return true;
    }
    const char *after = reader->json->at;
    reader->json->at = text.start;
    const char *string = cJSON_GetStringValue(json_value(reader->json));
    reader->json->at = after;
    buf_add(out, string ? string : "");
    return string;
}

// A list is one cell, without its white space.
static void add_tokens(JsonText text, Buf *out) {
    const char *end = text.start + text.length;
    for (const char *at = text.start; (at = text_skip_space(at)) < end;
         at += json_token_length(at, end))
        buf_add_bytes(out, at, json_token_length(at, end));
}

static bool set_cell(RecordReader *reader, JsonText value) {
    size_t known = reader->columns_by_name.count;
    size_t *column = map_object(&reader->columns_by_name, buf_text(&reader->name), sizeof *column);
    if (reader->columns_by_name.count > known)
        *column = cells_add_column(reader->cells, buf_text(&reader->name));
    if (*column == SIZE_MAX)
        return json_fail(reader->json, TOO_MANY_COLUMNS);
    buf_truncate(&reader->cell, 0);
    if (*value.start != '"')
        add_tokens(value, &reader->cell);
    else if (!add_string(reader, value, &reader->cell))
        return false;
    bool is_null = *value.start != '"' && text_equal(buf_text(&reader->cell), "null");
    cells_set(reader->cells, *column, is_null ? "" : buf_text(&reader->cell));
    return true;
}

static bool read_object(RecordReader *reader, JsonText object, int depth) {
    size_t prefix = reader->name.length;
    JsonText key, value = {object.start, 0};
    const char *read_to = object.start + 1;
    if (depth > NESTING_LIMIT)
        return json_fail(reader->json, "the JSON is nested deeper than the limit of %d",
                         NESTING_LIMIT);
    while (json_text_next_member(object, &key, &value)) {
        buf_truncate(&reader->name, prefix);
        buf_add(&reader->name, depth > 1 ? "." : "");
        if (!add_string(reader, key, &reader->name) ||
            !(*value.start == '{' ? read_object(reader, value, depth + 1)
                                  : set_cell(reader, value)))
            return false;
        read_to = value.start + value.length;
    }
    buf_truncate(&reader->name, prefix);
    return *text_skip_space(read_to) == '}' ||
           json_fail(reader->json, "malformed JSON in this record");
}

static size_t line_at(RecordReader *reader, const char *place) {
    for (; reader->counted < place; reader->counted++)
        reader->line += *reader->counted == '\n';
    return reader->line;
}

static void read_record(RecordReader *reader) {
    JsonText record;
    if (!json_skip(reader->json, &record))
        return;
    if (*record.start != '{')
        json_fail(reader->json, "an item of the list is not an object");
    else if (read_object(reader, record, 1))
        cells_end_row(reader->cells, line_at(reader, record.start));
}

// Records and lists of them may be appended to one file, with log lines between.
static void read_next(RecordReader *reader) {
    Json *json = reader->json;
    if (text_starts_with(json->at, BYTE_ORDER_MARK)) {
        json->at += strlen(BYTE_ORDER_MARK);
    } else if (!json_starts_at(json->at)) {
        if (reader->cells->lines.count)
            cells_note_stray_line(reader->cells, line_at(reader, json->at));
        json->at += 1 + strcspn(json->at + 1, "\n");
    } else if (*json->at == '{') {
        read_record(reader);
    } else {
        json_enter(json, '[', "the file");
        while (json_next_item(json))
            read_record(reader);
    }
}

bool cells_read_records(Cells *cells, Json *json) {
    RecordReader reader = {cells, json, .counted = json->start, .line = 1};
    while (json_peek(json), json->at < json->end && json_can_continue(json))
        read_next(&reader);
    const char **headings = arena_zeroed(&cells->arena, cells->columns.count, sizeof *headings);
    for (size_t i = 0; i < cells->columns.count; i++) {
        headings[i] = cells->columns.items[i].name;
        cells->columns.items[i].codes.count = cells->lines.count; // without a broken last row
    }
    cells->layout = layout_find(headings, cells->columns.count);
    map_release(&reader.columns_by_name);
    buf_release(&reader.name);
    buf_release(&reader.cell);
    return !json->failed;
}
