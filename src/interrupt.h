// Holds back Ctrl-C, SIGTERM and a hang-up while a job has children or files to clean up.
#pragma once

#include "core/base/error.h"

bool interrupt_defer(Error *error);
// For an Overseer: readable once such a signal has come.
const int *interrupt_fd(void);
bool interrupt_has_come(void);
// Gives the signals their usual effect again. If one has come, the process ends by it here.
void interrupt_resume(void);
