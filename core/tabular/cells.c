#include "core/tabular/cells.h"

#include "core/base/text.h"
#include "core/read/local_number.h"

#include <ctype.h>

static size_t find_exactly(const Cells *cells, const char *name) {
    for (size_t i = 0; i < cells->columns.count; i++)
        if (text_equal(cells->columns.items[i].name, name))
            return i;
    return SIZE_MAX;
}

// The first two columns that fit.
static size_t find_by(const Cells *cells, const char *name,
                      bool (*fits)(const char *heading, const char *name), size_t *second) {
    size_t first = SIZE_MAX;
    *second = SIZE_MAX;
    for (size_t i = 0; i < cells->columns.count && *second == SIZE_MAX; i++)
        if (fits(cells->columns.items[i].name, name))
            *(first == SIZE_MAX ? &first : second) = i;
    return first;
}

size_t cells_find(const Cells *cells, const char *name) {
    size_t found = find_exactly(cells, name), second = SIZE_MAX;
    if (found == SIZE_MAX)
        found = find_by(cells, name, text_is_keyword, &second);
    return second == SIZE_MAX ? found : SIZE_MAX;
}

size_t cells_find_typed(const Cells *cells, const char *name, size_t *second) {
    size_t found = cells_find(cells, name);
    *second = SIZE_MAX;
    return found == SIZE_MAX ? find_by(cells, name, heading_has_name, second) : found;
}

static uint32_t add_text(CellColumn *column, const char *text) {
    vec_push(&column->texts, text);
    return (uint32_t)column->texts.count - 1;
}

// Measurements seldom recur, and to look for them would take most of the time.
uint32_t column_code(CellColumn *column, const char *text) {
    enum { MOST_SHARED_NUMBERS = 2000 };
    Arena *arena = &column->codes_by_text.keys;
    if (column->texts.count > MOST_SHARED_NUMBERS && isdigit((unsigned char)*text))
        return add_text(column, arena_string(arena, text));
    void **slot = map_slot(&column->codes_by_text, text);
    if (!*slot)
        *slot =
            arena_copy(arena, &(uint32_t){add_text(column, map_key_of(slot))}, 1, sizeof(uint32_t));
    return *(uint32_t *)*slot;
}

static void pad(const Cells *cells, CellColumn *column) {
    while (column->codes.count < cells->lines.count)
        vec_push(&column->codes, 0);
}

const char *cells_unused_name(const Cells *cells, const char *name, Arena *arena) {
    char *unique = mem_string(name);
    for (int number = 2; find_exactly(cells, unique) != SIZE_MAX; number++) {
        free(unique);
        unique = string_printf("%s #%d", name, number);
    }
    return arena_take(arena, unique);
}

size_t cells_add_column(Cells *cells, const char *name) {
    if (cells->columns.count + 1 >= AXIS_LIMIT)
        return SIZE_MAX;
    CellColumn column = {cells_unused_name(cells, name, &cells->arena),
                         .heading = heading_parse(name)};
    vec_push(&cells->columns, column);
    column_code(vec_last(&cells->columns), "");
    pad(cells, vec_last(&cells->columns));
    return cells->columns.count - 1;
}

// A sweep changes few of its columns from one row to the next.
void cells_set(Cells *cells, size_t column, const char *text) {
    CellColumn *own = &cells->columns.items[column];
    own->codes.count = cells->lines.count;
    uint32_t above = own->codes.count ? *vec_last(&own->codes) : 0;
    uint32_t code = strcmp(text, own->texts.items[above]) == 0 ? above : column_code(own, text);
    vec_push(&own->codes, code);
}

void cells_end_row(Cells *cells, size_t line) {
    vec_push(&cells->lines, (uint32_t)line);
    for (size_t i = 0; i < cells->columns.count; i++)
        pad(cells, &cells->columns.items[i]);
}

void cells_note_stray_line(Cells *cells, size_t line) {
    cells->first_stray_line = cells->stray_lines++ ? cells->first_stray_line : line;
}

void cells_release(Cells *cells) {
    for (CellColumn *column = cells->columns.items; column < vec_end(&cells->columns); column++) {
        vec_release(&column->texts);
        vec_release(&column->codes);
        map_release(&column->codes_by_text);
    }
    vec_release(&cells->columns);
    vec_release(&cells->lines);
    arena_release(&cells->arena);
}

// What the columns hold.

// Where no number decides, 1.234 has a fraction, and so has 1,234 between semicolons. Only the
// first of those, in a file without semicolons, is beyond doubt.
static void find_mark(Cells *cells, const bool *voters) {
    enum { ENOUGH_TEXTS = 2000 };
    DecimalMarkVotes votes = {0};
    const char *doubtful = NULL;
    for (size_t c = 0; c < cells->columns.count && cells->separator; c++) {
        const CellColumn *column = &cells->columns.items[c];
        for (size_t i = 0; voters[c] && i < column->texts.count && i < ENOUGH_TEXTS; i++) {
            const char *cell = column->texts.items[i];
            size_t likely = votes.likely[0] + votes.likely[1];
            bool has_comma = strchr(cell, ',');
            decimal_mark_vote(&votes, quantity_number_part(cell).text,
                              has_comma && cells->separator != ';');
            if (votes.likely[0] + votes.likely[1] > likely &&
                (has_comma || cells->separator == ';'))
                doubtful = cell;
        }
    }
    cells->mark = decimal_mark_by_majority(&votes);
    cells->ambiguous_number = votes.certain[0] == votes.certain[1] ? doubtful : NULL;
}

// In the pattern, a 9 is any digit and a hyphen any separator of a date.
static bool has_pattern(const char *text, const char *pattern) {
    for (size_t i = 0; *text; text++) {
        for (i = 0; pattern[i] && text[i]; i++)
            if (pattern[i] == '9'   ? !isdigit((unsigned char)text[i])
                : pattern[i] == '-' ? !strchr("-/.", text[i])
                                    : text[i] != pattern[i])
                break;
        if (!pattern[i])
            return true;
    }
    return false;
}

static bool is_date(const char *text) {
    return isdigit((unsigned char)*text)
               ? has_pattern(text, "2099-99-99") || has_pattern(text, "9-99-2099") ||
                     has_pattern(text, "9:99:99") || has_pattern(text, "20999999T9999") ||
                     has_pattern(text, "20999999_9999")
               : has_pattern(text, " 99:99:99 ");
}

// A commit, an address or a UUID.
static bool is_hash(const char *text) {
    enum { SHORTEST = 7 };
    text += text_starts_with(text, "0x") ? 2 : 0;
    size_t length = strspn(text, DIGITS "abcdefABCDEF-");
    return length >= SHORTEST && !text[length] && text_has_digit(text) &&
           strpbrk(text, "abcdefABCDEF");
}

static bool is_irregular(double whole) {
    enum { LEAST = 1000, LARGEST_CHOSEN_FACTOR = 255 };
    uint64_t rest = fabs(whole) < 0x1p63 ? (uint64_t)fabs(whole) : 0;
    if (rest < LEAST)
        return false;
    rest >>= __builtin_ctzll(rest);
    while (rest % 5 == 0)
        rest /= 5;
    return rest > LARGEST_CHOSEN_FACTOR;
}

static void survey_number(Survey *survey, const Quantity *number) {
    survey->least_decimals =
        survey->numbers ? min_int(survey->least_decimals, number->decimals) : number->decimals;
    survey->most_decimals =
        survey->numbers ? max_int(survey->most_decimals, number->decimals) : number->decimals;
    survey->most_digits = max_int(survey->most_digits, number->digits);
    survey->largest = greater(survey->largest, number->written);
    survey->numbers++;
    survey->has_units |= number->has_own_unit;
    if (number->written == floor(number->written)) {
        survey->irregular += is_irregular(number->written);
        return;
    }
    survey->has_fractions = true;
    survey->has_long_fractions |= number->digits - number->last_zeros >= 4;
    survey->has_padding |= number->last_zeros > 0;
}

static void survey_text(Survey *survey, const char *text, char mark) {
    Quantity number;
    if (quantity_read(text, mark, &NO_UNIT, &number)) {
        survey_number(survey, &number);
        survey->has_padding |= text[0] == '0' && isdigit((unsigned char)text[1]);
    } else if (!local_number_is_absent(text)) {
        survey->words++;
        survey->dates += is_date(text);
        survey->hashes += is_hash(text);
    }
}

void cells_survey(Cells *cells, const bool *voters) {
    find_mark(cells, voters);
    for (CellColumn *column = cells->columns.items; column < vec_end(&cells->columns); column++) {
        map_forget(&column->codes_by_text);
        for (size_t i = 0; i < column->texts.count; i++)
            survey_text(&column->survey, column->texts.items[i], cells->mark);
    }
}
