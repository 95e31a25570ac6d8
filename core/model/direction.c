#include "core/model/direction.h"

#include "core/base/text.h"
#include "core/base/words.h"

#include <string.h>

// What a word of a name says about the metric.
typedef enum {
    SENSE_NONE,
    SENSE_AMOUNT,    // a count or a size
    SENSE_GAIN_HINT, // "rate" or "score", which other words can qualify
    SENSE_TIME_UNIT,
    SENSE_TIME,
    SENSE_RATE,
    SENSE_GAIN,
    SENSE_WASTE,
} Sense;

// Of the words of one name, that with the highest rank decides. Among equals it is the last, as the
// head of an English compound is: bandwidth_test_time is a time.
static const struct {
    int rank;
    const char *words; // each between spaces
} senses[] = {
    [SENSE_NONE] = {0, ""},
    [SENSE_AMOUNT] = {1, " alloc allocation allocated byte call count footprint instruction launch "
                         "launches mem memory num query queries register rss size "},
    [SENSE_GAIN_HINT] = {2, " rate score "},
    [SENSE_TIME_UNIT] = {2, " cycle microsecond millisecond ms nanosecond ns sec second tick us "},
    [SENSE_TIME] = {3, " delay duration elapsed latency runtime time walltime "},
    [SENSE_RATE] = {3,
                    " bandwidth bps bw flops fps gbps gbs gflop gibps gips goodput gops iops kbps "
                    "kflop kops mbps mflop mibps mips mops pflop qps rps speed tbps tflop "
                    "throughput tops tps "},
    [SENSE_GAIN] = {3, " accuracy efficiency hit ipc occupancy psnr recall speedup util "
                       "utilisation utilization "},
    [SENSE_WASTE] = {4, " aborted conflict drop dropped error failed failure fault idle loss lost "
                        "miss misses mispredict misprediction overhead rejected retried retries "
                        "retry slowdown spill stall waste wasted "},
};

static const char time_units[] = " h hour min minute ms ns s sec second us ";
static const char size_units[] = " b byte gb gib kb kib mb mib tb tib ";

// A name leaves no doubt of the direction if it is that of a time, of memory, or of so much work a
// second, and has no word that turns it round.
static const char memory_words[] = " byte footprint heap mem memory rss vram ";
static const char allocation_words[] = " alloc allocated allocation malloc maxrss rss ";
static const char work_words[] = " bit byte elem element flop frame image img inference it item "
                                 "iter iteration key message msg op ops pixel queries query req "
                                 "request row sample step tok token ";
static const char turning_words[] = " available budget free gain headroom improvement left limit "
                                    "reduction remaining saved saving ";

// In "latency/ms" the unit is that of the time, so what the name has said so far matters.
static Sense sense_of(Sense so_far, const char *previous, const char *word) {
    bool is_divisor = text_equal(previous, "per");
    if (is_divisor ? word_is_in(time_units, word)
                   : word_is_in(size_units, previous) && word_is_in(" s sec ", word))
        return so_far == SENSE_TIME ? SENSE_TIME : SENSE_RATE;
    if ((is_divisor && word_is_in(" clock cycle joule watt ", word)) ||
        (text_equal(previous, "compression") && text_equal(word, "ratio")))
        return SENSE_GAIN;
    for (Sense sense = SENSE_AMOUNT; sense < COUNT_OF(senses); sense++)
        if (word_is_in(senses[sense].words, word))
            return sense;
    return word_is_in(size_units, word) && word[1] ? SENSE_AMOUNT : SENSE_NONE;
}

typedef struct {
    Sense sense;
    bool is_per_item; // as ns_per_element is
    bool is_plain;    // it leaves no doubt of the direction
    bool has_memory, has_peak, has_allocation;
} Reading;

// "Mrows" is rows too.
static bool is_work(const char *word) {
    return word_is_in(size_units, word) || word_is_in(work_words, word) ||
           (*word && strchr("kmgt", *word) && word_is_in(work_words, word + 1));
}

// `counted` is the last word before the previous one. In "samples_sec" the unit may be a divisor.
static bool is_plain_word(Sense sense, const char *counted, const char *previous,
                          const char *word) {
    if (sense == SENSE_RATE && text_equal(previous, "per"))
        return is_work(counted);
    if (sense == SENSE_TIME_UNIT)
        return !is_work(previous) && !text_equal(word, "sec") && !text_equal(word, "second");
    return sense == SENSE_TIME || (sense == SENSE_RATE && !text_equal(word, "speed"));
}

static Reading read_name(const char *name) {
    Reading reading = {0};
    bool is_turned = false;
    Label counted = {""}, previous = {""};
    for (Label word; *(word = name_next_word(&name)).text; counted = previous, previous = word) {
        Sense sense = sense_of(reading.sense, previous.text, word.text);
        if (senses[sense].rank >= senses[reading.sense].rank) {
            bool is_plain = is_plain_word(sense, counted.text, previous.text, word.text);
            reading.is_plain = is_plain || (sense == reading.sense && reading.is_plain);
            reading.sense = sense;
            reading.is_per_item = false;
        }
        reading.is_per_item |= text_equal(word.text, "per");
        reading.has_memory |=
            word_is_in(memory_words, word.text) || word_is_in(size_units, word.text);
        reading.has_peak |= word_is_in(" highwater hwm max maximum peak ", word.text);
        reading.has_allocation |= word_is_in(allocation_words, word.text);
        is_turned |= word_is_in(turning_words, word.text);
    }
    if (reading.sense <= SENSE_AMOUNT && (reading.has_memory || reading.has_allocation)) {
        reading.sense = reading.has_peak || reading.has_allocation ? SENSE_AMOUNT : reading.sense;
        reading.is_plain = true;
    }
    reading.is_plain &= !is_turned;
    return reading;
}

// NVBench's add_element_count files any integer under this prefix, whether or not it is a count.
static const char *without_prefix(const char *name) {
    static const char prefix[] = "nv/element_count/";
    return name + (text_starts_with(name, prefix) ? strlen(prefix) : 0);
}

// For a metric of which no more is known than that it is a number, or an integer.
static void guess_everything(MetricInfo *info, const char *name, Reading reading) {
    Sense sense = reading.sense;
    bool is_time = sense == SENSE_TIME || sense == SENSE_TIME_UNIT;
    bool is_gain = sense == SENSE_RATE || sense == SENSE_GAIN || sense == SENSE_GAIN_HINT;
    info->basis = sense ? BASIS_NAME : BASIS_NOTHING;
    info->direction = is_gain ? MORE_IS_BETTER : LESS_IS_BETTER;
    info->is_unsure = !reading.is_plain;
    info->is_tally |= sense == SENSE_AMOUNT || sense == SENSE_WASTE;
    if (sense != SENSE_RATE && !is_time)
        return;
    info->is_tally = false;
    info->unit = text_equal(name, "bytes_per_second")   ? UNIT_BYTES_PER_SECOND
                 : text_equal(name, "items_per_second") ? UNIT_ITEMS_PER_SECOND
                                                        : UNIT_NONE;
    info->derivation = !is_time              ? DERIVED_INVERSELY
                       : reading.is_per_item ? DERIVED_PROPORTIONALLY
                                             : NOT_DERIVED;
}

void metric_guess_from_name(MetricInfo *info) {
    const char *name = without_prefix(info->name);
    if (info->short_name || info->timing || info->columns || info->unit == UNIT_SECONDS)
        return;
    Reading reading = read_name(name);
    // Google Benchmark's total is over a number of iterations that it chooses anew in each run.
    info->is_memory = reading.sense == SENSE_AMOUNT && reading.is_plain &&
                      info->direction == LESS_IS_BETTER &&
                      (reading.has_allocation || (reading.has_peak && reading.has_memory)) &&
                      !text_equal(name, "total_allocated_bytes");
    info->is_peak = info->is_memory && reading.has_peak;
    bool is_rate = info->unit == UNIT_ITEMS_PER_SECOND || info->unit == UNIT_BYTES_PER_SECOND;
    if (is_rate && !text_starts_with(name, "nv/")) // NVBench's own belong to other timings
        info->derivation = DERIVED_INVERSELY;
    if (info->direction == LESS_IS_BETTER && (info->unit == UNIT_NONE || info->is_integer)) {
        guess_everything(info, name, reading);
    } else if (info->direction == MORE_IS_BETTER && reading.sense == SENSE_WASTE) {
        info->direction = LESS_IS_BETTER; // a miss rate is hinted as any other percentage is
        info->basis = BASIS_NAME;
    }
}

// In "fused_speed (latency)" the brackets say what was measured, and the rest only of what.
static Reading read_heading(const char *heading) {
    Reading in_brackets = read_name(heading + strcspn(heading, "(["));
    return in_brackets.sense > SENSE_TIME_UNIT ? in_brackets : read_name(heading);
}

// A percentage can be of anything, and a size is sometimes a bandwidth that lost its "/s".
MetricInfo metric_of_column(const char *name, const char *heading, Unit unit) {
    MetricInfo info = {name, .unit = unit};
    Reading reading = read_heading(heading);
    if (unit == UNIT_BYTES_PER_SECOND || unit == UNIT_FLOPS_PER_SECOND) {
        info.direction = MORE_IS_BETTER;
        info.derivation = DERIVED_INVERSELY;
    } else if (unit != UNIT_SECONDS && (unit != UNIT_BYTES || reading.sense == SENSE_RATE)) {
        guess_everything(&info, heading, reading);
        info.unit = unit == UNIT_NONE ? info.unit : unit;
    }
    return info;
}

const char *direction_word(Direction direction) {
    return direction == MORE_IS_BETTER ? "more" : "less";
}

bool direction_is_known(const MetricInfo *info) {
    return info->is_overridden || (info->basis != BASIS_NOTHING && !info->is_unsure);
}

const char *direction_guess(const MetricInfo *info) {
    static const char *const guesses[] = {
        [BASIS_NAME] = "a guess from its name",
        [BASIS_TIMING] = "a guess from how it moves with the time",
        [BASIS_NOTHING] = "a guess with nothing to go by",
    };
    return info->is_overridden ? NULL : guesses[info->basis];
}

void directions_add(Directions *directions, DirectionOverride override, Arena *arena) {
    DirectionOverride *items = arena_alloc(arena, (directions->count + 1) * sizeof *items);
    for (size_t i = 0; i < directions->count; i++)
        items[i] = directions->items[i];
    override.metric = arena_string(arena, override.metric);
    items[directions->count++] = override;
    directions->items = items;
}

bool override_applies(const DirectionOverride *override, const MetricInfo *info) {
    for (const char *const *column = info->columns; column && *column; column++)
        if (text_equal(*column, override->metric))
            return true;
    return metric_is_called(info, override->metric);
}

void directions_apply_to_metric(const Directions *directions, MetricInfo *info) {
    for (size_t i = 0; i < directions->count; i++) {
        if (override_applies(&directions->items[i], info)) {
            info->direction = directions->items[i].direction;
            info->is_overridden = true;
        }
    }
}

void directions_apply(const Directions *directions, Result *result) {
    for (Result *run = result; run; run = run->next_run)
        for (size_t m = 0; m < run->metric_count; m++)
            directions_apply_to_metric(directions, run->metrics[m]);
}
