// Holds back Ctrl-C, SIGTERM and a hang-up while a job has children or files to clean up.
#pragma once

#include "core/base/wake_pipe.h"

bool interrupt_defer(Error *error);
// Requested once such a signal has come.
const Cancellation *interrupt_cancellation(void);
// Requests it without a signal.
void interrupt_cancel_children(void);
bool interrupt_is_pending(void);
// Gives the signals their usual effect again. If one has come, the process ends by it here.
void interrupt_resume(void);
