#include "core/judge/file_pair.h"

#include "core/base/text.h"
#include "core/judge/pairing.h"
#include "core/load/tree.h"

void input_file_hold(InputFile *file, Result *result) {
    if (file->result && --*file->holders == 0) {
        result_free(file->result);
        free(file->holders);
    }
    file->result = result;
    file->holders = result ? mem_zeroed(1, sizeof *file->holders) : NULL;
    if (result)
        *file->holders = 1;
}

void input_file_share(InputFile *file, const InputFile *holder) {
    file->result = holder->result;
    file->holders = holder->holders;
    ++*file->holders;
}

static FilePair file_pair_from(const Pair *pair) {
    const TreeResult *named = pair->items[pair->items[CMP] ? CMP : REF];
    FilePair files = {.name = text_printf_clean("%s", named->name)};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const TreeResult *result = pair->items[side];
        for (size_t i = 0; result && i < result->runs.count; i++)
            vec_push(&files.sides[side].files,
                     (InputFile){.path = mem_string(result->runs.items[i]->path)});
        files.sides[side].unread = files.sides[side].files.count;
    }
    return files;
}

FilePairs file_pairs_from_trees(const Tree trees[SIDE_COUNT], bool only_paired) {
    bool ignores_names = !trees[REF].is_folder && !trees[CMP].is_folder;
    TreeResults results[SIDE_COUNT];
    Pairing pairing = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        results[side] = tree_results(&trees[side]);
        for (size_t i = 0; i < results[side].count; i++)
            pairing_add(&pairing, side, ignores_names ? "" : results[side].items[i].key,
                        &results[side].items[i]);
    }
    pairing_finish(&pairing);
    FilePairs pairs = {0};
    for (size_t i = 0; i < pairing.pairs.count; i++)
        if (!only_paired || pair_is_whole(&pairing.pairs.items[i]))
            vec_push(&pairs, file_pair_from(&pairing.pairs.items[i]));
    pairing_release(&pairing);
    for (Side side = 0; side < SIDE_COUNT; side++)
        tree_results_release(&results[side]);
    return pairs;
}

static void release_side(FileSide *side) {
    for (size_t i = 0; i < side->files.count; i++) {
        free(side->files.items[i].path);
        free(side->files.items[i].message);
        input_file_hold(&side->files.items[i], NULL);
    }
    vec_release(&side->files);
}

void file_pairs_release(FilePairs *pairs) {
    for (size_t i = 0; i < pairs->count; i++) {
        FilePair *pair = &pairs->items[i];
        sheet_free(pair->sheet);
        free(pair->name);
        for (Side side = 0; side < SIDE_COUNT; side++)
            release_side(&pair->sides[side]);
    }
    vec_release(pairs);
}

static const FileSide *files_for(const FilePair *pair, Side side) {
    return &pair->sides[pair->is_lone ? CMP : side];
}

Results file_pair_runs(const FilePair *pair, Side side) {
    const FileSide *from = files_for(pair, side);
    Results runs = {0};
    for (size_t i = 0; i < from->files.count; i++)
        if (from->files.items[i].result)
            vec_push(&runs, from->files.items[i].result);
    return runs;
}

const Result *file_pair_result(const FilePair *pair, Side side) {
    const FileSide *from = files_for(pair, side);
    for (size_t i = 0; i < from->files.count; i++)
        if (from->files.items[i].result)
            return from->files.items[i].result;
    return NULL;
}

static bool has_any_result(const FilePair *pair) {
    return file_pair_result(pair, REF) || file_pair_result(pair, CMP);
}

bool file_pair_has_failed(const FilePair *pair, const InputFile *file) {
    return file->outcome == READ_FAILED ||
           (file->outcome == READ_NOT_A_RESULT && has_any_result(pair));
}

// Opposite a file that could not be read, ADDED or REMOVED would be a guess.
bool file_pair_is_comparable(const FilePair *pair) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (pair->sides[side].unread ||
            (pair->sides[side].files.count && !file_pair_result(pair, side)))
            return false;
    return has_any_result(pair);
}

static bool may_be_result(const FileSide *side) {
    for (size_t i = 0; i < side->files.count; i++)
        if (side->files.items[i].outcome != READ_NOT_A_RESULT)
            return true;
    return false;
}

// NULL unless exactly one file of the side is, or may be, a result.
static FilePair *lone_result(const FilePairs *pairs, Side side) {
    FilePair *lone = NULL;
    for (size_t i = 0; i < pairs->count; i++) {
        if (!may_be_result(&pairs->items[i].sides[side]))
            continue;
        if (lone || !file_pair_result(&pairs->items[i], side))
            return NULL;
        lone = &pairs->items[i];
    }
    return lone;
}

bool file_pairs_join_lone_results(FilePairs *pairs) {
    FilePair *ref = lone_result(pairs, REF), *cmp = lone_result(pairs, CMP);
    if (!ref || !cmp || ref == cmp)
        return false;
    FileSide displaced = cmp->sides[REF];
    cmp->sides[REF] = ref->sides[REF];
    ref->sides[REF] = displaced;
    sheet_free(ref->sheet);
    sheet_free(cmp->sheet);
    ref->sheet = cmp->sheet = NULL;
    return true;
}
