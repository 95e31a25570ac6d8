#include "core/run/suspects.h"

#include "core/base/text.h"

#include <math.h>
#include <string.h>

#define GOLDEN_RATIO 1.618033988749895

static bool is_among(const ObjectIds *list, const ObjectId *commit) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].text, commit->text))
            return true;
    return false;
}

bool suspects_update(Suspects *suspects, Error *error) {
    VEC(const char *) words = {0};
    const char *const start[] = {"rev-list", "--bisect-all", suspects->bad.text, "--not"};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vec_push(&words, start[i]);
    for (size_t i = 0; i < suspects->good.count; i++)
        vec_push(&words, suspects->good.items[i].text);
    vec_push(&words, "--");
    vec_push(&words, NULL);
    char *list = git_text(&suspects->repository->git, words.items, error);
    suspects->remaining.count = 0;
    ObjectId commit;
    for (const char *line = list; line && object_id_parse(line, &commit);) {
        vec_push(&suspects->remaining, commit);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    bool listed = list;
    vec_release(&words);
    free(list);
    return listed;
}

// Commits that do not build tend to be adjacent, so after a skip a distant commit is tried. The
// choice is deterministic, so that a resumed search picks the same commits and reuses their rounds.
bool suspects_pick(const Suspects *suspects, ObjectId *next) {
    ObjectIds untried = {0};
    size_t skips = 0;
    for (size_t i = 0; i < suspects->remaining.count; i++) {
        const ObjectId *commit = &suspects->remaining.items[i];
        if (is_among(&suspects->skipped, commit))
            skips++;
        else if (!text_equal(commit->text, suspects->bad.text))
            vec_push(&untried, *commit);
    }
    bool found = untried.count;
    double jump = fmod((double)skips * GOLDEN_RATIO, 1);
    if (found)
        *next = untried.items[(size_t)(jump * jump * (double)untried.count)];
    vec_release(&untried);
    return found;
}

ObjectId suspects_last_good(const Suspects *suspects) {
    ObjectId commit = suspects->bad;
    Error ignored;
    do {
        char *parent = string_printf("%s^", commit.text);
        if (!repository_resolve(suspects->repository, parent, &commit, &ignored))
            commit = (ObjectId){""};
        free(parent);
    } while (is_among(&suspects->remaining, &commit));
    return commit;
}

void suspects_release(Suspects *suspects) {
    vec_release(&suspects->good);
    vec_release(&suspects->skipped);
    vec_release(&suspects->remaining);
}
