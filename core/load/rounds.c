#include "core/load/rounds.h"

#include "core/base/map.h"
#include "core/base/text.h"

#include <string.h>

#define ROUND "round-"

// The length of "round-N/" at the start of the name; 0 if it does not start so.
static size_t round_length(const char *name) {
    size_t digits = text_starts_with(name, ROUND) ? strspn(name + strlen(ROUND), "0123456789") : 0;
    return digits && name[strlen(ROUND) + digits] == '/' ? strlen(ROUND) + digits + 1 : 0;
}

// Some tools put the date or a counter in a file's name.
static bool has_one_file_a_round(const Tree *tree) {
    for (size_t i = 0; i < tree->files.count; i++) {
        const char *name = tree->files.items[i].name;
        size_t length = round_length(name);
        if (!length || (i && strncmp(tree->files.items[i - 1].name, name, length) == 0))
            return false;
    }
    return true;
}

static int by_round(const void *a, const void *b) {
    const char *left = (*(const TreeFile *const *)a)->name,
               *right = (*(const TreeFile *const *)b)->name;
    size_t left_length = round_length(left), right_length = round_length(right);
    return left_length == right_length ? strcmp(left, right) : left_length < right_length ? -1 : 1;
}

// A round that holds a file twice, packed and not, has not run it twice.
static bool has_round(const TreeResult *result, const TreeFile *file) {
    return strncmp((*vec_last(&result->runs))->name, file->name, round_length(file->name)) == 0;
}

TreeResults tree_results(const Tree *tree) {
    TreeResults results = {0};
    Map repeated = {0};
    bool ignores_names = has_one_file_a_round(tree);
    for (size_t i = 0; i < tree->files.count; i++) {
        const TreeFile *file = &tree->files.items[i];
        size_t skipped = round_length(file->name);
        TreeResult first = {file->name + skipped, .key = mem_string(file->key + skipped)};
        void **slot = skipped ? map_slot(&repeated, ignores_names ? "" : first.key) : NULL;
        size_t index = slot && *slot ? *(size_t *)*slot : results.count;
        if (index < results.count && !has_round(&results.items[index], file)) {
            free(first.key);
        } else {
            index = results.count;
            vec_push(&results, first);
        }
        if (slot && !*slot)
            *slot = arena_copy(&repeated.keys, &index, 1, sizeof index);
        vec_push(&results.items[index].runs, file);
    }
    for (size_t i = 0; i < results.count; i++)
        vec_sort(&results.items[i].runs, by_round);
    map_release(&repeated);
    return results;
}

void tree_results_release(TreeResults *results) {
    for (size_t i = 0; i < results->count; i++) {
        free(results->items[i].key);
        vec_release(&results->items[i].runs);
    }
    vec_release(results);
}
