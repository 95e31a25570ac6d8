#include "src/profile.h"

#include "src/status.h"

int profile_main(Options *options) {
    say("this command is not built yet");
    return trouble_status(options);
}
