// Settles which of a history's sources are runs, their commits and dates, and their order.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/load/history.h"
#include "core/load/run_links.h"
#include "core/read/provenance.h"

#include <ctype.h>

#define DIGITS "0123456789"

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
    if (counts.results || counts.failures || is_serial_name(source->name))
        vec_push(places, place);
    else
        problems_add(&inputs->history.problems, PROBLEM_WARNING, NULL,
                     "%s holds no result; passed over", source->path);
}

// A date in a name that ends with its year, as "31-01-2026" and "01312026" do.
typedef struct {
    const char *start; // NULL if the name has no such date
    int middle;        // the month, or the day if the month comes first
    int year;
} YearLast;

static YearLast find_year_last(const char *name) {
    for (const char *at = name; (at = strpbrk(at, DIGITS)); at += strspn(at, DIGITS)) {
        const char *rest = at;
        int first = date_next_field(&rest, 2, "-._"), middle = date_next_field(&rest, 2, "-._");
        bool has_year = strspn(rest, DIGITS) == 4 && text_starts_with(rest, "20");
        if (has_year && first <= 31 && middle >= 1 && middle <= 31)
            return (YearLast){at, middle, date_next_field(&rest, 4, "")};
    }
    return (YearLast){0};
}

// Whether the date that sorts second may be the earlier one, as "31-01-2026" is after "01-02-2026".
static bool may_go_back(YearLast first, YearLast second) {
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
        if (date_of(place) != 0 && place->newest_date < newest)
            return false;
        newest = greater(newest, date_of(place));
    }
    return true;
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

// Unless NEW is given, it is not known which run is to be judged.
static void add_doubt(Inputs *inputs, char *cause) {
    problems_add(&inputs->history.problems,
                 inputs->history.latest ? PROBLEM_WARNING : PROBLEM_INCOMPARABLE, NULL,
                 "the order of the runs is not known: %s", cause);
    free(cause);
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
static void check_latest(Inputs *inputs, const Places *places, const Place *last_by_number) {
    const Place *latest = vec_last(places), *run = latest, *twin = twin_of(places, latest);
    if (!latest->has_result || (last_by_number && last_by_number->index == latest->index))
        return;
    if (last_by_number && !twin)
        twin = twin_of(places, run = last_by_number);
    if (twin && (last_by_number || !name_follows(twin->source->name, run->source->name)))
        add_doubt(inputs, string_printf("%s and %s record the same date", twin->source->name,
                                        run->source->name));
}

static void order_places(Inputs *inputs, Places *places) {
    bool has_numbers = names_give_order(places);
    if (inputs->history.data_js || (has_numbers && dates_rise(places)))
        return;
    Place last_by_name = *vec_last(places);
    const Source *undated = mark_adrift(places, has_numbers);
    sort_by_date(places);
    if (has_numbers)
        problems_add(
            &inputs->history.problems, PROBLEM_WARNING, NULL,
            "the runs' dates contradict their names, so they are in the order of the dates");
    if (undated)
        add_doubt(inputs, string_printf("their names do not give it, and %s records no date",
                                        undated->name));
    else
        check_latest(inputs, places, has_numbers ? &last_by_name : NULL);
}

bool history_settle(Inputs *inputs) {
    size_t count = inputs->sources.count, own = count - (inputs->history.latest != NULL);
    Places places = {0};
    for (size_t i = 0; i < count; i++) {
        double newest_date = set_provenance(inputs, i);
        FileCounts counts = count_files(inputs, i);
        inputs->sources.items[i].is_whole = counts.results && !counts.failures;
        Place place = {&inputs->sources.items[i], i, newest_date, .has_result = counts.results};
        if (i < own)
            place_if_run(inputs, place, counts, &places);
    }
    order_places(inputs, &places);
    if (own < count)
        vec_push(&places, (Place){.index = own});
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
