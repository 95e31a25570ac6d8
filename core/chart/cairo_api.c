#include "core/chart/cairo_api.h"

#include <dlfcn.h>
#include <string.h>

// ISO C has no cast from dlsym's void * to a function pointer, so the bytes are copied.
static bool bind(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

bool cairo_api_load(CairoApi *api, Error *error) {
    void *library = dlopen(NVTUI_CAIRO_NAME, RTLD_NOW);
    if (!library)
        library = dlopen(NVTUI_CAIRO_FOLDER "/" NVTUI_CAIRO_NAME, RTLD_NOW);
    bool complete = library != NULL;
#define X(name) complete = complete && bind(library, "cairo_" #name, &api->name);
    CAIRO_FUNCTIONS(X)
#undef X
    return complete || fail(error, "pictures need the cairo library: %s", dlerror());
}
