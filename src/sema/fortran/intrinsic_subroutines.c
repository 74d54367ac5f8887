// The intrinsic subroutines: Par's INC, DEC, WAIT and SIGNAL, and the standard ones. With them are
// the functions that ask the system.
#include "sema/conversions.h"
#include "sema/fortran/intrinsics.h"
#include "sema/fortran/statements.h"

// ---- Par's

static Expr *amount(Translator *t, const Invocation *call) {
    return call->args[1] ? call->args[1]->expr : whole(t, 1);
}

static Value *step(Translator *t, const Invocation *call) {
    emit(t, NEW(t->arena, Stmt, STMT_COMBINE, .checked = true,
                .combine = {call->predefined->variant, call->args[0]->expr,
                            .value = amount(t, call)}));
    return NULL;
}

static Value *wait_for(Translator *t, const Invocation *call) {
    if (t->at.forall && t->at.forall->stmt->forall.mode == FORALL_SYNC) {
        report_error(t->diagnostics, t->at.span,
                     "WAIT in lock-step: a group cannot enter a critical section");
        report_hint(t->diagnostics, "put it in an inner FORALL ... IN PARALLEL");
    }
    emit_eval(t, placed(expr_intrinsic(t->arena, INTRINSIC_WAIT, call->args[0]->expr), t->at.span));
    return NULL;
}

static Value *signal_to(Translator *t, const Invocation *call) {
    Expr *count = convert_ordinal(t->checker, amount(t, call),
                                  type_subrange(t->arena, &type_longint, 0, INT64_MAX),
                                  "the count of SIGNAL");
    emit_eval(t, placed(expr_intrinsic(t->arena, INTRINSIC_SIGNAL, call->args[0]->expr, count),
                        t->at.span));
    return NULL;
}

// ---- The standard ones

// The variable may be missing.
static void store_answer(Translator *t, const Value *variable, Expr *answer) {
    DataType type = {answer->type->kind == TYPE_REAL ? CLASS_REAL : CLASS_INTEGER,
                     (int)answer->type->size, NULL};
    if (variable)
        store_scalar(t, variable, scalar_value(t, type, answer));
}

static Value *random_number(Translator *t, const Invocation *call) {
    const Value *harvest = call->args[0];
    Traversal traversal = begin_traversal(t, harvest);
    store_answer(t, element_at(t, harvest, traversal.positions),
                 call_for_kind(t, "System.Random", harvest->type.kind, NULL, NULL));
    end_in_order(t, &traversal);
    return NULL;
}

// Calls a procedure that takes a vector of default integers.
static void pass_integers(Translator *t, const char *name, const Value *vector, bool is_output) {
    if (vector && (vector->rank != 1 || vector->type.kind != 4))
        vector = ERROR(t, vector->span, "this must be a vector of default INTEGERs");
    Body copy_back = {0};
    if (vector)
        emit_eval(
            t, call_library(t, name, contiguous_array(t, vector, is_output ? &copy_back : NULL)));
    resume_code(t, copy_back);
}

static Value *random_seed(Translator *t, const Invocation *call) {
    store_answer(t, call->args[0], library_constant(t, "System.SeedSize"));
    pass_integers(t, "System.PutSeed", call->args[1], false);
    pass_integers(t, "System.GetSeed", call->args[2], true);
    return NULL;
}

static Value *cpu_time(Translator *t, const Invocation *call) {
    store_answer(t, call->args[0], call_library(t, "System.CpuTime"));
    return NULL;
}

static Value *seed_rand(Translator *t, const Invocation *call) {
    emit_eval(t, call_library(t, "System.Srand", call->args[0]->expr));
    return NULL;
}

// RAND and IRAND
static Value *next_rand(Translator *t, const Invocation *call) {
    Expr *flag = call->args[0] ? call->args[0]->expr : whole(t, 0);
    return scalar_value(t, (DataType){call->predefined->variant, 4, NULL},
                        saved(t, call_library(t, call->predefined->helper, flag)));
}

// SECOND and ETIME. All of the time counts as the user's, and none as the system's.
static Value *time_used(Translator *t, const Invocation *call) {
    Value *seconds = new_scalar(t, scalar_value(t, default_real, whole(t, 0)));
    store_answer(t, seconds, call_library(t, "System.CpuTime"));
    const Value *parts = call->args[0];
    if (parts && parts->rank != 1)
        return ERROR(t, parts->span, "ETIME takes a vector of two REALs");
    if (parts) {
        emit_check(t, CHECK_RANGE, size_of(t, parts), whole(t, 2), whole(t, INT64_MAX),
                   "the size of ETIME's vector");
        store_scalar(t, element_at(t, parts, &(Expr *){whole(t, 0)}), seconds);
        store_answer(t, element_at(t, parts, &(Expr *){whole(t, 1)}), whole(t, 0));
        store_answer(t, call->args[1], seconds->expr);
    }
    return as_result(t, seconds);
}

static Value *tell_time_used(Translator *t, const Invocation *call) {
    time_used(t, call);
    return NULL;
}

static Value *is_status(Translator *t, const Invocation *call) {
    return scalar_value(
        t, default_logical,
        operate(t, OP_EQUAL, call->args[0]->expr, whole(t, call->predefined->variant)));
}

// The narrowest argument decides how fast the clock ticks.
static Value *system_clock(Translator *t, const Invocation *call) {
    static const char *const names[] = {"System.ClockCount", "System.ClockRate",
                                        "System.ClockMaximum"};
    int kind = 8;
    for (size_t k = 0; k < COUNT_OF(names); k++)
        kind = call->args[k] && call->args[k]->type.kind < kind ? call->args[k]->type.kind : kind;
    for (size_t k = 0; k < COUNT_OF(names); k++)
        store_answer(t, call->args[k], call_library(t, names[k], whole(t, kind)));
    return NULL;
}

static Value *date_and_time(Translator *t, const Invocation *call) {
    static const char *const names[] = {"System.GetDate", "System.GetTime", "System.GetZone"};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        if (call->args[k])
            emit_eval(t, call_library(t, names[k], call->args[k]->expr));
    pass_integers(t, "System.GetDateValues", call->args[3], true);
    return NULL;
}

static Value *get_argument(Translator *t, const Invocation *call) {
    Expr *number = frozen(t, call->args[0]->expr);
    const Value *text = call->args[1];
    if (text)
        emit_eval(t, call_library(t, "System.GetArgument", number, text->expr));
    store_answer(t, call->args[2], call_library(t, "System.ArgumentLength", number));
    store_answer(t, call->args[3],
                 call_library(t, "System.ArgumentStatus", number,
                              text ? text_length(t, text) : whole(t, INT32_MAX)));
    return NULL;
}

static Value *move_bits(Translator *t, const Invocation *call) {
    Value *const *args = call->args;
    Expr *target = frozen_place(t, args[3]->expr);
    emit_assign(t, target,
                call_library(t, "Bits.Mvbits", args[0]->expr, args[1]->expr, args[2]->expr, target,
                             args[4]->expr, whole(t, 8 * args[3]->type.kind)));
    return NULL;
}

static Value *move_allocation(Translator *t, const Invocation *call) {
    Actuals actuals = {0};
    if (!translate_actuals(t, call->ast->call.args, &actuals))
        return NULL;
    Actual **given = match_actuals(t, actuals, (const char *[]){"from", "to"}, 2, call->name);
    const Storage *from = given && given[0] ? given[0]->storage : NULL;
    const Storage *to = given && given[1] ? given[1]->storage : NULL;
    if (!from || !to || !from->descriptor.count || from->descriptor.count != to->descriptor.count ||
        !same_data_type(from->type, to->type))
        return given
                   ? ERROR(t, t->at.span, "MOVE_ALLOC takes two ALLOCATABLEs of one type and rank")
                   : NULL;
    emit_deallocate(t, to);
    for (size_t k = 0; k < from->descriptor.count; k++) {
        emit_assign(t, to->descriptor.items[k], from->descriptor.items[k]);
        emit_assign(t, from->descriptor.items[k],
                    k == 0 ? expr_nil(t->arena, &type_address) : whole(t, 0));
    }
    return NULL;
}

static Value *exit_program(Translator *t, const Invocation *call) {
    Expr *status = call->args[0] ? as_long(t, call->args[0]->expr) : whole(t, 0);
    emit_eval(t, placed(expr_intrinsic(t->arena, INTRINSIC_HALT, status), t->at.span));
    return NULL;
}

static Value *abort_program(Translator *t, const Invocation *call) {
    (void)call;
    emit(t, stmt_trap(t->arena, t->at.span, "ABORT is called"));
    return NULL;
}

static Value *flush_unit(Translator *t, const Invocation *call) {
    if (call->ast->call.args.count > 0)
        translate_input_output(
            t, &(AstCommand){{"flush", t->at.span}, .controls = call->ast->call.args});
    return NULL;
}

const Predefined system_functions[] = {
    {"rand", "flag:i.?", FORM_WHOLE, next_rand, CLASS_REAL, "System.Rand"},
    {"irand", "flag:i.?", FORM_WHOLE, next_rand, CLASS_INTEGER, "System.Irand"},
    {"second", "", FORM_WHOLE, time_used, 0, NULL},
    {"etime", "values:r[&", FORM_WHOLE, time_used, 0, NULL},
    {"is_iostat_end", "i:i", FORM_ELEMENTAL, is_status, -1, NULL},
    {"is_iostat_eor", "i:i", FORM_ELEMENTAL, is_status, -2, NULL},
    {0},
};

const Predefined intrinsic_subroutines[] = {
    {"inc", "variable:i.& amount:i.?", FORM_SUBROUTINE, step, COMBINE_INC, NULL},
    {"dec", "variable:i.& amount:i.?", FORM_SUBROUTINE, step, COMBINE_DEC, NULL},
    {"wait", "semaphore:m.&", FORM_SUBROUTINE, wait_for, 0, NULL},
    {"signal", "semaphore:m.& count:i.?", FORM_SUBROUTINE, signal_to, 0, NULL},
    {"random_number", "harvest:r&", FORM_SUBROUTINE, random_number, 0, NULL},
    {"random_seed", "size:i.&? put:i[? get:i[&?", FORM_SUBROUTINE, random_seed, 0, NULL},
    {"cpu_time", "time:r.&", FORM_SUBROUTINE, cpu_time, 0, NULL},
    {"second", "time:r.&", FORM_SUBROUTINE, cpu_time, 0, NULL},
    {"etime", "values:r[& time:r.&", FORM_SUBROUTINE, tell_time_used, 0, NULL},
    {"srand", "seed:i.", FORM_SUBROUTINE, seed_rand, 0, NULL},
    {"system_clock", "count:i.&? count_rate:ir.&? count_max:i.&?", FORM_SUBROUTINE, system_clock, 0,
     NULL},
    {"date_and_time", "date:s.&? time:s.&? zone:s.&? values:i[&?", FORM_SUBROUTINE, date_and_time,
     0, NULL},
    {"get_command_argument", "number:i. value:s.&? length:i.&? status:i.&?", FORM_SUBROUTINE,
     get_argument, 0, NULL},
    {"mvbits", "from:i. frompos:i. len:i. to:i.& topos:i.", FORM_SUBROUTINE, move_bits, 0, NULL},
    {"move_alloc", "", FORM_SPECIAL, move_allocation, 0, NULL},
    {"exit", "status:i.?", FORM_SUBROUTINE, exit_program, 0, NULL},
    {"abort", "", FORM_SUBROUTINE, abort_program, 0, NULL},
    {"flush", "", FORM_SPECIAL, flush_unit, 0, NULL},
    {0},
};
