#include "ui/loop.h"

#include "core/base/clock.h"
#include "core/session/input_check.h"
#include "ui/frame.h"
#include "ui/job_link.h"
#include "ui/keys.h"
#include "ui/screens/screen.h"
#include "ui/terminal.h"

#include <poll.h>

// Each batch of finished files costs a sort of all the rows, so they are taken in at this pace.
static const double COLLECT_INTERVAL = 0.03;
static const double WATCH_INTERVAL = 0.4;

enum { FD_INPUT, FD_SIGNALS, FD_INSPECTOR, FD_JOB, FD_INTERRUPT, FD_WORKERS, FD_RELOAD, FD_COUNT };

typedef struct {
    Explorer explorer;
    Grid grid;
    double next_collect;
    double next_watch; // when to check the files for changes; infinite without --watch
    bool is_checked;   // the first load has finished, and has rows
} Loop;

static void draw(Loop *loop) {
    frame_draw(explorer_active(&loop->explorer), terminal_frame(&loop->grid));
}

static void handle_input(Loop *loop) {
    Event event;
    for (bool first = true; !loop->explorer.wants_quit && terminal_read(&event); first = false) {
        // Some keys depend on what was last drawn: a page's height, or the item under the mouse.
        if (!first && !event.is_pasted)
            draw(loop);
        if (event.key == CONTROL('c'))
            loop->explorer.wants_quit = true;
        else if (event.key == CONTROL('z') && !event.is_pasted)
            terminal_suspend(true);
        else if (event.key == CONTROL('l'))
            terminal_invalidate();
        else
            explorer_handle(explorer_active(&loop->explorer), event);
    }
}

// Polls, and uses the idle time to search for findings. It also returns when that search finishes.
static void poll_while_searching(Explorer *explorer, struct pollfd *fds, nfds_t count,
                                 double deadline) {
    if (!findings_are_searching(explorer))
        poll(fds, count, clock_timeout(deadline));
    while (findings_are_searching(explorer) && poll(fds, count, 0) == 0)
        findings_search_briefly(explorer);
}

// Starts a reload if the job has stored a round since the last one.
static void follow_job(Explorer *explorer) {
    job_link_drain(explorer->preferences.job);
    size_t revision = job_link_progress(explorer->preferences.job).revision;
    if (revision == explorer->reload.job_revision || explorer->child || explorer_is_busy(explorer))
        return;
    explorer->reload.job_revision = revision;
    explorer_reload(explorer);
}

// False once the terminal has gone: curses would then spin on it for ever. A job holds back a fatal
// signal while it cleans up, but by then the handler has given up the terminal too.
static bool wait_and_handle(Loop *loop) {
    Explorer *explorer = explorer_active(&loop->explorer);
    const JobLink *job = loop->explorer.preferences.job;
    bool is_paused = clock_now() < loop->next_collect;
    struct pollfd fds[FD_COUNT] = {
        [FD_INPUT] = {terminal_input_fd(), POLLIN, 0},
        [FD_SIGNALS] = {terminal_signal_fd(), POLLIN, 0},
        [FD_INSPECTOR] = {inspector_fd(&explorer->inspector), POLLIN, 0},
        [FD_JOB] = {job ? job_link_fd(job) : -1, POLLIN, 0},
        [FD_INTERRUPT] = {cancellation_fd(job ? job_link_cancellation(job) : NULL), POLLIN, 0},
        [FD_WORKERS] = {pool_fd(explorer->comparison->pool), POLLIN, 0},
        [FD_RELOAD] = {explorer->reload.pending ? pool_fd(explorer->reload.pending->pool) : -1,
                       POLLIN, 0},
    };
    poll_while_searching(explorer, fds, is_paused ? FD_WORKERS : FD_COUNT,
                         fmin(loop->next_watch, is_paused ? loop->next_collect : INFINITY));
    if (fds[FD_INPUT].revents & (POLLHUP | POLLERR | POLLNVAL) ||
        (job && is_cancelled(job_link_cancellation(job))))
        return false;
    if (fds[FD_SIGNALS].revents)
        terminal_handle_signals();
    handle_input(loop);
    explorer = explorer_active(&loop->explorer);
    if (clock_now() >= loop->next_watch) {
        explorer_watch(explorer);
        loop->next_watch = clock_now() + WATCH_INTERVAL;
    }
    if ((clock_now() >= loop->next_collect || fds[FD_INSPECTOR].revents) &&
        explorer_collect(explorer))
        loop->next_collect = clock_now() + COLLECT_INTERVAL;
    if (job)
        follow_job(&loop->explorer);
    return true;
}

static Ending run(Loop *loop) {
    Explorer *explorer = &loop->explorer;
    while (!explorer->wants_quit) {
        Error error;
        if (!loop->is_checked && !comparison_is_busy(explorer->comparison)) {
            if (!inputs_check(explorer->comparison, &error))
                return ENDED_EMPTY;
            loop->is_checked = true;
        }
        draw(loop);
        terminal_show(&loop->grid);
        if (!wait_and_handle(loop))
            return ENDED_BY_HANGUP;
    }
    return ENDED_BY_USER;
}

Ending explorer_run(Comparison **comparison, View *view, Preferences preferences) {
    if (!terminal_open(preferences.color, preferences.mouse))
        return ENDED_UNOPENED;
    // With --watch, empty inputs are no error: the results may not have been written yet.
    Loop loop = {.next_watch = preferences.watch ? 0 : INFINITY, .is_checked = preferences.watch};
    explorer_init(&loop.explorer, *comparison, view, preferences);
    Ending ending = run(&loop);
    terminal_close();
    *comparison = loop.explorer.comparison;
    explorer_release(&loop.explorer);
    grid_release(&loop.grid);
    return ending;
}
