#include "core/compare/file_pair.h"

#include "core/base/text.h"
#include "core/compare/pairing.h"

#include <string.h>

static void add_tree(Pairing *pairing, Side side, const Tree *tree, bool ignore_names) {
    for (size_t i = 0; i < tree->files.count; i++) {
        const TreeFile *file = &tree->files.items[i];
        size_t length = strlen(file->name) - (text_ends_with(file->name, ".gz") ? 3 : 0);
        char *key = string_printf("%.*s", ignore_names ? 0 : (int)length, file->name);
        pairing_add(pairing, side, key, file);
        free(key);
    }
}

static FilePair file_pair_from(const Pair *pair) {
    FilePair files = {0};
    Buf name = {0};
    text_sanitize(&name, ((const TreeFile *)pair->items[pair->items[CMP] ? CMP : REF])->name);
    files.name = buf_take(&name);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const TreeFile *file = pair->items[side];
        if (file)
            files.sides[side] = (FileSide){.path = mem_string(file->path), .is_pending = true};
    }
    return files;
}

FilePairs file_pairs_from_trees(const Tree trees[SIDE_COUNT], bool only_paired) {
    Pairing pairing = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        add_tree(&pairing, side, &trees[side], !trees[REF].is_folder && !trees[CMP].is_folder);
    pairing_finish(&pairing);
    FilePairs pairs = {0};
    for (size_t i = 0; i < pairing.pairs.count; i++)
        if (!only_paired ||
            (pairing.pairs.items[i].items[REF] && pairing.pairs.items[i].items[CMP]))
            vec_push(&pairs, file_pair_from(&pairing.pairs.items[i]));
    pairing_release(&pairing);
    return pairs;
}

void file_pairs_release(FilePairs *pairs) {
    for (size_t i = 0; i < pairs->count; i++) {
        FilePair *pair = &pairs->items[i];
        sheet_free(pair->sheet);
        free(pair->name);
        for (Side side = 0; side < SIDE_COUNT; side++) {
            free(pair->sides[side].path);
            free(pair->sides[side].message);
            runs_release(&pair->sides[side].runs);
        }
    }
    vec_release(pairs);
}

const Result *file_pair_result(const FilePair *pair, Side side) {
    return pair->sides[side].runs.count ? pair->sides[side].runs.items[0] : NULL;
}

bool file_pair_has_failed(const FilePair *pair, Side side) {
    ReadOutcome outcome = pair->sides[side].outcome;
    return outcome == READ_FAILED ||
           (outcome == READ_NOT_A_RESULT && file_pair_result(pair, other_side(side)));
}

// Opposite a file that could not be read, ADDED or REMOVED would be a guess.
bool file_pair_is_comparable(const FilePair *pair) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (pair->sides[side].is_pending || file_pair_has_failed(pair, side))
            return false;
    return file_pair_result(pair, REF) || file_pair_result(pair, CMP);
}

// NULL unless exactly one file of the side is, or may be, a result.
static FilePair *lone_result(const FilePairs *pairs, Side side) {
    FilePair *lone = NULL;
    for (size_t i = 0; i < pairs->count; i++) {
        const FileSide *file = &pairs->items[i].sides[side];
        if (!file->path || file->outcome == READ_NOT_A_RESULT)
            continue;
        if (lone || !file->runs.count)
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
