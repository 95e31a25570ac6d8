// The explorer's part in a job that goes on measuring: the line of progress, the two keys, and the
// reloading of new rounds.
#pragma once

#include "ui/explorer.h"
#include "ui/grid.h"

// These two need the explorer to have a job.
void job_line_draw(const Explorer *explorer, Area line);
// Starts a reload if the job has stored a round since the last one.
void follow_job(Explorer *explorer);

void toggle_job_pause(Explorer *explorer);
// Asks for one more round of the marked rows, or else of the current one.
void measure_again(Explorer *explorer);
