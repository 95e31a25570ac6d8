// UTF-8 text: decoding it, measuring it, and making it safe to show. Nothing here keeps a pointer.
#pragma once

#include "core/base/arena.h"
#include "core/base/buf.h"

#include <stdbool.h>
#include <stdint.h>

#define DIGITS "0123456789"

enum { UTF8_INVALID = 0x110000 };
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Decodes one character and steps over it. A stray byte is stepped over as UTF8_INVALID.
uint32_t utf8_next(const char **text);
void utf8_add(Buf *out, uint32_t character);
// The offset at which the character that covers `offset` starts.
size_t utf8_start(const char *text, size_t offset);

// Terminal columns. LC_CTYPE must be a UTF-8 locale for wide characters to count as two.
int char_width(uint32_t character);
int text_width(const char *text);

// Adds the text, with an ellipsis for its middle if it is wider: C++ names differ at their ends.
void text_shorten(Buf *out, const char *text, int width);

// Whether the text is valid UTF-8 with nothing that moves a cursor or reorders a line.
bool text_is_clean(const char *text);
// Spells anything else as an escape (`\x1b`), so that different texts stay different.
void text_sanitize(Buf *out, const char *text);
// A sanitised copy in the arena; NULL for NULL.
const char *text_keep_clean(Arena *arena, const char *text);
// A new string, formatted and then sanitised, which the caller frees.
PRINTF_LIKE(1) char *text_printf_clean(const char *format, ...);
char *text_vprintf_clean(const char *format, va_list arguments);

// Adds the text with "…/c" in place of each absolute path such as /a/b/c, since the folders may be
// private. A path that starts with one of the `kept` stays whole.
void text_hide_paths(Buf *out, const char *text, const char *const *kept, size_t kept_count);

// Adds the text as one word of a POSIX shell's command line.
void text_shell_quote(Buf *out, const char *text);

bool text_equal(const char *a, const char *b);
// Like strcmp, but in natural order: "run-9" is before "run-10", and "07" equals "7". Unless it is
// NULL, `*number` is set to the number in `a` that decided, or to NULL if none did.
int text_compare_naturally(const char *a, const char *b, const char **number);
// Ignores the case of ASCII letters, as every option with a fixed set of words does.
bool text_is_keyword(const char *text, const char *keyword);
// The list ends with NULL.
bool text_is_among(const char *text, const char *const *list);
bool text_has_digit(const char *text);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
// Steps over blanks and line ends.
static inline const char *text_skip_space(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\t' || *text == '\r')
        text++;
    return text;
}
// Cuts blanks off both ends, in place, and returns where the rest starts.
char *text_trim(char *text);
// "s" unless the count is one.
const char *plural(size_t count);
