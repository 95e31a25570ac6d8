// Runs a program to its end, in a session of its own, and leaves nothing of its process group
// behind: not after a timeout, a cancellation, or the death of this process. Any thread may call.
#pragma once

#include "core/base/buf.h"
#include "core/base/vec.h"
#include "core/base/wake_pipe.h"

#include <stdint.h>

// A list of strings that ends with NULL.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Appends copies of the words, up to `count` of them or up to a NULL. `more` may be NULL.
void words_add_array(Strings *words, const char *const *more, size_t count);
#define words_add(words, ...) words_add_array(words, WORDS(__VA_ARGS__), SIZE_MAX)
#define words_add_vec(words, vec) \
    words_add_array(words, (const char *const *)(vec)->items, (vec)->count)
// Ends the list with NULL, as a Process needs it. The result lives until the list is released.
const char *const *words_end(Strings *words);

// The limit in seconds follows these words. They are part of the stored format of `nvtui against`.
#define TIMED_OUT_WORDS "timed out after "

// Borrows everything. Every member but `argv` may be zero. Standard input is /dev/null.
typedef struct {
    const char *const *argv;     // ends with NULL; the program is looked for on PATH
    const char *const *settings; // "NAME=value" to set, "NAME" to unset; ends with NULL
    const char *folder;          // to run in
    Buf *output;                 // if set, standard output goes here and not to `listen`
    // Called with standard error and standard output, as they arrive.
    void (*listen)(void *listener, const char *bytes, size_t length);
    void *listener;
    double timeout; // in seconds
    bool without_aslr;
    const Cancellation *cancellation; // ends the program
    void (*tick)(void *listener);     // called about once a second
    const char *temporary_file;       // removed if this process is killed while the program runs
} Process;

typedef enum {
    PROCESS_SUCCEEDED,
    PROCESS_FAILED, // by its exit status or a signal
    PROCESS_NOT_STARTED,
    PROCESS_TIMED_OUT,
    PROCESS_CANCELLED,
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    bool kept_aslr; // the system would not turn it off
    double seconds;
} ProcessOutcome;

// Unless it succeeded, `why` finishes a sentence about the program: "exited with status 3".
ProcessOutcome process_run(const Process *process, Error *why);

// A `listen` whose listener is a Buf.
void process_collect(void *buf, const char *bytes, size_t length);

// Runs a short-lived program with this text as its standard input, and discards its output. Unlike
// process_run, it lets the program's children live on, as xclip's server must. `argv` is as in a
// Process. True if it exited with 0 in time; one that takes longer is killed, with its children.
bool run_with_input(const char *const *argv, const Buf *input, double seconds);
