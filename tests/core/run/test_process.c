#include "core/base/number.h"
#include "core/base/wake_pipe.h"
#include "core/run/process.h"
#include "tests/support/support.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static ProcessOutcome run_script(const char *script, Process process, Error *why) {
    process.argv = (const char *[]){"sh", "-c", script, NULL};
    return process_run(&process, why);
}

// Children inherit the write end, so the read end closes only when the last of them is gone.
static bool all_are_gone(int ends[2]) {
    char byte;
    close(ends[1]);
    bool gone =
        poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 60000) == 1 && read(ends[0], &byte, 1) == 0;
    close(ends[0]);
    return gone;
}

Test(process, keeps_the_streams_apart_and_gives_the_status) {
    Buf output = {0}, heard = {0};
    Error why;
    setenv("GONE", "x", 1);
    Process process = {.settings = (const char *[]){"WORD=set", "GONE", NULL},
                       .folder = "/",
                       .output = &output,
                       .listen = process_collect,
                       .listener = &heard};
    ProcessOutcome outcome =
        run_script("echo $WORD$GONE $PWD; echo oops >&2; exit 3", process, &why);
    cr_expect_eq(outcome.end, PROCESS_FAILED);
    cr_expect_str_eq(why.text, "exited with status 3");
    cr_expect_str_eq(buf_text(&output), "set /\n");
    cr_expect_str_eq(buf_text(&heard), "oops\n");
    buf_release(&output);
    buf_release(&heard);
}

Test(process, names_a_program_that_cannot_start) {
    Error why;
    Process process = {.argv = (const char *[]){"/no/such", NULL}};
    cr_expect_eq(process_run(&process, &why).end, PROCESS_NOT_STARTED);
    cr_expect_str_eq(why.text, "could not be started: /no/such: No such file or directory");
}

Test(process, a_timeout_ends_a_silent_group_that_ignores_sigterm) {
    int ends[2];
    Error why;
    cr_assert_eq(pipe(ends), 0);
    ProcessOutcome outcome =
        run_script("trap '' TERM; sleep 999 & sleep 999", (Process){.timeout = 0.2}, &why);
    cr_expect_eq(outcome.end, PROCESS_TIMED_OUT);
    cr_expect(all_are_gone(ends));
}

Test(process, success_leaves_no_child_either) {
    int ends[2];
    Error why;
    cr_assert_eq(pipe(ends), 0);
    cr_expect_eq(run_script("sleep 999 &", (Process){0}, &why).end, PROCESS_SUCCEEDED);
    cr_expect(all_are_gone(ends));
}

Test(process, a_child_with_a_group_of_its_own_is_ended_too) {
    int ends[2];
    Error why;
    cr_assert_eq(pipe(ends), 0);
    cr_expect_eq(run_script("bash -c 'set -m; sleep 999 &'", (Process){0}, &why).end,
                 PROCESS_SUCCEEDED);
    cr_expect(all_are_gone(ends));
}

Test(process, can_be_cancelled) {
    Cancellation cancellation;
    Error why;
    cr_assert(cancellation_init(&cancellation, &why));
    cancellation_request(&cancellation);
    Process process = {.cancellation = &cancellation};
    cr_expect_eq(run_script("sleep 999", process, &why).end, PROCESS_CANCELLED);
    cancellation_release(&cancellation);
}

static void die(void *context) {
    (void)context;
    raise(SIGKILL);
}

Test(process, the_group_does_not_outlive_a_killed_caller) {
    int ends[2], status;
    Error why;
    cr_assert_eq(pipe(ends), 0);
    pid_t caller = fork();
    if (caller == 0)
        _exit(run_script("sleep 999 & sleep 999", (Process){.tick = die}, &why).end ==
              PROCESS_SUCCEEDED);
    cr_expect(waitpid(caller, &status, 0) == caller && WIFSIGNALED(status));
    cr_expect(all_are_gone(ends));
}

Test(feed, gives_the_text_and_tells_success) {
    Buf text = {0};
    buf_add(&text, "one two\n");
    cr_expect(run_with_input(WORDS("grep", "-qx", "one two"), &text, 60));
    cr_expect_not(run_with_input(WORDS("grep", "-qx", "one"), &text, 60));
    cr_expect_not(run_with_input(WORDS("/no/such"), &text, 60));
    buf_release(&text);
}

Test(feed, a_timeout_ends_the_children_too) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    cr_expect_not(run_with_input(WORDS("sh", "-c", "sleep 99 & wait"), &(Buf){0}, 0.2));
    cr_expect(all_are_gone(ends));
}

// The child answers only once it is asked, which is after its parent has gone.
Test(feed, what_a_program_leaves_behind_lives_on) {
    int question[2], answer[2];
    char byte = 0;
    cr_assert(pipe(question) == 0 && pipe(answer) == 0);
    Label script = label_printf("head -c 1 <&%d >&%d &", question[0], answer[1]);
    cr_expect(run_with_input(WORDS("bash", "-c", script.text), &(Buf){0}, 60));
    close(answer[1]);
    cr_expect(write(question[1], "x", 1) == 1 && read(answer[0], &byte, 1) == 1);
    cr_expect_eq(byte, 'x');
}
