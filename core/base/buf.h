// A growing string. All zeros is an empty one, and buf_text is always a valid C string, good
// until the next change. The buffer owns its bytes until buf_take or buf_release.
#pragma once

#include "core/base/memory.h"

#include <stdarg.h>

typedef struct {
    char *data;
    size_t length, capacity;
} Buf;

static inline const char *buf_text(const Buf *buf) {
    return buf->data ? buf->data : "";
}

void buf_add(Buf *buf, const char *text);
void buf_add_bytes(Buf *buf, const char *bytes, size_t length);
void buf_add_char(Buf *buf, char c);
void buf_add_repeated(Buf *buf, char c, size_t count);
PRINTF_LIKE(2) void buf_printf(Buf *buf, const char *format, ...);
void buf_vprintf(Buf *buf, const char *format, va_list arguments);

// Adds the separator unless the buffer is empty.
void buf_separate(Buf *buf, const char *separator);
void buf_truncate(Buf *buf, size_t length);

// Hands the string to the caller, who frees it, and leaves the buffer empty.
char *buf_take(Buf *buf);
void buf_release(Buf *buf);

// A new string, which the caller frees.
PRINTF_LIKE(1) char *string_printf(const char *format, ...);
