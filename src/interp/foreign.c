#include "interp/foreign.h"

#include "interp/linker.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/output.h"
#include "interp/rehearsal.h"
#include "interp/value.h"

#include <ffi.h>
#include <string.h>

// A procedure that C can call.
typedef struct {
    Machine *machine;
    const Proc *proc;
    ffi_cif cif;
    ffi_closure *closure;
    void *entry;
} Callback;

typedef struct ForeignCalls {
    Map cifs;      // of each call
    Map callbacks; // of each Proc
    VEC(Callback *) all_callbacks;
    const Group *caller; // the group of one that is in a C function
} ForeignCalls;

// ---- Types

typedef VEC(ffi_type *) FfiTypes;

static ffi_type *unsigned_of(size_t size) {
    return size == 1   ? &ffi_type_uint8
           : size == 2 ? &ffi_type_uint16
           : size == 4 ? &ffi_type_uint32
                       : &ffi_type_uint64;
}

static ffi_type *ffi_type_of(Arena *arena, const Type *type);

// libffi knows neither arrays nor unions. The first become their elements, the second plain bits.
static void add_elements(Arena *arena, FfiTypes *elements, const Type *type) {
    if (type->kind == TYPE_RECORD && !type_has_variants(type)) {
        FOR_EACH (field, type->record.fields) {
            const Type *element = value_element_type((*field)->type);
            for (size_t at = 0; at < (*field)->type->size; at += element->size)
                PUSH(arena, elements, ffi_type_of(arena, element));
        }
    } else {
        for (size_t at = 0; at < type->size; at += type->align)
            PUSH(arena, elements, unsigned_of(type->align));
    }
}

static ffi_type *ffi_type_of(Arena *arena, const Type *type) {
    if (!type)
        return &ffi_type_void;
    if (type->kind == TYPE_REAL)
        return type->size == sizeof(float) ? &ffi_type_float : &ffi_type_double;
    if (type->kind == TYPE_POINTER || type->kind == TYPE_PROC)
        return &ffi_type_pointer;
    if (type->kind == TYPE_WHOLE && type_base(type)->ordinal.low < 0)
        return type->size == 4 ? &ffi_type_sint32 : &ffi_type_sint64;
    if (value_is_scalar(type))
        return unsigned_of(type->size);
    FfiTypes elements = {0};
    add_elements(arena, &elements, type);
    PUSH(arena, &elements, NULL);
    return NEW(arena, ffi_type, .type = FFI_TYPE_STRUCT, .elements = elements.items);
}

static bool goes_by_address(ParamType param) {
    return param.by_reference || param.type->kind == TYPE_ARRAY;
}

// An argument for "..." is promoted as C would.
static ParamType param_of(const Expr *call, size_t which) {
    ParamTypes params = call->call.callee->type->proc.params;
    if (which < params.count)
        return params.items[which];
    const Type *type = call->call.args.items[which]->type;
    if (type->kind == TYPE_REAL)
        return (ParamType){.type = &type_real};
    return (ParamType){.type = value_is_scalar(type) && type->size < 4 ? &type_integer : type};
}

static ffi_type *ffi_type_of_param(Arena *arena, ParamType param) {
    return goes_by_address(param) ? &ffi_type_pointer : ffi_type_of(arena, param.type);
}

static ffi_cif *cif_of(const Group *one, const Expr *call) {
    Machine *machine = one->machine;
    ffi_cif *cif = map_get(&machine->foreign->cifs, call);
    if (cif)
        return cif;
    const Type *signature = call->call.callee->type;
    unsigned count = (unsigned)call->call.args.count;
    ffi_type **types = NEW_ARRAY(machine->arena, ffi_type *, count);
    for (size_t k = 0; k < count; k++)
        types[k] = ffi_type_of_param(machine->arena, param_of(call, k));
    ffi_type *result = ffi_type_of(machine->arena, signature->proc.result);
    cif = NEW_ARRAY(machine->arena, ffi_cif, 1);
    unsigned fixed = (unsigned)signature->proc.params.count;
    if (FFI_OK != (signature->proc.is_variadic
                       ? ffi_prep_cif_var(cif, FFI_DEFAULT_ABI, fixed, count, result, types)
                       : ffi_prep_cif(cif, FFI_DEFAULT_ABI, count, result, types)))
        member_fail(one, 0, call->span, "these arguments cannot be passed to a C function");
    map_put(machine->arena, &machine->foreign->cifs, call, cif);
    return cif;
}

// ---- From C

static void run_callback(ffi_cif *cif, void *result, void **slots, void *context) {
    const Callback *callback = context;
    Pool *pool = &callback->machine->pool;
    const Type *signature = callback->proc->type;
    Value *arguments = pool_take(pool, cif->nargs * sizeof(Value));
    for (size_t k = 0; k < cif->nargs; k++) {
        ParamType param = signature->proc.params.items[k];
        Value place = {.bytes = goes_by_address(param) ? *(char **)slots[k] : slots[k],
                       .size = param.type->size};
        arguments[k] = param.by_reference ? place : value_load(pool, param.type, place);
    }
    Value value = call_from_outside(callback->machine->foreign->caller, callback->proc, arguments);
    pool_give(pool, arguments, cif->nargs * sizeof(Value));
    const Type *type = signature->proc.result;
    if (type) // libffi wants a small whole number as a whole register
        value_store(type_is_ordinal(type) ? &type_longint : type,
                    (Value){.bytes = result, .size = type->size}, value);
}

static void *entry_of(const Group *one, const Expr *argument, const Proc *proc) {
    Machine *machine = one->machine;
    if (!proc || proc->foreign)
        return proc ? linker_function(machine, proc) : NULL;
    Callback *callback = map_get(&machine->foreign->callbacks, proc);
    if (callback)
        return callback->entry;
    ParamTypes params = proc->type->proc.params;
    ffi_type **types = NEW_ARRAY(machine->arena, ffi_type *, params.count);
    for (size_t k = 0; k < params.count; k++) {
        if (type_is_dynamic(params.items[k].type))
            member_fail(one, 0, argument->span, "C cannot call %s, which takes an open array",
                        proc->name);
        types[k] = ffi_type_of_param(machine->arena, params.items[k]);
    }
    callback = NEW(machine->arena, Callback, .machine = machine, .proc = proc);
    callback->closure = ffi_closure_alloc(sizeof(ffi_closure), &callback->entry);
    if (!callback->closure)
        member_fail(one, 0, argument->span, "out of memory");
    ffi_prep_cif(&callback->cif, FFI_DEFAULT_ABI, (unsigned)params.count,
                 ffi_type_of(machine->arena, proc->type->proc.result), types);
    ffi_prep_closure_loc(callback->closure, &callback->cif, run_callback, callback,
                         callback->entry);
    map_put(machine->arena, &machine->foreign->callbacks, proc, callback);
    PUSH(machine->arena, &machine->foreign->all_callbacks, callback);
    return callback->entry;
}

void foreign_finish(Machine *machine) {
    if (machine->foreign)
        FOR_EACH (callback, machine->foreign->all_callbacks)
            ffi_closure_free((*callback)->closure);
}

// ---- To C

// Gives the address at which libffi finds an argument. `room` holds what is not in memory yet.
static void *prepare_slot(const Group *one, ParamType param, const CallArgument *argument,
                          Value *value, Value *room) {
    Pool *pool = &one->machine->pool;
    if (!argument->owners && param.type->kind == TYPE_ARRAY) { // a string must end with a zero
        Value ended = {.bytes = pool_take(pool, value->size + 1), .size = value->size + 1};
        value_store(param.type, ended, *value);
        pool_give(pool, value->bytes, value->size);
        *value = ended;
    }
    if (goes_by_address(param))
        return &value->bytes;
    if (!value_is_scalar(param.type))
        return value->bytes;
    if (param.type->kind == TYPE_PROC)
        room->pointer = entry_of(one, argument->expr, value->pointer);
    else
        value_store(param.type, (Value){.bytes = (char *)room}, *value);
    return room;
}

static Value invoke(const Group *one, void *function, const Expr *call, void **slots) {
    Machine *machine = one->machine;
    Pool *pool = &machine->pool;
    size_t size = call->type ? call->type->size : 0;
    Value result = {.bytes = pool_take_zeroed(pool, size + sizeof(ffi_arg)), .size = size};
    const Group *outer_caller = machine->foreign->caller;
    machine->foreign->caller = one;
    ffi_call(cif_of(one, call), FFI_FN(function), result.bytes, slots);
    machine->foreign->caller = outer_caller;
    Value value = call->type ? value_load(pool, call->type, result) : (Value){0};
    pool_give(pool, result.bytes, size + sizeof(ffi_arg));
    return value;
}

Value foreign_call(const Group *group, size_t member, const Proc *proc, const Expr *call,
                   const CallArgument *arguments) {
    Machine *machine = group->machine;
    Group one = group_of_one(group, member);
    if (proc->foreign == FOREIGN_INPUT && !group_is_serial(&one))
        member_fail(&one, 0, call->span, "input is read inside a FORALL");
    if (!machine->foreign)
        machine->foreign = NEW_ARRAY(machine->arena, ForeignCalls, 1);

    size_t count = call->call.args.count;
    void **slots = pool_take(&machine->pool, count * sizeof(void *));
    Value *rooms = pool_take(&machine->pool, count * sizeof(Value));
    for (size_t k = 0; k < count; k++)
        slots[k] = prepare_slot(&one, param_of(call, k), &arguments[k],
                                &arguments[k].values[member], &rooms[k]);
    Value result = {0};
    void *function = linker_function(machine, proc);
    if (!function)
        output_write(&one, *(const char **)slots[0], (size_t)arguments[1].values[member].whole);
    else if (!machine->rehearsal || rehearsal_allows(machine, proc))
        result = invoke(&one, function, call, slots);

    for (size_t k = 0; k < count; k++) {
        Value *value = &arguments[k].values[member];
        if (arguments[k].owners && one.is_observed)
            observe_access(&one, param_of(call, k).by_reference ? ACCESS_STORE : ACCESS_READ,
                           arguments[k].expr, value);
        if (!arguments[k].owners && !value_is_scalar(arguments[k].expr->type))
            pool_give(&machine->pool, value->bytes, value->size);
    }
    pool_give(&machine->pool, rooms, count * sizeof(Value));
    pool_give(&machine->pool, slots, count * sizeof(void *));
    return result;
}
