#include "core/kernels/nsys.h"

#include "core/base/text.h"
#include "core/kernels/counter.h"
#include "core/kernels/name.h"
#include "core/kernels/nsys_table.h"
#include "core/kernels/reader.h"
#include "core/kernels/roofline.h"
#include "core/kernels/totals.h"
#include "core/read/catalog.h"

bool nsys_table_is_in(const char *text) {
    return nsys_report_in(text) != NSYS_NO_REPORT;
}

const char *nsys_table_why_absent(const char *text) {
    if (strstr(text, " does not contain CUDA kernel data") ||
        strstr(text, " does not contain GPU trace data"))
        return "output of nsys, which recorded no kernels";
    if (strstr(text, "** CUDA GPU Kernel Summary") || strstr(text, "** CUDA GPU Trace"))
        return "output of nsys that is not CSV; export it with " NSYS_EXPORT_COMMAND;
    return NULL;
}

bool nsys_names_kernel_report(const char *name) {
    return strstr(name, "cuda_gpu_kern_") || strstr(name, "cuda_gpu_trace");
}

bool nsys_names_other_report(const char *name) {
    static const char *const families[] = {
        "_cuda_api_", "_cuda_gpu_mem_", "_cuda_kern_exec_", "_dx11_",   "_dx12_",   "_mpi_",
        "_nvtx_",     "_nvvideo_",      "_openacc_",        "_opengl_", "_openmp_", "_osrt_",
        "_syscall_",  "_um_",           "_vulkan_",         "_wddm_",
    };
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *family = strstr(name, families[i]);
        if (family && (strstr(family, "_sum") || strstr(family, "_trace")))
            return !nsys_names_kernel_report(name);
    }
    return false;
}

NsysOutline nsys_outline(const Result *result) {
    NsysOutline outline = {result->profile ? NSYS_BY_LAUNCH : NSYS_BY_KERNEL, 0, 0};
    for (size_t b = 0; b < result->benchmarks.count; b++) {
        const Benchmark *kernel = &result->benchmarks.items[b];
        if (kernel->axis_count && !result->profile)
            outline.detail = NSYS_BY_SHAPE;
        for (size_t s = 0; s < kernel->state_count && !text_starts_with(kernel->name, "[CUDA ");
             s++) {
            outline.launches += kernel_launch_count(&kernel->states[s]);
            outline.seconds += kernel_total_time(&kernel->states[s]);
        }
    }
    return outline;
}

// In a unit coarser than nanoseconds, the reports are rounded differently.
bool nsys_is_same_run(NsysOutline a, NsysOutline b) {
    static const double ROUNDING = 1e-4;
    return a.launches == b.launches && fabs(a.seconds - b.seconds) <= ROUNDING * a.seconds;
}

// A trace becomes a list of launches like ncu's, with its columns under the names of ncu's
// counters.

static const struct {
    NsysColumn column;
    const char *counter, *unit;
} counters[] = {
    {NSYS_DURATION, DURATION_COUNTER, "s"},
    {NSYS_REGISTERS, "launch__registers_per_thread", "register/thread"},
    {NSYS_STATIC_SHARED, "launch__shared_mem_per_block_static", "byte/block"},
    {NSYS_DYNAMIC_SHARED, "launch__shared_mem_per_block_dynamic", "byte/block"},
};

typedef struct {
    NsysTable *table;
    NcuLaunches launches;
    Map texts;
} TraceReader;

static const char *intern(TraceReader *reader, const char *text) {
    void **slot = map_slot(&reader->texts, text);
    if (!*slot)
        *slot = arena_string(&reader->launches.arena, text);
    return *slot;
}

static void declare_counters(NcuLaunches *launches) {
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        NcuCounter counter = {ncu_counter_info(counters[i].counter, ncu_unit(counters[i].unit)), i};
        NcuCounter *kept = arena_copy(&launches->arena, &counter, 1, sizeof counter);
        *map_slot(&launches->counters_by_name, counters[i].counter) = kept;
        vec_push(&launches->counters, kept);
    }
}

// Versions of nsys name the directions of a copy differently.
static const char *operation_name(const char *name) {
    static const char *const renamed[][2] = {
        {"[CUDA memcpy HtoD]", "[CUDA memcpy Host-to-Device]"},
        {"[CUDA memcpy DtoH]", "[CUDA memcpy Device-to-Host]"},
        {"[CUDA memcpy DtoD]", "[CUDA memcpy Device-to-Device]"},
        {"[CUDA memcpy HtoH]", "[CUDA memcpy Host-to-Host]"},
        {"[CUDA memcpy PtoP]", "[CUDA memcpy Peer-to-Peer]"},
    };
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (text_equal(name, renamed[i][0]))
            return renamed[i][1];
    return name;
}

// As ncu writes a shape; "" for a copy, which has none.
static const char *read_shape(TraceReader *reader, NsysColumn first) {
    double x = nsys_table_number(reader->table, first),
           y = nsys_table_number(reader->table, first + 1),
           z = nsys_table_number(reader->table, first + 2);
    return isnan(x + y + z) ? "" : intern(reader, label_printf("(%.0f, %.0f, %.0f)", x, y, z).text);
}

// The cell is "NVIDIA H200 (0)", or just one of the name and the id.
static void read_device(TraceReader *reader, NcuLaunch *launch) {
    char *name = mem_string(nsys_table_cell(reader->table, NSYS_DEVICE));
    char *open = text_ends_with(name, ")") ? strrchr(name, '(') : NULL;
    int64_t id = 0;
    if (parse_integer(open ? label_printf("%.*s", (int)strlen(open) - 2, open + 1).text : name,
                      &id))
        *(open ? open : name) = '\0';
    else
        id = 0;
    if ((id < 0 || id > DEVICE_ID_LIMIT) && !reader->table->failed)
        reader->table->failed =
            !fail(reader->table->error, "line %zu: the device's id is not from 0 to %d",
                  reader->table->csv.line, DEVICE_ID_LIMIT);
    launch->device = (double)id;
    launch->device_name = intern(reader, text_trim(name));
    free(name);
}

static void read_launch(TraceReader *reader) {
    NcuLaunch launch = {
        .kernel = intern(reader, operation_name(nsys_table_cell(reader->table, NSYS_NAME))),
        .pushed_ranges = "",
        .started_ranges = "",
        .capability = "",
    };
    launch.grid = read_shape(reader, NSYS_GRID_X);
    launch.block = read_shape(reader, NSYS_BLOCK_X);
    double bytes = nsys_table_number(reader->table, NSYS_BYTES);
    launch.bytes = isnan(bytes) ? NULL : intern(reader, label_printf("%.0f", bytes).text);
    read_device(reader, &launch);
    vec_reserve(&launch.values, COUNT_OF(counters));
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        vec_push(&launch.values, nsys_table_number(reader->table, counters[i].column));
    vec_push(&reader->launches.launches,
             arena_copy(&reader->launches.arena, &launch, 1, sizeof launch));
}

static void read_trace(NsysTable *table, const Cancellation *cancellation, Builder *builder) {
    TraceReader reader = {table, .launches.is_trace = true};
    declare_counters(&reader.launches);
    while (!is_cancelled(cancellation) && nsys_table_next(table))
        read_launch(&reader);
    if (!table->failed)
        ncu_emit(&reader.launches, cancellation, builder);
    ncu_launches_release(&reader.launches);
    map_release(&reader.texts);
}

// A summary has a row for each kernel, or for each kernel and shape.

typedef struct {
    const char *grid, *block;
    double launches, total;
    Measure time;
} SummaryRow;

typedef struct {
    const char *name;
    VEC(SummaryRow) rows;
} SummaryKernel;

typedef struct {
    Arena arena;
    Map by_name;
    VEC(SummaryKernel *) kernels;
} Summary;

// "  64   32    1" is "64x32".
static const char *summary_shape(Summary *summary, const char *cell) {
    Buf listed = {0}, shape = {0};
    for (size_t length; *cell; cell += length + strspn(cell + length, " ")) {
        length = strcspn(cell, " ");
        buf_printf(&listed, "%s%.*s", listed.length ? ", " : "", (int)length, cell);
    }
    kernel_shape(buf_text(&listed), &shape);
    const char *kept = arena_string(&summary->arena, buf_text(&shape));
    buf_release(&listed);
    buf_release(&shape);
    return kept;
}

// The mean is worked out from the total, which is rounded less. One launch has no spread, although
// nsys gives it a standard deviation of zero.
static Measure summary_time(NsysTable *table, double launches, double total) {
    static const struct {
        NsysColumn column;
        Stat stat;
    } stats[] = {{NSYS_MEDIAN, STAT_MEDIAN},
                 {NSYS_MIN, STAT_MIN},
                 {NSYS_MAX, STAT_MAX},
                 {NSYS_STDEV, STAT_STDEV}};
    Measure time = {.info = ncu_counter_info(DURATION_COUNTER, ncu_unit("s"))};
    measure_set(&time, launches > 1 ? STAT_MEAN : STAT_VALUE, total / launches);
    measure_set(&time, STAT_SAMPLES, launches);
    for (size_t i = 0; i < COUNT_OF(stats); i++) {
        double value = nsys_table_number(table, stats[i].column);
        if (launches > 1 && !isnan(value))
            measure_set(&time, stats[i].stat, value);
    }
    return time;
}

static SummaryKernel *summary_kernel(Summary *summary, const char *written) {
    Buf name = {0};
    kernel_name_normalise(written, &name);
    void **slot = map_slot(&summary->by_name, buf_text(&name));
    if (!*slot) {
        SummaryKernel kernel = {.name = arena_string(&summary->arena, buf_text(&name))};
        *slot = arena_copy(&summary->arena, &kernel, 1, sizeof kernel);
        vec_push(&summary->kernels, *slot);
    }
    buf_release(&name);
    return *slot;
}

static void read_summary_row(Summary *summary, NsysTable *table) {
    SummaryRow row = {.grid = summary_shape(summary, nsys_table_cell(table, NSYS_GRID)),
                      .block = summary_shape(summary, nsys_table_cell(table, NSYS_BLOCK))};
    row.total = nsys_table_number(table, NSYS_TOTAL);
    row.launches = nsys_table_number(table, NSYS_INSTANCES);
    if (!table->failed && (row.launches < 1 || row.launches > floor(row.launches)))
        table->failed = !fail(table->error, "line %zu: Instances is not a whole number from 1",
                              table->csv.line);
    row.time = summary_time(table, row.launches, row.total);
    SummaryKernel *kernel = summary_kernel(summary, nsys_table_cell(table, NSYS_NAME));
    vec_push(&kernel->rows, row);
}

// A summary pools the launches of all devices, and names none.
static void emit_summary_kernel(SummaryKernel *kernel, Builder *builder) {
    builder_add_device(builder, (Device){.id = 0, .name = "GPU"});
    for (size_t i = 0; i < kernel->rows.count; i++) {
        SummaryRow *row = &kernel->rows.items[i];
        kernel_set_shape(builder, GRID_AXIS, row->grid);
        kernel_set_shape(builder, BLOCK_AXIS, row->block);
        measure_emit(&row->time, builder, false);
        kernel_add_totals(builder, row->launches, row->total);
        builder_end_state(builder, 0, NULL, true);
    }
    Buf bare = {0};
    kernel_name_bare(kernel->name, &bare);
    builder_end_benchmark(builder, kernel->name);
    vec_last(&builder->result->benchmarks)->bare_name = builder_text(builder, buf_text(&bare));
    buf_release(&bare);
}

static void read_summary(NsysTable *table, const Cancellation *cancellation, Builder *builder) {
    Summary summary = {0};
    while (!is_cancelled(cancellation) && nsys_table_next(table))
        read_summary_row(&summary, table);
    for (size_t i = 0; i < summary.kernels.count; i++) {
        if (!table->failed)
            emit_summary_kernel(summary.kernels.items[i], builder);
        vec_release(&summary.kernels.items[i]->rows);
    }
    vec_release(&summary.kernels);
    map_release(&summary.by_name);
    arena_release(&summary.arena);
}

ReadOutcome nsys_read(Json *json, Builder *builder) {
    if (!nsys_table_is_in(json->start))
        return READ_NOT_A_RESULT;
    NsysTable table;
    nsys_table_init(&table, json->start, (size_t)(json->end - json->start), json->error);
    (table.report == NSYS_TRACE ? read_trace : read_summary)(&table, json->cancellation, builder);
    nsys_table_release(&table);
    builder->result->tool = TOOL_NSIGHT_SYSTEMS;
    bool valid =
        !table.failed &&
        (!is_cancelled(json->cancellation) || fail(json->error, CANCELLED_MESSAGE)) &&
        (builder->result->benchmarks.count || fail(json->error, "the report lists no kernels"));
    return valid ? READ_DONE : READ_FAILED;
}
