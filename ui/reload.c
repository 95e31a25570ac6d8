// Reading the files again, when asked to or when they change. The old rows stay until the new ones
// are whole, and for good if there are no new ones.
#include "core/judge/inputs.h"
#include "ui/explorer.h"

#include <time.h>

static void start(Explorer *explorer, const Comparison *earlier) {
    Error error;
    explorer->reloading = comparison_reopen(explorer->comparison->roots, &explorer->view->criteria,
                                            explorer->comparison->jobs, earlier, &error);
    explorer->is_outdated |= !explorer->reloading;
    if (!explorer->reloading)
        explorer_complain(explorer, error.text);
}

static bool is_loading(const Explorer *explorer) {
    return explorer->reloading || explorer->comparison->unread_count;
}

void explorer_reload(Explorer *explorer) {
    const char *const *roots = explorer->comparison->roots;
    if (!file_is_rereadable(roots[REF]) || !file_is_rereadable(roots[CMP]))
        explorer_complain(explorer, "A pipe cannot be read again.");
    else if (is_loading(explorer))
        explorer_say(explorer, "Still loading.");
    else
        start(explorer, explorer->is_watching ? explorer->comparison : NULL);
}

void explorer_watch(Explorer *explorer) {
    if (!is_loading(explorer) && watch_look(&explorer->watch, explorer->comparison))
        start(explorer, explorer->comparison);
}

static void announce(Explorer *explorer) {
    char at[sizeof " at 00:00:00"] = "";
    struct tm local;
    if (explorer->is_watching && localtime_r(&(time_t){time(NULL)}, &local))
        strftime(at, sizeof at, " at %H:%M:%S", &local);
    explorer_say(explorer, "Reloaded%s.", at);
}

void explorer_finish_reload(Explorer *explorer) {
    Comparison *spent = explorer->reloading;
    explorer->reloading = NULL;
    Error error;
    explorer->is_outdated = !inputs_check(spent, &error);
    if (!explorer->is_outdated) {
        Comparison *fresh = spent;
        spent = explorer->comparison;
        explorer->comparison = fresh;
        announce(explorer);
    } else {
        Strings problems = {0};
        inputs_unreadable(spent, &problems);
        error_set(&error, "Not reloaded: %s", problems.count ? problems.items[0] : error.text);
        explorer_complain(explorer, error.text);
        strings_release(&problems);
    }
    comparison_free(spent);
}
