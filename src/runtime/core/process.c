#include "runtime/core/process.h"

#include "runtime/core/text.h"

#include <string.h>

enum { SAVED_INDICES = 5, NAMED_INDICES = 8 };

PAR_PER_THREAD ParProcess par_self;

// The innermost index comes first. An index is kept as its distance from `anchor`: both are
// constants of the executable, so that fits 32 bits.
struct ParIdentity {
    int64_t values[SAVED_INDICES];
    int32_t indices[SAVED_INDICES];
    uint8_t count;
    bool is_shortened;
};
_Static_assert(sizeof(ParIdentity) == 8 * sizeof(int64_t), "an identity is eight LONGINTs");

static const ParIndex anchor = {0};

// The innermost indices of a process, up to a limit.
typedef struct {
    const ParIndex *indices[NAMED_INDICES];
    int64_t values[NAMED_INDICES];
    int count, limit;
    bool is_shortened;
} Chain;

static void add_index(Chain *chain, const ParIndex *index, int64_t value) {
    if (chain->count == chain->limit) {
        chain->is_shortened = true;
        return;
    }
    chain->indices[chain->count] = index;
    chain->values[chain->count++] = value;
}

static void add_own_indices(Chain *chain, const ParProcess *process) {
    const ParPlan *plan = process->job->plan;
    add_index(chain, &plan->indices[plan->rank - 1], process->index);
    uint64_t row = process->row;
    for (uint32_t k = plan->rank - 1; k-- > 0;) {
        ParRange range = process->job->ranges[k];
        add_index(chain, &plan->indices[k], (int64_t)((uint64_t)range.low + row % range.count));
        row /= range.count;
    }
}

static void add_identity(Chain *chain, const ParIdentity *identity) {
    for (int k = 0; k < identity->count; k++) {
        const char *index = (const char *)&anchor + identity->indices[k];
        add_index(chain, (const ParIndex *)index, identity->values[k]);
    }
    chain->is_shortened |= identity->is_shortened;
}

static void trace(Chain *chain, const ParProcess *process, int limit) {
    chain->count = 0;
    chain->limit = limit;
    chain->is_shortened = false;
    for (; !chain->is_shortened; process = &process->job->parent) {
        if (process->assumed) {
            add_identity(chain, process->assumed);
            return;
        }
        if (!process->job)
            return;
        if (process->job->plan->indices)
            add_own_indices(chain, process);
    }
}

void par_save_identity(void *identity) {
    Chain chain;
    trace(&chain, &par_self, SAVED_INDICES);
    ParIdentity *saved = identity;
    saved->count = (uint8_t)chain.count;
    saved->is_shortened = chain.is_shortened;
    for (int k = 0; k < chain.count; k++) {
        saved->values[k] = chain.values[k];
        saved->indices[k] = (int32_t)((intptr_t)chain.indices[k] - (intptr_t)&anchor);
    }
}

static void name_value(ParText *text, const ParIndex *index, int64_t value) {
    const char *name = index->values;
    for (int64_t k = 0; name && k < value; k++)
        name = strchr(name + 1, ' ');
    if (name) {
        name += *name == ' ';
        par_text_format(text, "%.*s", (int)strcspn(name, " "), name);
    } else if (index->kind == PAR_CHARACTER) {
        bool is_plain = value >= ' ' && value <= '~' && value != '\'';
        par_text_format(text, is_plain ? "'%c'" : "%oC", (int)value);
    } else {
        par_text_format(text, "%s", par_decimal(value).digits);
    }
}

void par_name_process(ParText *text, const ParProcess *process) {
    Chain chain;
    trace(&chain, process, NAMED_INDICES);
    if (chain.is_shortened)
        par_text_format(text, "..., ");
    for (int k = chain.count; k-- > 0;) {
        par_text_format(text, "%s = ", chain.indices[k]->name);
        name_value(text, chain.indices[k], chain.values[k]);
        if (k > 0)
            par_text_format(text, ", ");
    }
}
