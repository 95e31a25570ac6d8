#include "core/read/toml.h"

#include "core/base/map.h"
#include "core/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BARE_KEY "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

typedef struct {
    const char *at;
    Error *error;
    Buf table, key, text;
    Map defined;
    size_t item, item_count; // as in TomlEntry, for the current table; and how many there were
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

static bool is_at_string(const Toml *toml) {
    return *toml->at == '"' || *toml->at == '\'';
}

static bool read_any_string(Toml *toml, const TomlEntry *entry) {
    bool is_long = toml->at[1] == *toml->at && toml->at[2] == *toml->at;
    return (is_long ? read_long_string(toml) : read_string(toml)) ||
           fail(toml->error, "%s: %s", entry->key, toml->error->text);
}

// Steps over a comment, and stops at the line's end.
static bool at_line_end(Toml *toml) {
    if (accept(toml, '#'))
        toml->at += strcspn(toml->at, "\r\n");
    toml->at += text_starts_with(toml->at, "\r\n");
    return !*toml->at || *toml->at == '\n';
}

static bool accept_on_any_line(Toml *toml, char expected) {
    while (at_line_end(toml) && *toml->at)
        toml->at++;
    return accept(toml, expected);
}

// The cursor is after the opening bracket.
static bool read_strings(Toml *toml, TomlEntry *entry) {
    entry->kind = TOML_STRINGS;
    for (bool may_go_on = true; !accept_on_any_line(toml, ']');) {
        if (!may_go_on || !is_at_string(toml))
            return fail(toml->error, "%s: expected a list of strings, such as [\"a\", \"b\"]",
                        entry->key);
        if (!read_any_string(toml, entry))
            return false;
        vec_push(&entry->strings, mem_string(buf_text(&toml->text)));
        may_go_on = accept_on_any_line(toml, ',');
    }
    return true;
}

bool toml_is_date(const char *text) {
    struct tm day = {0};
    const char *end = strlen(text) == strlen("2027-01-31") ? strptime(text, "%F", &day) : NULL;
    int day_of_month = day.tm_mday;
    return end && !*end && !strchr(text, ' ') && timegm(&day) != -1 && day.tm_mday == day_of_month;
}

static bool read_value(Toml *toml, TomlEntry *entry) {
    if (accept(toml, '['))
        return read_strings(toml, entry);
    if (is_at_string(toml)) {
        entry->kind = TOML_STRING;
        return read_any_string(toml, entry);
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
    if (toml_is_date(word.text)) {
        entry->kind = TOML_DATE;
        buf_add(&toml->text, word.text);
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
    bool is_item = *toml->at == '[';
    toml->at += is_item;
    toml->item = is_item ? ++toml->item_count : 0;
    if (!read_key(toml))
        return false;
    entry->key = buf_text(&toml->key);
    buf_truncate(&toml->table, 0);
    buf_add(&toml->table, entry->key);
    return (accept(toml, ']') && (!is_item || accept(toml, ']'))) ||
           fail(toml->error, "expected '%s' after %s", is_item ? "]]" : "]", entry->key);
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

static bool claim_key(Toml *toml, const TomlEntry *entry) {
    char *key = string_printf("%zu %s", entry->item, entry->key);
    bool is_new = map_claim(&toml->defined, key);
    free(key);
    return is_new || fail(toml->error, "%s is defined twice", entry->key);
}

static bool read_line(Toml *toml, size_t line, TomlVisitor *visit, void *context) {
    if (at_line_end(toml))
        return true;
    TomlEntry entry = {.kind = TOML_TABLE, .line = line};
    buf_truncate(&toml->key, 0);
    bool valid = accept(toml, '[') ? read_header(toml, &entry) : read_assignment(toml, &entry);
    entry.item = toml->item;
    valid = valid &&
            (at_line_end(toml) || fail(toml->error, "unexpected text after %s", entry.key)) &&
            claim_key(toml, &entry) && visit(context, &entry, toml->error);
    strings_release(&entry.strings);
    return valid;
}

bool toml_read(const char *text, size_t length, TomlVisitor *visit, void *context, Error *error) {
    Toml toml = {text, .error = error};
    size_t line = 1;
    bool valid;
    for (const char *at = text; (valid = read_line(&toml, line, visit, context)) && *toml.at;)
        for (toml.at++; at < toml.at; at++)
            line += *at == '\n';
    if (valid && toml.at != text + length)
        valid = fail(error, "a NUL byte");
    buf_release(&toml.table);
    buf_release(&toml.key);
    buf_release(&toml.text);
    map_release(&toml.defined);
    return valid || fail(error, "line %zu: %s", line, error->text);
}

bool toml_fraction(const TomlEntry *entry, double *value) {
    *value = entry->number;
    return toml_is_number(entry) ||
           (entry->kind == TOML_STRING && text_ends_with(entry->string, "%") &&
            parse_fraction(entry->string, value));
}

void toml_write_string(const char *text, Buf *out) {
    buf_add_char(out, '"');
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text))
            buf_printf(out, "\\u%04x", (unsigned)*text);
        else
            buf_printf(out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    }
    buf_add_char(out, '"');
}

Label toml_float(double value) {
    Label text = format_exact(value);
    return label_printf("%.40s%s", text.text, strpbrk(text.text, ".ei") ? "" : ".0");
}
