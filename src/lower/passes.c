#include "lower/passes.h"

#include "ir/walk.h"

static void transform_body(Lowering *lowering, const Proc *proc, Body body, Transform *visit) {
    FOR_EACH (slot, body) {
        FOR_EACH_BODY (inner, *slot)
            transform_body(lowering, proc, *inner, visit);
        visit(lowering, proc, slot);
    }
}

void transform_statements(Lowering *lowering, Transform *visit) {
    for (size_t k = 0; k < lowering->program->procs.count; k++) { // a visit may declare more
        const Proc *proc = lowering->program->procs.items[k];
        transform_body(lowering, proc, proc->body, visit);
    }
}

Footprint footprint_of(const Lowering *lowering, const Stmt *stmt) {
    Footprint footprint = {.arena = lowering->arena, .effects = lowering->effects};
    footprint_add_stmt(&footprint, stmt, NULL);
    return footprint;
}
