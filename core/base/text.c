#include "core/base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

uint32_t utf8_next(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const char *rest = *text + 1;
    uint32_t first = (unsigned char)**text;
    *text = rest;
    if (first < 0x80)
        return first;
    if (first < 0xc0 || first > 0xf4)
        return UTF8_INVALID;
    int extra = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    uint32_t character = first & (0x3fU >> extra);
    for (int i = 0; i < extra; i++) {
        if (!is_continuation(rest[i]))
            return UTF8_INVALID;
        character = character << 6 | ((unsigned char)rest[i] & 0x3fU);
    }
    bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < least[extra] || character >= UTF8_INVALID || surrogate)
        return UTF8_INVALID;
    *text = rest + extra;
    return character;
}

void utf8_add(Buf *out, uint32_t character) {
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    int extra = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buf_add_char(out, (char)(lead[extra] | character >> (6 * extra)));
    while (extra-- > 0)
        buf_add_char(out, (char)(0x80 | (character >> (6 * extra) & 0x3f)));
}

size_t utf8_start(const char *text, size_t offset) {
    while (offset > 0 && is_continuation(text[offset]))
        offset--;
    return offset;
}

int char_width(uint32_t character) {
    int width = character < 0x80 ? 1 : wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

int text_width(const char *text) {
    int width = 0;
    while (*text)
        width += char_width(utf8_next(&text));
    return width;
}

void text_shorten(Buf *out, const char *text, int width) {
    int rest = text_width(text);
    if (rest > width) {
        const char *start = text;
        int head = width < 5 ? width - 1 : width / 2; // so little is better spent at one end
        for (const char *next = text; *text; text = next) {
            int columns = char_width(utf8_next(&next));
            if ((head -= columns) < 0)
                break;
            rest -= columns;
            width -= columns;
        }
        buf_printf(out, "%.*s…", (int)(text - start), start);
        while (*text && rest > width - 1)
            rest -= char_width(utf8_next(&text));
    }
    buf_add(out, text);
}

static bool is_unsafe(uint32_t c) {
    bool control = c < 0x20 || (c >= 0x7f && c < 0xa0);
    bool reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return control || reorders || c == UTF8_INVALID;
}

bool text_is_clean(const char *text) {
    while (*text)
        if (is_unsafe(utf8_next(&text)))
            return false;
    return true;
}

// Copies the text, with unsafe characters as escaped bytes and a backslash before `special` ones.
static void add_escaped(Buf *out, const char *text, const char *byte_format, const char *special) {
    while (*text) {
        const char *start = text;
        if (is_unsafe(utf8_next(&text))) {
            for (; start < text; start++)
                buf_printf(out, byte_format, (unsigned char)*start);
            continue;
        }
        if (strchr(special, *start))
            buf_add_char(out, '\\');
        buf_add_bytes(out, start, (size_t)(text - start));
    }
}

void text_sanitize(Buf *out, const char *text) {
    add_escaped(out, text, "\\x%02x", "");
}

char *text_vprintf_clean(const char *format, va_list arguments) {
    Buf raw = {0}, clean = {0};
    buf_vprintf(&raw, format, arguments);
    text_sanitize(&clean, buf_text(&raw));
    buf_release(&raw);
    return buf_take(&clean);
}

char *text_printf_clean(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vprintf_clean(format, arguments);
    va_end(arguments);
    return text;
}

const char *text_keep_clean(Arena *arena, const char *text) {
    return text ? arena_take(arena, text_printf_clean("%s", text)) : NULL;
}

static size_t kept_length(const char *text, const char *const *kept, size_t count) {
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[i] && kept[i][0] == '/' && text_starts_with(text, kept[i]) &&
            strlen(kept[i]) > longest)
            longest = strlen(kept[i]);
    return longest;
}

// The length of what stands before the path in a word such as -I/usr/include, or in a file: URL.
static size_t path_lead(const char *word) {
    bool is_option = word[0] == '-' && word[1] && word[2] == '/';
    return is_option || text_starts_with(word, "///") ? 2 : 0;
}

void text_hide_paths(Buf *out, const char *text, const char *const *kept, size_t kept_count) {
    static const char breaks[] = " \t\n'\"`()[]<>=,;:";
    while (*text) {
        size_t lead = path_lead(text);
        buf_add_bytes(out, text, lead);
        text += lead;
        size_t whole = kept_length(text, kept, kept_count), length = strcspn(text + whole, breaks);
        const char *name = text + whole + length;
        while (name > text && (name[-1] != '/' || name == text + length))
            name--;
        if (!whole && text[0] == '/' && text[1] != '/' && name > text + 1) {
            buf_add(out, "…/");
            length -= (size_t)(name - text);
            text = name;
        }
        length += whole + (text[whole + length] != '\0');
        buf_add_bytes(out, text, length);
        text += length;
    }
}

void text_shell_quote(Buf *out, const char *text) {
    static const char inert[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=.,/:@%";
    if (*text && *text != '=' && !text[strspn(text, inert)]) {
        buf_add(out, text);
        return;
    }
    if (text_is_clean(text)) {
        buf_add_char(out, '\'');
        for (; *text; text++)
            buf_printf(out, *text == '\'' ? "'\\%c'" : "%c", *text);
    } else {
        buf_add(out, "$'");
        add_escaped(out, text, "\\%03o", "\\'");
    }
    buf_add_char(out, '\'');
}

bool text_equal(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

// Compares the numbers that start two texts, however long they are, and steps over them.
static int compare_numbers(const char **a, const char **b) {
    const char *left = *a + strspn(*a, "0"), *right = *b + strspn(*b, "0");
    size_t left_length = strspn(left, DIGITS), right_length = strspn(right, DIGITS);
    *a = left + left_length;
    *b = right + right_length;
    if (left_length != right_length)
        return left_length < right_length ? -1 : 1;
    return strncmp(left, right, left_length);
}

int text_compare_naturally(const char *a, const char *b, const char **number) {
    const char *digits = NULL;
    int order = 0;
    while (!order && (*a || *b)) {
        digits = isdigit((unsigned char)*a) && isdigit((unsigned char)*b) ? a : NULL;
        order = digits ? compare_numbers(&a, &b) : (unsigned char)*a++ - (unsigned char)*b++;
    }
    if (number)
        *number = order ? digits : NULL;
    return order;
}

bool text_is_keyword(const char *text, const char *keyword) {
    return strcasecmp(text, keyword) == 0;
}

bool text_is_among(const char *text, const char *const *list) {
    while (*list && !text_equal(text, *list))
        list++;
    return *list != NULL;
}

bool text_has_digit(const char *text) {
    return strpbrk(text, DIGITS);
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

char *text_trim(char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
