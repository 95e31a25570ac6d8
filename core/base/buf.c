#include "core/base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Returns where `extra` bytes and a terminator can go.
static char *reserve(Buf *buf, size_t extra) {
    if (!buf->data || buf->length + extra >= buf->capacity) {
        buf->capacity = 2 * buf->capacity + extra + 64;
        buf->data = mem_resize(buf->data, buf->capacity, 1);
    }
    return buf->data + buf->length;
}

static void advance(Buf *buf, size_t added) {
    buf->length += added;
    buf->data[buf->length] = '\0';
}

void buf_add(Buf *buf, const char *text) {
    buf_add_bytes(buf, text, strlen(text));
}

void buf_add_bytes(Buf *buf, const char *bytes, size_t length) {
    memcpy(reserve(buf, length), bytes, length);
    advance(buf, length);
}

void buf_add_char(Buf *buf, char c) {
    buf_add_repeated(buf, c, 1);
}

void buf_add_repeated(Buf *buf, char c, size_t count) {
    memset(reserve(buf, count), c, count);
    advance(buf, count);
}

void buf_printf(Buf *buf, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

void buf_vprintf(Buf *buf, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char *end = reserve(buf, 0);
    size_t room = buf->capacity - buf->length;
    int printed = vsnprintf(end, room, format, arguments);
    size_t length = printed > 0 ? (size_t)printed : 0;
    if (length >= room)
        vsnprintf(reserve(buf, length), length + 1, format, again);
    va_end(again);
    advance(buf, length);
}

void buf_separate(Buf *buf, const char *separator) {
    if (buf->length)
        buf_add(buf, separator);
}

void buf_truncate(Buf *buf, size_t length) {
    if (length < buf->length) {
        buf->length = length;
        buf->data[length] = '\0';
    }
}

char *buf_take(Buf *buf) {
    char *text = buf->data ? buf->data : mem_string("");
    *buf = (Buf){0};
    return text;
}

void buf_release(Buf *buf) {
    free(buf->data);
    *buf = (Buf){0};
}

char *string_printf(const char *format, ...) {
    Buf buf = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&buf, format, arguments);
    va_end(arguments);
    return buf_take(&buf);
}
