#include "core/report/json_writer.h"

#include "core/base/number.h"

void json_write_string(Buf *out, const char *text) {
    if (!text) {
        buf_add(out, "null");
        return;
    }
    buf_add_char(out, '"');
    for (; *text; text++) {
        buf_add_repeated(out, '\\', *text == '"' || *text == '\\');
        buf_add_char(out, *text);
    }
    buf_add_char(out, '"');
}

void json_separate(Buf *out, const char *space) {
    char last = out->data[out->length - 1];
    bool is_first = last == '{' || last == '[';
    buf_add(out, is_first ? "" : ",");
    buf_add(out, is_first && *space == ' ' ? "" : space);
}

void json_write_key(Buf *out, const char *key) {
    json_separate(out, " ");
    json_write_string(out, key);
    buf_add(out, ": ");
}

void json_string_member(Buf *out, const char *key, const char *text) {
    json_write_key(out, key);
    json_write_string(out, text);
}

void json_number_member(Buf *out, const char *key, double value) {
    json_write_key(out, key);
    buf_add(out, isfinite(value) ? format_exact(value).text : "null");
}

void json_write_strings(Buf *out, const Strings *strings, const char *space) {
    buf_add(out, "[");
    for (size_t i = 0; i < strings->count; i++) {
        json_separate(out, space);
        json_write_string(out, strings->items[i]);
    }
    buf_add(out, "]");
}
