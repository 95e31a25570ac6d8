#include "core/kernels/name.h"

#include "core/base/text.h"
#include "core/base/vec.h"

#include <ctype.h>
#include <string.h>

#define UNNAMED "<unnamed>"

static bool is_word_char(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool starts_with_word(const char *text, const char *word) {
    return text_starts_with(text, word) && !is_word_char(text[strlen(word)]);
}

static bool take_prefix(const char **text, const char *prefix) {
    bool found = text_starts_with(*text, prefix);
    *text += found ? strlen(prefix) : 0;
    return found;
}

// Steps over the "(int)" of "(int)8".
static const char *skip_cast(const char *text) {
    const char *close = *text == '(' ? text + 1 + strcspn(text + 1, "()") : text;
    return *close == ')' && (isdigit((unsigned char)close[1]) || close[1] == '-') ? close + 1
                                                                                  : text;
}

// At the start of an argument: "(int)8" and "8ul" are "8", and "true" is "1".
static const char *add_constant(const char *text, Buf *out) {
    text = skip_cast(text);
    if (starts_with_word(text, "true") || starts_with_word(text, "false")) {
        buf_add_char(out, *text == 't' ? '1' : '0');
        return text + (*text == 't' ? strlen("true") : strlen("false"));
    }
    size_t length = (*text == '-') + strspn(text + (*text == '-'), DIGITS);
    buf_add_bytes(out, text, length);
    return text + length + (length ? strspn(text + length, "uUlL") : 0);
}

// "int const" is "const int", but the const of "int *const" stays where it is.
static bool move_const(Buf *out, size_t argument) {
    static const char word[] = "const ";
    size_t length = out->length - argument;
    if (!length || length > 4096 || strchr("*&)", out->data[out->length - 1]))
        return false;
    buf_add(out, word);
    memmove(out->data + argument + strlen(word), out->data + argument, length);
    memcpy(out->data + argument, word, sizeof word - 1);
    return true;
}

// Adds one character, with the spacing of "f<g<1>>(int *, T &)".
static void add_spaced(const char *text, Buf *out) {
    bool follows_type = out->length && !strchr(" *&(", out->data[out->length - 1]);
    if (*text == ' ' && text[1] && strchr(">*&", text[1]))
        return;
    if ((*text == '*' || *text == '&') && follows_type)
        buf_add_char(out, ' ');
    buf_add_char(out, *text);
    if (*text == ',')
        buf_add_char(out, ' ');
}

void kernel_name_normalise(const char *name, Buf *out) {
    VEC(size_t) arguments = {0}; // where the current one starts, in each open bracket
    while (*name) {
        if (take_prefix(&name, "(anonymous namespace)") || take_prefix(&name, UNNAMED)) {
            buf_add(out, UNNAMED);
        } else if (arguments.count && starts_with_word(name, " const") &&
                   move_const(out, *vec_last(&arguments))) {
            name += strlen(" const");
        } else {
            char c = *name;
            add_spaced(name++, out);
            arguments.count -= arguments.count && strchr(">),", c);
            if (strchr("<(,", c)) {
                vec_push(&arguments, out->length);
                name = add_constant(name + strspn(name, " "), out);
            }
        }
    }
    vec_release(&arguments);
}

// _Z4fillILi8EEvPf is "fill", and _ZN3cub4fillILi8EEEvPf is "cub::fill".
static void add_mangled_bare(const char *name, Buf *out) {
    bool is_nested = take_prefix(&name, "N");
    take_prefix(&name, "L");
    for (size_t parts = 0; isdigit((unsigned char)*name) && (is_nested || !parts); parts++) {
        char *start;
        size_t length = strtoul(name, &start, 10);
        length = strnlen(start, length);
        buf_add(out, parts ? "::" : "");
        if (text_starts_with(start, "_GLOBAL__N"))
            buf_add(out, UNNAMED);
        else
            buf_add_bytes(out, start, length);
        name = start + length;
    }
}

static void add_demangled_bare(const char *name, Buf *out) {
    size_t start = out->length;
    for (size_t depth = 0; *name && (depth || *name != '(');) {
        if (!depth && take_prefix(&name, UNNAMED)) {
            buf_add(out, UNNAMED);
            continue;
        }
        depth += *name == '<';
        if (!depth && *name == ' ') // what came before is the return type
            buf_truncate(out, start);
        else if (!depth)
            buf_add_char(out, *name);
        depth -= depth && *name == '>';
        name++;
    }
}

void kernel_name_bare(const char *name, Buf *out) {
    size_t start = out->length;
    if (text_starts_with(name, "_Z"))
        add_mangled_bare(name + 2, out);
    else if (*name != '[') // as "[CUDA memset]" is, which has no shorter form
        add_demangled_bare(name, out);
    if (out->length == start)
        buf_add(out, name);
}

static size_t length_without_parameters(const char *name) {
    int depth = 0;
    for (size_t at = text_ends_with(name, ")") ? strlen(name) - 1 : 0; at > 0; at--) {
        depth += (name[at] == ')') - (name[at] == '(');
        if (!depth)
            return at;
    }
    return strlen(name);
}

void kernel_name_brief(const char *name, Buf *out) {
    take_prefix(&name, "void ");
    buf_add_bytes(out, name, length_without_parameters(name));
}

void kernel_name_without_numbers(const char *name, Buf *out) {
    for (char previous = '\0'; *name; previous = name[-1]) {
        size_t length = is_word_char(previous) ? 0 : strspn(name, "-" DIGITS);
        buf_add_bytes(out, length ? "#" : name, 1);
        name += length ? length : 1;
    }
}

// Older versions add "_0d1d2d" for the arguments.
size_t kernel_name_unnumbered_length(const char *name) {
    if (!text_starts_with(name, "triton_"))
        return 0;
    size_t length = 0;
    for (const char *at = name; (at = strchr(at + 1, '_'));) {
        size_t digits = strspn(at + 1, DIGITS);
        if (digits && (!at[1 + digits] || text_starts_with(at + 1 + digits, "_0d")))
            length = (size_t)(at - name);
    }
    return length;
}

// The length of the text up to the next bracket or comma, or 1 for one of those.
static size_t token_length(const char *text) {
    size_t length = strcspn(text, "<>(),");
    return length ? length : *text != '\0';
}

// Lists the tokens that differ. Returns how many do; SIZE_MAX if the brackets or commas differ too.
static size_t list_differences(const char *ref, const char *cmp, Buf *out) {
    size_t count = 0;
    while (*ref || *cmp) {
        ref += strspn(ref, " ");
        cmp += strspn(cmp, " ");
        size_t before = token_length(ref), after = token_length(cmp);
        if (before != after || memcmp(ref, cmp, before) != 0) {
            if (strchr("<>(),", *ref) || strchr("<>(),", *cmp))
                return SIZE_MAX;
            buf_printf(out, "%s%.*s → %.*s", count++ ? ", " : "", (int)before, ref, (int)after,
                       cmp);
        }
        ref += before;
        cmp += after;
    }
    return count;
}

void kernel_name_difference(const char *ref, const char *cmp, Buf *out) {
    enum { WIDEST = 120 };
    Buf before = {0}, after = {0}, list = {0};
    kernel_name_brief(ref, &before);
    kernel_name_brief(cmp, &after);
    size_t count = list_differences(buf_text(&before), buf_text(&after), &list);
    bool is_listed = count != SIZE_MAX && strchr(buf_text(&before), '<');
    if (!count)
        buf_add(out, "other parameters");
    else
        buf_add(out, !is_listed  ? "was "
                     : count > 1 ? "template arguments "
                                 : "template argument ");
    if (count)
        text_shorten(out, buf_text(is_listed ? &list : &before), WIDEST);
    buf_release(&before);
    buf_release(&after);
    buf_release(&list);
}

ShapePart kernel_axis_shape(const char *axis) {
    if (text_equal(axis, GRID_AXIS))
        return SHAPE_GRID;
    if (text_equal(axis, BLOCK_AXIS) || text_equal(axis, "wgr") ||
        text_starts_with(axis, "Workgroup_Size"))
        return SHAPE_BLOCK;
    return text_equal(axis, "grd") || text_starts_with(axis, "Grid_Size") ? SHAPE_THREADS
                                                                          : SHAPE_NONE;
}

// A comma with no space after it may separate thousands, as in "(19,532, 1, 1)".
void kernel_shape(const char *cell, Buf *out) {
    size_t start = out->length;
    bool is_spaced = strstr(cell, ", ") || *cell != '(';
    for (; *cell; cell++) {
        if (isdigit((unsigned char)*cell))
            buf_add_char(out, *cell);
        else if (*cell == ',' && (!is_spaced || cell[1] == ' '))
            buf_add_char(out, 'x');
    }
    while (out->length > start + 2 && memcmp(out->data + out->length - 2, "x1", 2) == 0)
        buf_truncate(out, out->length - 2);
}

void kernel_shape_sizes(const char *axis, const char *shape, double sizes[DIMENSION_COUNT]) {
    size_t dimension = text_ends_with(axis, "_Z") ? 2 : text_ends_with(axis, "_Y");
    for (const char *at = shape; at && *at && dimension < DIMENSION_COUNT; at = strchr(at + 1, 'x'))
        sizes[dimension++] = (double)strtoull(at + (*at == 'x'), NULL, 10);
}

// Where the last `count` fields begin, at the colon before them; NULL if there are fewer.
static const char *last_fields(const char *start, const char *end, size_t count) {
    while (count && end > start)
        count -= *--end == ':';
    return count ? NULL : end;
}

// A range is written as "domain:name" and six more fields, of which the last is "none" or the name
// again. The name may contain colons, so the fields are counted from the end. NULL if too few.
static const char *end_of_range_name(const char *name, const char *end) {
    enum { TRAILING_FIELDS = 6 };
    size_t colons = 0;
    for (const char *at = name; at < end; at++)
        colons += *at == ':';
    const char *cut = last_fields(name, end, (colons + TRAILING_FIELDS) / 2);
    bool is_repeated = cut && colons > TRAILING_FIELDS && end - cut > cut - name &&
                       memcmp(name, end - (cut - name), (size_t)(cut - name)) == 0 &&
                       last_fields(cut, end - (cut - name), TRAILING_FIELDS) == cut;
    return is_repeated ? cut : last_fields(name, end, TRAILING_FIELDS);
}

static void add_range(const char *start, const char *end, Buf *out) {
    const char *colon = memchr(start, ':', (size_t)(end - start));
    const char *cut = colon ? end_of_range_name(colon + 1, end) : NULL;
    if (cut) {
        start = colon + 1;
        end = cut;
    }
    if (start < end) {
        buf_separate(out, "/");
        buf_add_bytes(out, start, (size_t)(end - start));
    }
}

// The id of a start/stop range changes from run to run, so it cannot be part of the name.
static const char *skip_range_id(const char *range) {
    size_t length = strspn(range, DIGITS);
    return length && range[length] == ':' ? range + length + 1 : range;
}

void kernel_ranges(const char *cell, Buf *out) {
    if (!strchr(cell, '"') && cell[strspn(cell, DIGITS " ")])
        add_range(skip_range_id(cell), cell + strlen(cell), out);
    for (const char *open = strchr(cell, '"'), *close; open && (close = strchr(open + 1, '"'));
         open = strchr(close + 1, '"'))
        add_range(skip_range_id(open + 1), close, out);
}
