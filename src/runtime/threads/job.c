#include "runtime/threads/job.h"

#include "runtime/core/output.h"
#include "runtime/core/text.h"
#include "runtime/threads/gathering.h"

static void run_printing_process(const ParJob *job, uint64_t position) {
    ParText line = {0};
    par_enter_job(job);
    par_self.line = &line;
    if (job->gathering)
        par_run_gathered(job, position, position + 1);
    else
        job->plan->body(&(ParWork){job->ranges, position, position + 1, NULL});
    par_self.line = NULL;
    par_leave_line(job->leftovers, position, &line);
}

void par_run_special_units(const ParJob *job, uint64_t from, uint64_t to) {
    if (job->leftovers) {
        for (uint64_t position = from; position < to; position++)
            run_printing_process(job, position);
    } else {
        par_enter_job(job);
        par_run_gathered(job, from, to);
    }
}
