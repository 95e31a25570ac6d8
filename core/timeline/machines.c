#include "core/timeline/machines.h"

#include "core/base/text.h"

// What one round of a benchmark ran on.
typedef struct {
    const Device *device;
    const char *driver;
    uint64_t shard;
    uint32_t run;
    uint32_t place; // among that run's rounds of the benchmark
    uint32_t setup;
} Round;

typedef VEC(Round) Rounds;

// A device and a driver, as some rounds record them.
typedef struct {
    Round first;
    RunRange rounds;
    uint32_t nearest; // the earlier setup of its model that is most like it; or itself
    uint32_t machine;
    bool is_upgraded;
} Setup;

typedef struct {
    Rounds rounds;
    VEC(Setup) setups;
    Map by_hash; // to the number of a setup, plus 1
    VEC(MachineChange) changes;
    bool has_return;
} Survey;

// The device's text for a field that describes a machine, if it records another; else NULL.
static const char *changed_text(Field field, const Device *device) {
    const char *text = device_field_text(device, field.name);
    return text && !text_equal(text, field.text) && device_field_is_of_machine(field.name) ? text
                                                                                           : NULL;
}

// NULL if they are the same. The caller frees it.
static char *describe_change(Round before, Round after) {
    const char *what = after.device->id == NO_DEVICE ? "machine" : "GPU";
    if (!text_equal(before.device->name, after.device->name))
        return string_printf("%s changed: %s → %s", what, before.device->name, after.device->name);
    if (before.driver && after.driver && !text_equal(before.driver, after.driver))
        return string_printf("driver changed: %s → %s", before.driver, after.driver);
    Buf text = {0};
    for (size_t i = 0; i < before.device->field_count; i++) {
        Field was = before.device->fields[i];
        const char *is = changed_text(was, after.device);
        if (!is)
            continue;
        buf_add(&text, text.length ? ", " : label_printf("%s changed: ", what).text);
        buf_printf(&text, "%s %s → %s", was.name, was.text, is);
    }
    return text.length ? buf_take(&text) : NULL;
}

static uint32_t *known_setup(Survey *survey, Round round) {
    uint64_t hash = hash_text(hash_text(0, round.device->name), round.driver ? round.driver : "");
    for (size_t i = 0; i < round.device->field_count; i++)
        if (device_field_is_of_machine(round.device->fields[i].name))
            hash = hash_text(hash, round.device->fields[i].text);
    return map_object(&survey->by_hash, label_printf("%llx", (unsigned long long)hash).text,
                      sizeof(uint32_t));
}

// Its device is NULL if the round lacks the group's benchmark or device.
static Round round_of(const Group *group, size_t number, const Rounds *earlier) {
    const Result *result = group->matches->runs[number];
    uint32_t run = (uint32_t)group->matches->source_of[number];
    const Device *listed = match_device(group->match, run);
    bool has_run = listed && matched_benchmark(group->matched, number);
    Round last = earlier->count ? *vec_last(earlier) : (Round){0};
    return (Round){has_run ? result_device(result, listed->id) : NULL,
                   result->driver ? result->driver : last.driver, result->shard, run,
                   .place = last.device && last.run == run ? last.place + 1 : 0};
}

// Shards may be on different machines, so a round follows the latest one of its own shard, in its
// run or the one before. A shard with a new name follows the round at its place. May be NULL.
static const Round *round_before(const Rounds *earlier, Round round) {
    const Round *at_same_place = NULL;
    for (size_t i = earlier->count; i-- > 0;) {
        const Round *other = &earlier->items[i];
        if (other->shard == round.shard)
            return other;
        if (other->place == round.place)
            at_same_place = other;
        if (other->run != round.run && !other->place)
            break;
    }
    return at_same_place;
}

// Software is updated far more often than a machine's settings change.
static size_t distance_between(Round a, Round b) {
    enum { SOFTWARE = 1, SETTING = 4 };
    size_t distance = a.driver && b.driver && !text_equal(a.driver, b.driver) ? SOFTWARE : 0;
    for (size_t i = 0; i < a.device->field_count; i++)
        if (changed_text(a.device->fields[i], b.device))
            distance += text_equal(a.device->fields[i].name, "release") ? SOFTWARE : SETTING;
    return distance;
}

// Of equally near ones, that of the round before, or else the last to run.
static uint32_t nearest_setup(const Survey *survey, Round round, const Round *before) {
    enum { MOST_SETUPS = 32 };
    const Setup *setups = survey->setups.items;
    size_t count = survey->setups.count, nearest = count, least = SIZE_MAX, newest = 0;
    for (size_t i = count > MOST_SETUPS ? count - MOST_SETUPS : 0; i < count; i++) {
        size_t distance = distance_between(setups[i].first, round);
        size_t end = before && before->setup == i ? SIZE_MAX : setups[i].rounds.end;
        if (devices_are_different_models(setups[i].first.device, round.device) ||
            distance > least || (distance == least && end < newest))
            continue;
        nearest = i;
        least = distance;
        newest = end;
    }
    return (uint32_t)nearest;
}

// A round that records more or less than the one before, but nothing else, has the same setup.
static uint32_t find_setup(Survey *survey, Round round, Arena *arena) {
    const Round *before = round_before(&survey->rounds, round);
    char *text = before ? describe_change(*before, round) : NULL;
    if (before && !text)
        return before->setup;
    if (before)
        *known_setup(survey, *before) = before->setup + 1;
    if (text && (!survey->changes.count || vec_last(&survey->changes)->run != round.run))
        vec_push(&survey->changes, (MachineChange){round.run, arena_string(arena, text)});
    free(text);
    uint32_t *known = known_setup(survey, round);
    survey->has_return |= before && *known;
    if (!*known) {
        Setup setup = {round, .nearest = nearest_setup(survey, round, before)};
        vec_push(&survey->setups, setup);
        *known = (uint32_t)survey->setups.count;
    }
    return *known - 1;
}

static MachineChanges keep_changes(const MachineChange *changes, size_t count, Arena *arena) {
    return (MachineChanges){arena_copy(arena, changes, count, sizeof *changes), count};
}

// A setup is an upgrade of the nearest one if that never runs again.
static void join_upgrades(Machines *machines, Setup *setups, size_t count, Arena *arena) {
    VEC(MachineChange) *upgrades = mem_zeroed(count + 1, sizeof *upgrades);
    Machine *each = arena_zeroed(arena, count + 1, sizeof *each);
    for (size_t i = 0; i < count; i++) {
        Setup *setup = &setups[i], *nearest = &setups[setup->nearest];
        if (nearest->is_upgraded || nearest->rounds.end > setup->rounds.first) {
            setup->machine = (uint32_t)machines->count++;
            each[setup->machine].nearest = nearest->machine;
            continue;
        }
        nearest->is_upgraded = true;
        setup->machine = nearest->machine;
        vec_push(&upgrades[setup->machine], (MachineChange){.run = setup->first.run});
    }
    machines->count += !count;
    for (size_t i = 0; i < machines->count; i++) {
        each[i].upgrades = keep_changes(upgrades[i].items, upgrades[i].count, arena);
        vec_release(&upgrades[i]);
    }
    machines->items = each;
    free(upgrades);
}

const Machines *machines_of(const Group *group, Arena *arena) {
    Survey survey = {0};
    Machines machines = {.rounds = group->matched->span};
    RoundMachine *stored = arena_zeroed(arena, run_range_length(machines.rounds), sizeof *stored);
    for (size_t i = machines.rounds.first; i < machines.rounds.end; i++) {
        Round round = round_of(group, i, &survey.rounds);
        if (!round.device)
            continue;
        stored[i - machines.rounds.first].setup = round.setup = find_setup(&survey, round, arena);
        Setup *setup = &survey.setups.items[round.setup];
        setup->rounds = run_range_cover(setup->rounds, (RunRange){i, i + 1});
        vec_push(&survey.rounds, round);
    }
    join_upgrades(&machines, survey.setups.items, survey.setups.count, arena);
    for (size_t i = 0; survey.setups.count && i < run_range_length(machines.rounds); i++)
        stored[i].machine = survey.setups.items[stored[i].setup].machine;
    machines.stored = stored;
    machines.take_turns = survey.has_return;
    machines.changes = keep_changes(survey.changes.items, survey.changes.count, arena);
    vec_release(&survey.changes);
    map_release(&survey.by_hash);
    vec_release(&survey.setups);
    vec_release(&survey.rounds);
    return arena_copy(arena, &machines, 1, sizeof machines);
}
