#include "core/report/gfm.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_word_byte(char c) {
    return isalnum((unsigned char)c) || (unsigned char)c >= 0x80;
}

// GitHub makes a link of "GH-12", and of a commit hash of 7 to 40 digits. A word with no letter is
// taken for a number unless it is too long for one.
static bool is_reference(const char *word, size_t length) {
    enum { SHORTEST_HASH = 7, LONGEST_HASH = 40, LONGEST_NUMBER = 20 };
    if (length > 3 && strncasecmp(word, "GH-", 3) == 0 && isdigit((unsigned char)word[3]))
        return true;
    size_t digits = 0;
    bool has_letter = false;
    for (; digits < length && isxdigit((unsigned char)word[digits]); digits++)
        has_letter |= !isdigit((unsigned char)word[digits]);
    return digits >= SHORTEST_HASH && digits <= LONGEST_HASH &&
           (has_letter || digits > LONGEST_NUMBER) &&
           (digits == length || !isalnum((unsigned char)word[digits]));
}

static bool is_markup_at(const char *text, size_t at, size_t length) {
    char c = text[at], before = *(at ? text + at - 1 : " "),
         after = *(at + 1 < length ? text + at + 1 : " ");
    if (c == '_') // inside a word it makes no emphasis
        return !is_word_byte(before) || !is_word_byte(after);
    if (c == ':') // an emoji code or a link
        return after != ' ';
    if (c == ']')
        return strchr("([:", after) != NULL;
    if (c == '[')
        return !isdigit((unsigned char)after);
    if (c == ' ')
        return !at || at + 1 == length || before == ' ';
    if (!isalnum((unsigned char)before) && is_reference(text + at, length - at))
        return true;
    return strchr("\\`*<>&~#@$|", c) != NULL || text_starts_with(text + at, "www.");
}

static bool has_markup(const char *text, size_t length) {
    for (size_t at = 0; at < length; at++)
        if (is_markup_at(text, at, length))
            return true;
    return false;
}

static size_t longest_backtick_run(const char *text, size_t length) {
    size_t longest = 0;
    for (size_t at = 0, run = 0; at < length; at++) {
        run = text[at] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void add_raw(Buf *out, const char *text, size_t length, bool in_table) {
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '|' && in_table)
            buf_add_char(out, '\\');
        buf_add_char(out, text[at]);
    }
}

static void add_span(Buf *out, const char *text, size_t length, bool in_table) {
    size_t fence = longest_backtick_run(text, length) + 1;
    // A parser takes one space off each end, if both have one.
    bool padded =
        fence > 1 || (text[0] == ' ' && text[length - 1] == ' ' && strspn(text, " ") < length);
    buf_add_repeated(out, '`', fence);
    buf_add_repeated(out, ' ', padded);
    add_raw(out, text, length, in_table);
    buf_add_repeated(out, ' ', padded);
    buf_add_repeated(out, '`', fence);
}

static void add_text(Buf *out, const char *text, size_t length, bool in_table) {
    if (has_markup(text, length))
        add_span(out, text, length, in_table);
    else
        buf_add_bytes(out, text, length);
}

void gfm_name(Buf *out, const char *text) {
    add_text(out, text, strlen(text), false);
}

void gfm_code_span(Buf *out, const char *text) {
    add_span(out, text, strlen(text), false);
}

void gfm_cell(Buf *out, const char *text) {
    add_text(out, text, strlen(text), true);
}

void gfm_bare_cell(Buf *out, const char *text) {
    add_raw(out, text, strlen(text), true);
}

void gfm_html_name(Buf *out, const char *text) {
    bool as_code = has_markup(text, strlen(text));
    buf_add(out, as_code ? "<code>" : "");
    for (; *text; text++) {
        if (strchr("<>&", *text))
            buf_add(out, *text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;");
        else
            buf_add_char(out, *text);
    }
    buf_add(out, as_code ? "</code>" : "");
}

// A first word such as "-" or "1." would open a list.
static bool opens_block(const char *word, size_t length) {
    return length && strspn(word, "-+=.)0123456789") == length &&
           !isdigit((unsigned char)word[length - 1]);
}

// How many more braces and parentheses the text opens than it closes.
static int open_brackets(const char *text, size_t length) {
    int open = 0;
    for (size_t at = 0; at < length; at++)
        open += (text[at] == '{' || text[at] == '(') - (text[at] == '}' || text[at] == ')');
    return open;
}

// The sentence's own punctuation stays outside a code span, as do the brackets of a longer phrase.
static void add_word(Buf *out, const char *word, size_t length) {
    size_t end =
        length - (length > 1 && strchr(",;.", word[length - 1]) && word[length - 2] != '.');
    if (!has_markup(word, end)) {
        buf_add_bytes(out, word, length);
        return;
    }
    int open = open_brackets(word, end);
    end -= end > 1 && word[end - 1] == ':';
    end -= end > 1 && open < 0 && strchr("})", word[end - 1]);
    size_t start = end > 1 && open > 0 && strchr("{(", *word);
    buf_add_bytes(out, word, start);
    add_span(out, word + start, end - start, false);
    buf_add_bytes(out, word + end, length - end);
}

// "Pair<int, float>" is one word.
static size_t word_length(const char *word) {
    enum { LONGEST_TEMPLATE = 1024 };
    size_t at = 0;
    int depth = 0;
    for (; word[at] && (depth || word[at] != ' ') && at < LONGEST_TEMPLATE; at++)
        depth += (word[at] == '<' && at && is_word_byte(word[at - 1])) - (word[at] == '>' && depth);
    return depth ? strcspn(word, " ") : at + strcspn(word + at, " ");
}

void gfm_prose(Buf *out, const char *text) {
    for (const char *word = text + strspn(text, " "), *first = word; *word;) {
        size_t length = word_length(word), spaces = strspn(word + length, " ");
        bool is_comparison = word != first && length == 2 && strchr("<>", *word) && word[1] == '=';
        if (word == first && opens_block(word, length))
            add_span(out, word, length, false);
        else if (is_comparison)
            buf_add_bytes(out, word, length);
        else
            add_word(out, word, length);
        buf_add_repeated(out, ' ', spaces);
        word += length + spaces;
    }
}

void gfm_code_block(Buf *out, const char *text) {
    size_t run = longest_backtick_run(text, strlen(text)), fence = run < 3 ? 3 : run + 1;
    buf_add_repeated(out, '`', fence);
    buf_printf(out, "sh\n%s\n", text);
    buf_add_repeated(out, '`', fence);
    buf_add_char(out, '\n');
}
