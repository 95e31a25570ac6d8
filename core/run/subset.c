#include "core/run/subset.h"

#include "core/base/map.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/run/process.h"

#include <ctype.h>
#include <string.h>

// Linux takes 128 KiB in one argument, and libstdc++ 100,000 states in a regular expression.
enum { LONGEST_FILTER = 40000 };

// What a shell would split a word at, or expand in it.
#define UNSAFE_UNQUOTED " \t\n*?"

void add_output_options(Tool tool, const char *path, Strings *words) {
    if (tool == TOOL_GOOGLE_BENCHMARK) {
        vec_push(words, string_printf("--benchmark_out=%s", path));
        words_add(words, "--benchmark_out_format=json");
    } else {
        words_add(words, "--jsonbin", path);
    }
}

// Google Benchmark: one POSIX extended regular expression over the states' full names.

static void add_literal(Buf *pattern, const char *name, SubsetUse use) {
    for (; *name; name++) {
        if (use == SUBSET_APPENDED && isspace((unsigned char)*name))
            buf_add(pattern, "[[:space:]]");
        else
            buf_printf(pattern, strchr(".[\\()*+?{|^$", *name) ? "\\%c" : "%c", *name);
    }
}

// Of two filters the later counts, so the earlier options can all stay.
static bool gbench_options(const Subset *subset, SubsetUse use, Strings *words, Error *error) {
    Buf filter = {0};
    if (use != SUBSET_APPENDED)
        words_add_array(words, subset->options, subset->option_count);
    buf_add(&filter, "--benchmark_filter=^(");
    for (size_t i = 0; i < subset->items.count; i++) {
        buf_add(&filter, i ? "|" : "");
        add_literal(&filter, subset->items.items[i].state->name, use);
    }
    buf_add(&filter, ")$");
    bool fits = filter.length <= LONGEST_FILTER;
    vec_push(words, buf_take(&filter));
    return fits || fail(error, "too many states for one --benchmark_filter");
}

// NVBench: each -b adds a benchmark to the run, with the options before the first -b and its own.

typedef enum { OPTION_OTHER, OPTION_OUTPUT, OPTION_BENCHMARK, OPTION_DEVICE, OPTION_AXIS } Role;

// All but OPTION_OTHER take one value.
static Role role_of(const char *word) {
    if (text_is_among(word, WORDS("--json", "--jsonbin", "--csv", "--markdown", "--md")))
        return OPTION_OUTPUT;
    if (text_is_among(word, WORDS("-b", "--benchmark")))
        return OPTION_BENCHMARK;
    if (text_is_among(word, WORDS("-d", "--device", "--devices")))
        return OPTION_DEVICE;
    return text_is_among(word, WORDS("-a", "--axis")) ? OPTION_AXIS : OPTION_OTHER;
}

bool nvbench_options_select(const char *const *options, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (role_of(options[i]) == OPTION_BENCHMARK || role_of(options[i]) == OPTION_AXIS)
            return true;
    return false;
}

typedef struct {
    const Subset *subset;
    SubsetUse use;
    VEC(const char *) named; // the values of the earlier -b options
    Strings *words;
} Writer;

// The scope of the options before the first -b is 0; that of the n-th -b is n.
static void copy_options(const Writer *writer, size_t scope, Role wanted) {
    const Subset *subset = writer->subset;
    for (size_t i = 0, current = 0; writer->use != SUBSET_APPENDED && i < subset->option_count;) {
        Role role = role_of(subset->options[i]);
        current += role == OPTION_BENCHMARK;
        for (size_t end = i + (role ? 2 : 1); i < end && i < subset->option_count; i++)
            if (role == wanted && current == scope)
                words_add(writer->words, subset->options[i]);
    }
}

// NVBench tries std::stoll first, which takes "1d_copy" for 1.
static bool reads_as_index(const char *word) {
    char *end;
    return strtoll(word, &end, 10) >= 0 && end != word;
}

static size_t position_of(const Writer *writer, const Benchmark *benchmark) {
    return (size_t)(benchmark - writer->subset->result->benchmarks.items);
}

// A result lists one benchmark for each -b, in order. If it has been edited so that the numbers
// differ, the name has to do.
static size_t scope_of(const Writer *writer, const Benchmark *benchmark) {
    size_t count = writer->subset->result->benchmarks.count;
    if (writer->named.count == count)
        return position_of(writer, benchmark) + 1;
    for (size_t i = 0; i < writer->named.count; i++) {
        const char *word = writer->named.items[i];
        if (text_equal(word, benchmark->name) || (count == 1 && reads_as_index(word)))
            return i + 1;
    }
    return 0;
}

static bool has_namesake(const Writer *writer, const Benchmark *benchmark) {
    const Result *result = writer->subset->result;
    for (size_t i = 0; i < result->benchmarks.count; i++)
        if (i != position_of(writer, benchmark) &&
            text_equal(result->benchmarks.items[i].name, benchmark->name))
            return true;
    return false;
}

// A backslash may be an escape that the reader put in place of a control character.
static bool is_literal(const Writer *writer, const char *text) {
    return *text && !strchr(text, '\\') &&
           !(writer->use == SUBSET_APPENDED && strpbrk(text, UNSAFE_UNQUOTED));
}

// The value for -b, which the caller frees; NULL if there is none. A position in the result is an
// index only if all the benchmarks ran.
static char *benchmark_word(const Writer *writer, const Benchmark *benchmark) {
    size_t scope = scope_of(writer, benchmark);
    bool is_nameable = is_literal(writer, benchmark->name) && !reads_as_index(benchmark->name) &&
                       !has_namesake(writer, benchmark);
    if (is_nameable && (!scope || writer->use == SUBSET_ANY_BUILD))
        return mem_string(benchmark->name);
    if (!writer->named.count)
        return string_printf("%zu", position_of(writer, benchmark));
    return scope ? mem_string(writer->named.items[scope - 1]) : NULL;
}

// NVBench has no escapes, and it trims names and values.
static bool can_spell(const Writer *writer, const char *text, const char *reserved) {
    return is_literal(writer, text) && !strpbrk(text, reserved) &&
           !isspace((unsigned char)text[0]) && !isspace((unsigned char)text[strlen(text) - 1]);
}

// A lone value with a colon would be read as a range, and one that starts with a bracket would lose
// it. A list takes both. It needs a character after its first comma, and skips empty values.
static void add_list_option(const Writer *writer, const char *option, const char *prefix,
                            const Strings *values) {
    Buf spec = {0};
    bool is_list = values->count > 1 || strpbrk(values->items[0], ":[");
    buf_printf(&spec, "%s%s", prefix, is_list ? "[" : "");
    for (size_t i = 0; i < values->count; i++)
        buf_printf(&spec, "%s%s", i ? "," : "", values->items[i]);
    if (is_list)
        buf_add(&spec, values->count > 1 ? "]" : ",,]");
    words_add(writer->words, option);
    vec_push(writer->words, buf_take(&spec));
}

static bool is_power_axis(const Axis *axis) {
    for (size_t i = 0; i < axis->value_count; i++)
        if (axis->values[i]->kind != VALUE_INTEGER ||
            !text_starts_with(axis->values[i]->label, "2^"))
            return false;
    return true;
}

// An axis that cannot be spelled is left as the program has it, so all its values run.
static void add_axis(const Writer *writer, const SubsetItem *items, size_t count, size_t index) {
    const Axis *axis = &items->benchmark->axes[index];
    bool is_power = is_power_axis(axis), is_spellable = can_spell(writer, axis->name, "[:=");
    Strings values = {0};
    Map seen = {0};
    for (size_t i = 0; i < count && is_spellable; i++) {
        const AxisValue *value = state_value(items[i].state, index);
        is_spellable = value && can_spell(writer, value->text, ",]");
        if (is_spellable && map_claim(&seen, value->text))
            words_add(&values, is_power ? value->label + 2 : value->text);
    }
    char *prefix = string_printf("%s%s=", axis->name, is_power ? "[pow2]" : "");
    if (is_spellable && values.count)
        add_list_option(writer, "-a", prefix, &values);
    free(prefix);
    map_release(&seen);
    strings_release(&values);
}

static bool add_devices(const Writer *writer, const SubsetItem *items, size_t count) {
    Strings ids = {0};
    Map seen = {0};
    for (size_t i = 0; i < count; i++) {
        Label id = label_printf("%d", items[i].state->device);
        if (items[i].state->device != NO_DEVICE && map_claim(&seen, id.text))
            words_add(&ids, id.text);
    }
    bool has_any = ids.count;
    if (has_any)
        add_list_option(writer, "-d", "", &ids);
    map_release(&seen);
    strings_release(&ids);
    return has_any;
}

static void copy_both_scopes(const Writer *writer, size_t scope, Role role) {
    copy_options(writer, 0, role);
    if (scope)
        copy_options(writer, scope, role);
}

static bool wants_all(const SubsetItem *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!items[i].state)
            return true;
    return false;
}

// The items are all of one benchmark. Appended words go to the last -b of the earlier options.
static bool add_benchmark(const Writer *writer, const SubsetItem *items, size_t count,
                          Error *error) {
    const Benchmark *benchmark = items->benchmark;
    size_t scope = scope_of(writer, benchmark);
    if (writer->use != SUBSET_APPENDED || !writer->named.count) {
        char *word = benchmark_word(writer, benchmark);
        if (!word)
            return fail(error, "NVBench cannot be given %s by name, and its index is unknown",
                        benchmark->name);
        words_add(writer->words, "-b");
        vec_push(writer->words, word);
    }
    if (scope)
        copy_options(writer, scope, OPTION_OTHER);
    bool is_whole = wants_all(items, count);
    if (is_whole || !add_devices(writer, items, count))
        copy_both_scopes(writer, scope, OPTION_DEVICE);
    if (is_whole)
        copy_both_scopes(writer, scope, OPTION_AXIS);
    for (size_t axis = 0; !is_whole && axis < benchmark->axis_count; axis++)
        add_axis(writer, items, count, axis);
    return true;
}

// Benchmarks of one name are matched by their order, so the earlier ones must run too, if only
// with one state. Those before position `from` have been seen to.
static bool add_earlier_namesakes(const Writer *writer, const Benchmark *benchmark, size_t *from,
                                  Error *error) {
    const Benchmark *other = writer->subset->result->benchmarks.items + *from;
    bool done = true;
    for (; done && writer->use != SUBSET_ANY_BUILD && other < benchmark; other++)
        if (text_equal(other->name, benchmark->name))
            done = add_benchmark(
                writer, &(SubsetItem){other, other->state_count ? other->states : NULL}, 1, error);
    *from = position_of(writer, benchmark) + 1;
    return done;
}

static bool add_benchmarks(const Writer *writer, Error *error) {
    const SubsetItem *items = writer->subset->items.items;
    size_t count = writer->subset->items.count;
    Map next_namesake = {0};
    bool done = true;
    for (size_t start = 0, end = 0; done && start < count; start = end) {
        while (end < count && items[end].benchmark == items[start].benchmark)
            end++;
        size_t *from = map_object(&next_namesake, items[start].benchmark->name, sizeof *from);
        done = add_earlier_namesakes(writer, items[start].benchmark, from, error) &&
               add_benchmark(writer, items + start, end - start, error);
    }
    map_release(&next_namesake);
    return done;
}

static bool nvbench_options(const Subset *subset, SubsetUse use, Strings *words, Error *error) {
    Writer writer = {subset, use, .words = words};
    for (size_t i = 0; i + 1 < subset->option_count; i += role_of(subset->options[i]) ? 2 : 1)
        if (role_of(subset->options[i]) == OPTION_BENCHMARK)
            vec_push(&writer.named, subset->options[i + 1]);
    copy_options(&writer, 0, OPTION_OTHER);
    bool done = use == SUBSET_APPENDED && writer.named.count > 1
                    ? fail(error, "a later option cannot take back an earlier -b")
                    : add_benchmarks(&writer, error);
    vec_release(&writer.named);
    return done;
}

bool subset_options(const Subset *subset, SubsetUse use, Strings *words, Error *error) {
    Tool tool = subset->result->tool;
    if (tool == TOOL_GOOGLE_BENCHMARK)
        return gbench_options(subset, use, words, error);
    return tool == TOOL_NVBENCH || tool == TOOL_OLD_NVBENCH
               ? nvbench_options(subset, use, words, error)
               : fail(error, "only NVBench and Google Benchmark can be told which states to run");
}
