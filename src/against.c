#include "src/against.h"

#include "src/status.h"

int against_main(Options *options) {
    say("this command is not built yet");
    return trouble_status(options);
}
