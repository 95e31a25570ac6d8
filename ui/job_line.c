#include "ui/job_line.h"

#include "core/base/text.h"
#include "ui/job_link.h"
#include "ui/screens/screen.h"

#define NO_JOB_MESSAGE "Nothing is being measured; this key is for nvtui against --rounds auto."

static const char *state_word(const JobProgress *progress) {
    if (progress->state == JOB_FAILED)
        return "Failed";
    if (progress->is_paused)
        return progress->state == JOB_WAITING ? "Paused" : "Pausing";
    return progress->state == JOB_WAITING ? "Done" : "Measuring";
}

void job_line_draw(const Explorer *explorer, Area line) {
    JobProgress progress = job_link_progress(explorer->preferences.job);
    bool has_failed = progress.state == JOB_FAILED, is_running = progress.state == JOB_RUNNING;
    area_cut_right(&line, 1);
    if (!has_failed)
        put_right(&line, INK_DIM,
                  progress.is_paused ? "  P resume  M again"
                  : is_running       ? "  P pause  M again"
                                     : "  M measure again");
    put_format(&line, (has_failed ? INK_SLOW : INK_ACCENT) | BOLD, " %s  ", state_word(&progress));
    put_text(&line, INK_PLAIN, progress.status.text);
    if (is_running && *progress.activity.text)
        put_format(&line, INK_DIM, " · %s", progress.activity.text);
}

void follow_job(Explorer *explorer) {
    job_link_drain(explorer->preferences.job);
    size_t revision = job_link_progress(explorer->preferences.job).revision;
    if (revision == explorer->reload.job_revision || explorer->child || explorer_is_busy(explorer))
        return;
    explorer->reload.job_revision = revision;
    explorer_reload(explorer);
}

// Says why not, if the explorer has no job that can still measure.
static bool has_job(Explorer *explorer) {
    JobLink *job = explorer->preferences.job;
    JobProgress progress = job ? job_link_progress(job) : (JobProgress){.status = {NO_JOB_MESSAGE}};
    if (job && progress.state != JOB_FAILED)
        return true;
    explorer_error(explorer, progress.status.text);
    return false;
}

void toggle_job_pause(Explorer *explorer) {
    if (has_job(explorer))
        job_link_toggle_pause(explorer->preferences.job);
}

void measure_again(Explorer *explorer) {
    if (!has_job(explorer))
        return;
    const RowsRef *rows = explorer->comparison->rows;
    const Row *current = explorer_highlighted_row(explorer);
    VEC(const Row *) chosen = {0};
    for (size_t i = 0; i < rows->groups.count; i++) {
        const Group *group = rows->groups.items[i];
        for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
            bool is_chosen =
                explorer->marks.count ? marks_include(&explorer->marks, row) : row == current;
            if (is_chosen && row->states[REF] && row->states[CMP])
                vec_push(&chosen, row);
        }
    }
    job_link_request(explorer->preferences.job, chosen.items, chosen.count);
    if (chosen.count)
        explorer_message(explorer, "%zu row%s will be measured again.", chosen.count,
                         plural(chosen.count));
    else
        explorer_error(explorer, "Choose or mark a row that both sides have.");
    vec_release(&chosen);
}
