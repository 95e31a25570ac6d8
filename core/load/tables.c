#include "core/load/tables.h"

#include "core/base/pool.h"
#include "core/tabular/layouts.h"
#include "core/tabular/states.h"

typedef struct {
    TableJob *jobs;
    const Result *last; // of their tables
    const Roles *roles; // by job
    const TableRequest *request;
    const Cancellation *cancellation;
} Batch;

// Each layout has its own value, and its own idea of a row.
static bool check_layout(const Batch *batch, TableJob *job) {
    const TableLayout *own = job->unmade->cells->layout, *last = batch->last->cells->layout;
    return batch->request->values.count || !own || !last || own == last ||
           fail(&job->error, "the table has the layout of %s, but %s has that of %s", own->tool,
                batch->last->path, last->tool);
}

static void make_result(void *context, size_t index) {
    const Batch *batch = context;
    TableJob *job = &batch->jobs[index];
    Builder builder;
    builder_init(&builder, job->unmade->path);
    job->outcome = !check_layout(batch, job)
                       ? READ_FAILED
                       : table_make_states(job->unmade->cells, &batch->roles[index], batch->request,
                                           batch->cancellation, &builder, &job->error);
    job->result = builder_finish_if(&builder, job->outcome == READ_DONE);
    if (!job->result)
        error_set(&job->error, "%s: %s", job->unmade->path, job->error.text);
}

void tables_make(TableJob *jobs, size_t count, const TableRequest *request, int threads,
                 const Cancellation *cancellation) {
    const Cells **tables = mem_zeroed(count, sizeof(Cells *));
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && jobs[end].group == jobs[start].group; end++)
            tables[end] = jobs[end].unmade->cells;
        Roles *roles = roles_infer(tables + start, end - start, request);
        parallel_for(end - start, threads, make_result,
                     &(Batch){jobs + start, jobs[end - 1].unmade, roles, request, cancellation});
        free(roles);
    }
    free((void *)tables);
}
