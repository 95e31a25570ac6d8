#include "core/read/toml.h"

#include "core/base/map.h"
#include "core/base/number.h"
#include "core/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BARE_KEY "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

typedef struct {
    const char *at;
    Error *error;
    Buf table, key, text;
    Map defined;
} Toml;

static bool accept(Toml *toml, char expected) {
    toml->at += strspn(toml->at, " \t");
    bool found = *toml->at == expected;
    toml->at += found;
    return found;
}

static bool read_escape(Toml *toml) {
    static const char letters[] = "btnfr\"\\", meanings[] = "\b\t\n\f\r\"\\";
    char letter = *toml->at;
    int digits = letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (letter && strchr(letters, letter)) {
        buf_add_char(&toml->text, meanings[strchr(letters, letter) - letters]);
    } else if (digits && strspn(toml->at + 1, "0123456789abcdefABCDEF") >= (size_t)digits) {
        unsigned long character =
            strtoul(label_printf("%.*s", digits, toml->at + 1).text, NULL, 16);
        if (!character || character >= UTF8_INVALID)
            return fail(toml->error, "an escape in the string is not a character");
        utf8_add(&toml->text, (uint32_t)character);
    } else {
        return fail(toml->error, "the string has an unknown escape");
    }
    toml->at += 1 + digits;
    return true;
}

static void skip_newline(Toml *toml) {
    toml->at += text_starts_with(toml->at, "\r\n") ? 2 : *toml->at == '\n';
}

// A backslash at the end of a line joins it to the next text. The cursor is after the backslash.
static bool join_lines(Toml *toml) {
    const char *end = toml->at + strspn(toml->at, " \t");
    bool joins = *end == '\n' || text_starts_with(end, "\r\n");
    if (joins)
        toml->at = end + strspn(end, " \t\r\n");
    return joins;
}

// One or two quotes before the closing three belong to the text.
static bool read_long_string(Toml *toml) {
    const char quote[] = {*toml->at, '\0'};
    buf_truncate(&toml->text, 0);
    toml->at += 3;
    skip_newline(toml);
    size_t quotes;
    while ((quotes = strspn(toml->at, quote)) < 3 || quotes > 5) {
        if (!*toml->at || quotes > 5)
            return fail(toml->error, "the multi-line string lacks its three closing quotes");
        toml->at += text_starts_with(toml->at, "\r\n");
        if (*toml->at++ != '\\' || *quote == '\'')
            buf_add_char(&toml->text, toml->at[-1]);
        else if (!join_lines(toml) && !read_escape(toml))
            return false;
    }
    buf_add_repeated(&toml->text, *quote, quotes - 3);
    toml->at += quotes;
    return true;
}

// Into `text`. The cursor is on the opening quote.
static bool read_string(Toml *toml) {
    char quote = *toml->at++;
    buf_truncate(&toml->text, 0);
    while (*toml->at != quote) {
        if (strchr("\r\n", *toml->at))
            return fail(toml->error, "the string lacks its closing quote");
        if (*toml->at++ != '\\' || quote == '\'')
            buf_add_char(&toml->text, toml->at[-1]);
        else if (!read_escape(toml))
            return false;
    }
    toml->at++;
    return true;
}

// Adds its parts to `key`.
static bool read_key(Toml *toml) {
    do {
        toml->at += strspn(toml->at, " \t");
        size_t bare = strspn(toml->at, BARE_KEY);
        buf_separate(&toml->key, ".");
        buf_add_bytes(&toml->key, toml->at, bare);
        toml->at += bare;
        if (bare)
            continue;
        if (*toml->at != '"' && *toml->at != '\'')
            return fail(toml->error, "expected a key");
        if (!read_string(toml))
            return false;
        const char *part = buf_text(&toml->text);
        buf_printf(&toml->key, !*part || strchr(part, '.') ? "\"%s\"" : "%s", part);
    } while (accept(toml, '.'));
    return true;
}

// Digits with single underscores between them, copied without those. False if there are none.
static bool read_digits(const char **at, Buf *out) {
    const char *start = *at;
    for (; isdigit((unsigned char)**at); ++*at) {
        buf_add_char(out, **at);
        *at += (*at)[1] == '_' && isdigit((unsigned char)(*at)[2]);
    }
    return *at > start;
}

static bool copy_one_of(const char **at, const char *characters, Buf *out) {
    bool found = **at && strchr(characters, **at);
    if (found)
        buf_add_char(out, *(*at)++);
    return found;
}

// Returns the end of the number, or NULL if there is none here.
static const char *scan_number(const char *at, Buf *out, TomlKind *kind) {
    copy_one_of(&at, "+-", out);
    *kind = TOML_FLOAT;
    if (text_starts_with(at, "inf") || text_starts_with(at, "nan")) {
        buf_add_bytes(out, at, 3);
        return at + 3;
    }
    const char *first = at;
    if (!read_digits(&at, out) || (*first == '0' && at > first + 1))
        return NULL;
    const char *whole_end = at;
    if (copy_one_of(&at, ".", out) && !read_digits(&at, out))
        return NULL;
    if (copy_one_of(&at, "eE", out) && (copy_one_of(&at, "+-", out), !read_digits(&at, out)))
        return NULL;
    *kind = at == whole_end ? TOML_INTEGER : TOML_FLOAT;
    return at;
}

static bool read_value(Toml *toml, TomlEntry *entry) {
    toml->at += strspn(toml->at, " \t");
    if (*toml->at == '"' || *toml->at == '\'') {
        entry->kind = TOML_STRING;
        bool is_long = toml->at[1] == *toml->at && toml->at[2] == *toml->at;
        return (is_long ? read_long_string(toml) : read_string(toml)) ||
               fail(toml->error, "%s: %s", entry->key, toml->error->text);
    }
    int length = (int)strcspn(toml->at, " \t\r\n#");
    buf_truncate(&toml->text, 0);
    Label word = label_printf("%.*s", length, toml->at);
    if (text_equal(word.text, "true") || text_equal(word.text, "false")) {
        entry->kind = TOML_BOOLEAN;
        entry->number = *word.text == 't';
        toml->at += length;
        return true;
    }
    if (scan_number(toml->at, &toml->text, &entry->kind) != toml->at + length)
        return fail(
            toml->error,
            "%s: expected a number such as 0.01, a string in quotes, true or false, not '%.*s'",
            entry->key, min_int((int)strcspn(toml->at, "\r\n#"), 40), toml->at);
    toml->at += length;
    return parse_real(buf_text(&toml->text), &entry->number);
}

static bool read_header(Toml *toml, TomlEntry *entry) {
    if (*toml->at == '[')
        return fail(toml->error, "arrays of tables are not supported");
    if (!read_key(toml))
        return false;
    *entry = (TomlEntry){buf_text(&toml->key), .kind = TOML_TABLE};
    buf_truncate(&toml->table, 0);
    buf_add(&toml->table, entry->key);
    return accept(toml, ']') || fail(toml->error, "expected ']' after %s", entry->key);
}

static bool read_assignment(Toml *toml, TomlEntry *entry) {
    buf_add(&toml->key, buf_text(&toml->table));
    if (!read_key(toml))
        return false;
    entry->key = buf_text(&toml->key);
    bool valid = accept(toml, '=') ? read_value(toml, entry)
                                   : fail(toml->error, "expected '=' after %s", entry->key);
    entry->string = buf_text(&toml->text);
    return valid;
}

// Steps over a comment, and stops at the line's end.
static bool at_line_end(Toml *toml) {
    if (accept(toml, '#'))
        toml->at += strcspn(toml->at, "\r\n");
    toml->at += text_starts_with(toml->at, "\r\n");
    return !*toml->at || *toml->at == '\n';
}

static bool read_line(Toml *toml, TomlVisitor *visit, void *context) {
    if (at_line_end(toml))
        return true;
    TomlEntry entry = {0};
    buf_truncate(&toml->key, 0);
    if (!(accept(toml, '[') ? read_header(toml, &entry) : read_assignment(toml, &entry)))
        return false;
    if (!at_line_end(toml))
        return fail(toml->error, "unexpected text after %s", entry.key);
    if (!map_claim(&toml->defined, entry.key))
        return fail(toml->error, "%s is defined twice", entry.key);
    return visit(context, &entry, toml->error);
}

bool toml_read(const char *text, size_t length, TomlVisitor *visit, void *context, Error *error) {
    Toml toml = {text, .error = error};
    const char *entry = text;
    bool valid;
    while ((valid = read_line(&toml, visit, context)) && *toml.at)
        entry = ++toml.at;
    size_t line = 1;
    for (const char *at = text; at < entry; at++)
        line += *at == '\n';
    if (valid && toml.at != text + length)
        valid = fail(error, "a NUL byte");
    buf_release(&toml.table);
    buf_release(&toml.key);
    buf_release(&toml.text);
    map_release(&toml.defined);
    return valid || fail(error, "line %zu: %s", line, error->text);
}
