// Settles which of a history's sources are runs, their commits and dates, and their order.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/load/history.h"
#include "core/read/provenance.h"

#include <ctype.h>
#include <strings.h>
#include <time.h>

#define SEPARATORS "-._ "

enum { DAY = 24 * 60 * 60, YEAR = 365 * DAY };

// What became of the files of one run.
typedef struct {
    size_t results, failures;
} FileCounts;

static FileCounts count_files(const Inputs *inputs, size_t source) {
    const Source *own = &inputs->sources.items[source];
    FileCounts counts = {.failures = own->tree.problems.count};
    for (FileSet **set = own->sets.items; set < vec_end(&own->sets); set++) {
        RunFiles files = file_set_files(*set, source);
        for (size_t i = 0; i < files.count; i++) {
            counts.results += files.items[i].result != NULL;
            counts.failures += files.items[i].outcome == READ_FAILED;
        }
    }
    return counts;
}

// The first word of the text that looks like a commit's hash and not like a number; or NULL.
static const char *find_hash(const char *text) {
    for (const char *at = text; at && *at; at++) {
        if (text_starts_with(at, "-g") && commit_hash_length(at + 2)) // as git describe has it
            return at + 2;
        size_t length = at == text || !isalnum((unsigned char)at[-1]) ? commit_hash_length(at) : 0;
        if (length > strspn(at, DIGITS) && length > strcspn(at, DIGITS))
            return at;
    }
    return NULL;
}

// Where no result records its commit, a folder's title or the run's name may. The run has the
// earliest date of its results, and the newest is returned.
static double set_provenance(Inputs *inputs, size_t index) {
    double newest = 0;
    Source *source = &inputs->sources.items[index];
    for (FileSet **set = source->sets.items; set < vec_end(&source->sets); set++) {
        Results rounds = file_set_runs(*set, index);
        for (size_t i = 0; i < rounds.count; i++) {
            const Result *result = rounds.items[i];
            if (!source->commit && result->commit)
                source->commit = arena_string(&inputs->arena, result->commit);
            if (result->date != 0 && (source->date == 0 || result->date < source->date))
                source->date = result->date;
            newest = greater(newest, result->date);
        }
        vec_release(&rounds);
    }
    const char *hash =
        find_hash(find_hash(source->notes.title) ? source->notes.title : path_name(source->name));
    if (hash && !source->commit)
        source->commit =
            arena_take(&inputs->arena, string_printf("%.*s", (int)commit_hash_length(hash), hash));
    return newest;
}

// A source, with its place in the order of the names.
typedef struct {
    const Source *source;
    size_t index;
    double newest_date; // of its results
    bool has_result;
    bool is_adrift; // it has no date, and its name does not show where it belongs
} Place;

typedef VEC(Place) Places;

// A manifest or a folder of pictures is not a run. But a name with a digit is taken for one of the
// series whatever it holds, or a job that wrote nothing would pass a gate on the run before.
static void place_if_run(Inputs *inputs, Place place, FileCounts counts, Places *places) {
    const Source *source = place.source;
    if (counts.results || counts.failures || text_has_digit(source->name))
        vec_push(places, place);
    else
        problems_add(&inputs->history.problems, PROBLEM_WARNING, NULL,
                     "%s holds no result; passed over", source->path);
}

// A date in a name that ends with its year, as "31-01-2026", "01312026" and "31-Jan-26" do.
typedef struct {
    const char *start; // NULL if the name has no such date
    int first;         // 0 if the year has four digits, so that this cannot be it
    int middle;        // the month, or the day if the month comes first
    int year;
} YearLast;

// Reads a month's English name, or else two digits, and steps over a separator.
static int next_month(const char **text) {
    static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    for (size_t month = 0; month < 12; month++) {
        if (strncasecmp(*text, names + 3 * month, 3) != 0)
            continue;
        while (isalpha((unsigned char)**text))
            ++*text;
        *text += strspn(*text, SEPARATORS);
        return (int)month + 1;
    }
    return date_next_field(text, 2, SEPARATORS);
}

static bool is_long_year(const char *text) {
    return strspn(text, DIGITS) == 4 && text_starts_with(text, "20");
}

// A year of two digits must end a form such as "31-01-26", or any long number would pass for a
// date.
static bool is_short_year(const char *date, const char *text) {
    return strspn(text, DIGITS) == 2 &&
           (!isdigit((unsigned char)text[-2]) || (strspn(date, DIGITS) == 2 && text == date + 6));
}

// What follows a date that starts with its year is a time of day.
static YearLast find_year_last(const char *name) {
    YearLast with_short_year = {0};
    for (const char *at = name; (at = strpbrk(at, DIGITS)) && !is_long_year(at);
         at += strspn(at, DIGITS)) {
        const char *rest = at;
        YearLast date = {at, .first = date_next_field(&rest, 2, SEPARATORS)};
        date.middle = next_month(&rest);
        if (date.first > 31 || date.middle < 1 || date.middle > 31)
            continue;
        const char *year = rest;
        date.year = date_next_field(&rest, 4, "") % 100;
        if (is_long_year(year))
            return (YearLast){at, 0, date.middle, date.year};
        if (!with_short_year.start && is_short_year(at, year))
            with_short_year = date;
    }
    return with_short_year;
}

// "26-01-31" may as well start with its year.
static bool starts_with_recent_year(YearLast date) {
    return date.first >= 20 && 2000 + date.first <= 1970 + time(NULL) / YEAR;
}

// Whether the date that sorts second may be the earlier one, as "31-01-2026" is after "01-02-2026".
static bool may_go_back(YearLast first, YearLast second) {
    if (starts_with_recent_year(first) && starts_with_recent_year(second))
        return false;
    if (first.year != second.year)
        return second.year < first.year;
    return second.middle < first.middle && first.middle <= 12;
}

// Whether two names, the first of which sorts first, differ in a number that counts up with time.
static bool name_follows(const char *name, const char *next) {
    const char *hash = find_hash(name), *number;
    text_compare_naturally(name, next, &number);
    if (!number || (hash && number >= hash && number < hash + commit_hash_length(hash)))
        return false;
    YearLast date = find_year_last(name), next_date = find_year_last(next);
    return !date.start || !next_date.start || number < date.start || !may_go_back(date, next_date);
}

static bool names_give_order(const Places *places) {
    for (size_t i = 1; i < places->count; i++)
        if (!name_follows(places->items[i - 1].source->name, places->items[i].source->name))
            return false;
    return true;
}

static double date_of(const Place *place) {
    return place->source->date;
}

// One stale file or one late round does not put a run out of order.
static bool dates_rise(const Places *places) {
    double newest = 0;
    for (const Place *place = places->items; place < vec_end(places); place++) {
        if (date_of(place) == 0)
            continue;
        if (place->newest_date < newest)
            return false;
        newest = greater(newest, date_of(place));
    }
    return true;
}

// The run that holds the newest result; the last of equals.
static const Place *find_newest(const Places *places) {
    const Place *newest = places->items;
    for (const Place *place = places->items; place < vec_end(places); place++)
        newest = place->newest_date >= newest->newest_date ? place : newest;
    return newest;
}

// A run whose clock was wrong, since its date is in the future, or in 1970 while others' are not;
// or NULL. A date with no zone may be up to a day ahead.
static const Source *find_wrong_clock(const Places *places) {
    const Place *newest = find_newest(places);
    if (newest->newest_date > (double)time(NULL) + DAY)
        return newest->source;
    for (const Place *place = places->items; place < vec_end(places); place++)
        if (date_of(place) != 0 && place->newest_date < YEAR && newest->newest_date >= YEAR)
            return place->source;
    return NULL;
}

// Whether the run is between dated runs, all of which their dates leave on the same side of it.
static bool dates_enclose(const Places *places, const Place *place) {
    double before = 0, after = INFINITY;
    for (const Place *other = places->items; other < vec_end(places); other++) {
        if (other < place)
            before = greater(before, date_of(other));
        else if (date_of(other) != 0)
            after = lesser(after, date_of(other));
    }
    return before != 0 && before <= after && isfinite(after);
}

// A run with the same date as this one; or NULL.
static const Place *twin_of(const Places *places, const Place *place) {
    for (const Place *other = vec_end(places); other-- > places->items;)
        if (other->index != place->index && date_of(other) != 0 && date_of(other) == date_of(place))
            return other;
    return NULL;
}

static int by_date(const void *a, const void *b) {
    const Place *left = a, *right = b;
    if (date_of(left) != date_of(right))
        return date_of(left) < date_of(right) ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

// The dated runs change places among themselves. An unreadable run that is adrift goes last, since
// it may be the latest.
static void sort_by_date(Places *places) {
    Places dated = {0}, last = {0};
    for (const Place *place = places->items; place < vec_end(places); place++)
        if (date_of(place) != 0)
            vec_push(&dated, *place);
    vec_sort(&dated, by_date);
    size_t kept = 0, taken = 0;
    for (const Place *place = places->items; place < vec_end(places); place++) {
        if (date_of(place) != 0 && taken < dated.count)
            places->items[kept++] = dated.items[taken++];
        else if (place->is_adrift && !place->has_result)
            vec_push(&last, *place);
        else
            places->items[kept++] = *place;
    }
    for (size_t i = 0; i < last.count; i++)
        places->items[kept++] = last.items[i];
    vec_release(&dated);
    vec_release(&last);
}

// Returns a readable run that is adrift, if there is one.
static const Source *mark_adrift(Places *places, bool has_numbers) {
    const Source *readable = NULL;
    for (Place *place = places->items; place < vec_end(places); place++) {
        place->is_adrift = date_of(place) == 0 && !(has_numbers && dates_enclose(places, place));
        if (place->is_adrift && place->has_result && !readable)
            readable = place->source;
    }
    return readable;
}

// A date that two runs share may have been copied, so it does not overrule the numbers' choice of
// the latest run. Without numbers, the two names must tell which is the later.
static char *doubt_of_twins(const Places *places, const Place *last_by_number) {
    const Place *run = vec_last(places), *twin = twin_of(places, run);
    if (last_by_number && !twin)
        twin = twin_of(places, run = last_by_number);
    if (!twin || (!last_by_number && name_follows(twin->source->name, run->source->name)))
        return NULL;
    return string_printf("%s and %s record the same date", twin->source->name, run->source->name);
}

// A run has the date of its earliest result, which may be a stale file.
static char *doubt_of_newest(const Places *places) {
    const Place *newest = find_newest(places), *latest = vec_last(places);
    if (newest == latest || date_of(latest) == 0)
        return NULL;
    return string_printf("%s sorts last, but %s holds a newer result", latest->source->name,
                         newest->source->name);
}

// Sorts the runs, and returns what keeps their dates from choosing the latest; or NULL.
static char *order_by_date(Places *places, bool has_numbers) {
    Place last_by_name = *vec_last(places);
    const Source *undated = mark_adrift(places, has_numbers), *wrong = find_wrong_clock(places);
    sort_by_date(places);
    if (undated)
        return string_printf("their names do not give it, and %s records no date", undated->name);
    const Place *latest = vec_last(places);
    if (!latest->has_result || (has_numbers && last_by_name.index == latest->index))
        return NULL;
    if (wrong)
        return string_printf("%s records a date in the future or in 1970", wrong->name);
    return doubt_of_twins(places, has_numbers ? &last_by_name : NULL);
}

// Unless NEW is given, a doubt leaves it unknown which run is to be judged.
static void order_places(Inputs *inputs, Places *places) {
    bool has_numbers = names_give_order(places), needs_dates = !has_numbers || !dates_rise(places);
    char *doubt = needs_dates ? order_by_date(places, has_numbers) : NULL;
    doubt = doubt ? doubt : doubt_of_newest(places);
    if (has_numbers && needs_dates)
        problems_add(
            &inputs->history.problems, PROBLEM_WARNING, NULL,
            "the runs' dates contradict their names, so they are in the order of the dates");
    if (doubt)
        problems_add(&inputs->history.problems,
                     inputs->history.latest ? PROBLEM_WARNING : PROBLEM_INCOMPARABLE, NULL,
                     "the order of the runs is not known: %s", doubt);
    free(doubt);
}

bool history_settle(Inputs *inputs) {
    size_t count = inputs->sources.count;
    Places places = {0};
    for (size_t i = 0; i < count; i++) {
        double newest_date = set_provenance(inputs, i);
        FileCounts counts = count_files(inputs, i);
        inputs->sources.items[i].is_whole = counts.results && !counts.failures;
        Place place = {&inputs->sources.items[i], i, newest_date, .has_result = counts.results};
        if (!place.source->is_new)
            place_if_run(inputs, place, counts, &places);
    }
    if (places.count && !inputs->history.data_js)
        order_places(inputs, &places);
    if (inputs->history.latest)
        vec_push(&places, (Place){.index = count - 1});
    if (!places.count) // it keeps its sources, for their messages
        return false;
    size_t *order = mem_zeroed(count + 1, sizeof *order);
    bool has_moved = places.count < count;
    for (size_t i = 0; i < places.count; i++) {
        order[i] = places.items[i].index;
        has_moved |= order[i] != i;
    }
    inputs_reorder(inputs, order, places.count);
    free(order);
    vec_release(&places);
    if (!inputs->history.data_js && inputs->files.count > 1)
        has_moved |= inputs_match_by_contents(inputs);
    return has_moved;
}
