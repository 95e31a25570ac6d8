// Shows the explorer while `--rounds auto` goes on measuring on a thread of its own.
#pragma once

#include "src/against/auto_rounds.h"
#include "ui/loop.h"

// The rounds must have begun, and the options must have the paths to compare. Quitting ends the run
// in progress, and is no failure. If the terminal cannot show the explorer, all the rounds are run.
bool measure_under_explorer(AutoRounds *rounds, Options *options, Ending *ending, Error *error);
