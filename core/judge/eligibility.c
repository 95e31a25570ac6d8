#include "core/judge/eligibility.h"

#include "core/judge/failure.h"
#include "core/judge/symptoms.h"

// What the variants that have a value and report no error are like. A sign of failure that they all
// show means nothing.
typedef struct {
    size_t count;
    Map symptoms; // how many have each
    double fewest_lost_runs, fewest_gaps, usual_work;
} Rivals;

typedef struct {
    size_t count;
    const Entry *last;
} Tally;

static bool is_rival(const Entry *entry) {
    return !entry->failure && entry->pair->runs[entry_side(entry)].count;
}

static const State *state_in(const Entry *entry, size_t run) {
    return series_state(entry->pair->series,
                        entry->pair->runs[entry_side(entry)].items[run].number);
}

// The runs that may have symptoms.
static size_t count_table_runs(const Entry *entry) {
    const RunList *runs = &entry->pair->runs[entry_side(entry)];
    return runs->items->result->tool == TOOL_PLAIN_TABLE ? runs->count : 0;
}

static double count_lost_runs(const Entry *entry) {
    return (double)row_count_lost_runs(entry->pair, entry_side(entry));
}

static void tally_symptoms(Rivals *rivals, const Entry *entry) {
    for (size_t run = 0; run < count_table_runs(entry); run++) {
        const State *state = state_in(entry, run);
        for (size_t i = 0; i < state->text_count; i++) {
            Tally *tally = map_object(&rivals->symptoms, state->texts[i].name, sizeof *tally);
            tally->count += tally->last != entry;
            tally->last = entry;
        }
    }
}

static Rivals rivals_in(const Entry *entries, size_t count) {
    Rivals rivals = {.fewest_lost_runs = INFINITY, .fewest_gaps = INFINITY, .usual_work = NAN};
    VEC(double) work = {0};
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (!is_rival(entry))
            continue;
        rivals.count++;
        tally_symptoms(&rivals, entry);
        rivals.fewest_lost_runs = lesser(rivals.fewest_lost_runs, count_lost_runs(entry));
        rivals.fewest_gaps =
            lesser(rivals.fewest_gaps, row_count_gaps(entry->pair, entry_side(entry)));
        if (is_good(row_work(entry->pair, entry_side(entry))))
            vec_push(&work, row_work(entry->pair, entry_side(entry)));
    }
    if (work.count)
        rivals.usual_work = value_at_rank(work.items, work.count, work.count / 2);
    vec_release(&work);
    return rivals;
}

static const char *failure_among(const Rivals *rivals, const Entry *entry) {
    for (size_t run = 0; rivals->symptoms.count && run < count_table_runs(entry); run++) {
        const State *state = state_in(entry, run);
        for (const Field *each = state->texts; each < state->texts + state->text_count; each++)
            if (state->may_be_stub ||
                ((const Tally *)map_get(&rivals->symptoms, each->name))->count < rivals->count)
                return each->text;
    }
    Side side = entry_side(entry);
    if (count_lost_runs(entry) > rivals->fewest_lost_runs)
        return "some of its runs have no value";
    if (row_count_gaps(entry->pair, side) > rivals->fewest_gaps)
        return "some of its repetitions have no value";
    bool is_cut_short = side == CMP && entry->pair->is_total && entry->pair->is_cut_short;
    return is_cut_short || work_is_less(row_work(entry->pair, side), rivals->usual_work)
               ? "it did less work"
               : NULL;
}

bool entries_find_failures(Entry *entries, size_t count) {
    for (Entry *entry = entries; entry < entries + count; entry++)
        entry->failure = row_side_error(entry->pair, entry_side(entry));
    Rivals rivals = rivals_in(entries, count);
    for (Entry *entry = entries; entry < entries + count; entry++)
        if (is_rival(entry))
            entry->failure = failure_among(&rivals, entry);
    map_release(&rivals.symptoms);
    return rivals.count && rivals.fewest_lost_runs > 0;
}
