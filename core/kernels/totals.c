#include "core/kernels/totals.h"

#include "core/base/text.h"
#include "core/kernels/name.h"

void kernel_set_bare_name(Builder *builder, Benchmark *kernel) {
    Buf bare = {0};
    kernel_name_bare(kernel->name, &bare);
    kernel->bare_name = builder_text(builder, buf_text(&bare));
    buf_release(&bare);
}

bool metric_is_kernel_total(const char *name) {
    return text_equal(name, TOTAL_METRIC) || text_equal(name, LAUNCHES_METRIC);
}

double kernel_total_time(const State *state) {
    return metric_stat(state_metric(state, TOTAL_METRIC), STAT_VALUE);
}

double kernel_launch_count(const State *state) {
    return metric_stat(state_metric(state, LAUNCHES_METRIC), STAT_VALUE);
}
