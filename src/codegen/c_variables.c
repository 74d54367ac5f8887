// Where variables live, and how a function reaches them.
//
// Large globals are the members of one static struct, which starts a huge page. So the C compiler
// knows their addresses and that they do not overlap, and gaps keep them apart in the cache.
#include "codegen/c_printer.h"

enum {
    LARGE_BYTES = 64 << 10,
    // Beyond this, globals are allocated at the start. Code reaches only 2 GB of static data, and
    // a program whose static data does not fit the machine cannot even say so.
    STATIC_BYTES = 512 << 20,
    CACHE_LINE = 64,
    STAGGER_LINES = 73, // as in the runtime: odd, and not near a multiple of a page
    STAGGER_PERIOD = 64 << 10,
};

void c_bind(Printer *p, const Var *var, Access access) {
    Map *map = var->kind == VAR_GLOBAL ? &p->globals : &p->function->accesses;
    map_put(p->arena, map, var, arena_copy(p->arena, &access, sizeof access));
}

Access c_access(Printer *p, const Var *var) {
    const Map *map = var->kind == VAR_GLOBAL ? &p->globals : &p->function->accesses;
    const Access *access = map_get(map, var);
    // A variable that is out of scope is a fault of lowering, which the C compiler then names.
    return access ? *access : (Access){.name = arena_format(p->arena, "par_unknown_%s", var->name)};
}

static const char *bind_as(Printer *p, const Var *var, const char *name, bool is_pointer) {
    c_bind(p, var,
           (Access){name, is_pointer && var->type->kind != TYPE_ARRAY, c_whole_of(var->type)});
    return name;
}

const char *c_bind_value(Printer *p, const Var *var) {
    return bind_as(p, var, c_new_name(p, var->name), false);
}

const char *c_bind_pointer(Printer *p, const Var *var) {
    return bind_as(p, var, c_new_name(p, var->name), true);
}

// ---- Locals

static void declare_on_heap(Printer *p, const Var *var) {
    const Type *type = var->type;
    const char *block =
        arena_format(p->arena, "%s(%s, %s)", var->is_scratch ? "par_scratch" : "par_zeroed",
                     c_size(p, type), c_site(p, var->span));
    if (p->function->proc && p->function->proc->checks_stack)
        block = arena_format(p->arena, "par_stacked(%s, %s)", block, c_site(p, var->span));
    c_line(p, "PAR_SCOPED %s = %s;", c_declare_pointer(p, type, c_bind_pointer(p, var)),
           var->is_scratch ? block : c_initialise(p, type, block));
}

void c_declare_local(Printer *p, const Var *var) {
    const Type *type = var->type;
    if (var->view) {
        const Expr *pointer = var->view->operand;
        const char *address = c_expr(p, pointer).text;
        c_line(p, "%s = %s;", c_declare_pointer(p, type, c_bind_pointer(p, var)), address);
        return;
    }
    if (var->is_distributed) {
        const char *array = c_open_array(p, var);
        c_line(p, "PAR_SCOPED_ARRAY %s = %s;", c_declare_pointer(p, type, c_bind_pointer(p, var)),
               array);
        return;
    }
    if (var->on_heap || type_is_dynamic(type)) {
        declare_on_heap(p, var);
        return;
    }
    const char *name = c_bind_value(p, var);
    const char *declaration = c_declare(p, type, name);
    if (type->kind == TYPE_SEMAPHORE || c_is_large_set(type)) {
        c_line(p, "%s = {0};", declaration);
    } else if (!type_is_aggregate(type)) {
        Wide first = type_starts_as_zero(type) ? 0 : type->ordinal.low;
        c_line(p, "%s = %s;", declaration, c_number(p, first).text);
    } else if (var->is_scratch) {
        c_line(p, "%s;", declaration);
    } else {
        c_line(p, "%s; par_clear(&%s, sizeof %s);", declaration, name, name);
        if (!type_starts_as_zero(type))
            c_line(p, "%s;", c_initialise(p, type, arena_format(p->arena, "&%s", name)));
    }
}

// ---- Globals

typedef enum { PLACE_FOREIGN, PLACE_STATIC, PLACE_LARGE, PLACE_ALLOCATED } Placement;

// `used` counts the bytes of static data so far.
static Placement place(const Var *var, size_t *used) {
    if (var->module && var->module->is_foreign)
        return PLACE_FOREIGN;
    if (var->is_distributed || var->type->size > STATIC_BYTES - *used)
        return PLACE_ALLOCATED;
    *used += var->type->size;
    return var->type->size < LARGE_BYTES ? PLACE_STATIC : PLACE_LARGE;
}

// The gap after a member makes the next one start a little later in the cache's period.
static void add_large(Printer *p, Text *members, const Var *var) {
    const char *name = c_new_name(p, var->name);
    bind_as(p, var, arena_format(p->arena, "large.%s", name), false);
    size_t to_period = -var->type->size % STAGGER_PERIOD;
    c_append(p, members, "    %s;\n    char par_after_%s[%zu];\n", c_declare(p, var->type, name),
             name, (to_period + (size_t)STAGGER_LINES * CACHE_LINE) % STAGGER_PERIOD);
}

static void declare_global(Printer *p, const Var *var, Placement placement, Text *large) {
    Text *text = &p->declarations;
    const Type *type = var->type;
    switch (placement) {
    case PLACE_FOREIGN: {
        const char *name = c_new_name(p, arena_format(p->arena, "c_%s", var->name));
        c_append(p, text, "extern %s __asm__(%s);\n",
                 c_declare(p, type, bind_as(p, var, name, false)), c_string(p, var->name));
        break;
    }
    case PLACE_STATIC:
        c_append(p, text, "static %s%s;\n",
                 type->kind == TYPE_ARRAY && type->size >= CACHE_LINE ? "PAR_ALIGNED " : "",
                 c_declare(p, type, c_bind_value(p, var)));
        break;
    case PLACE_LARGE: add_large(p, large, var); break;
    case PLACE_ALLOCATED: {
        const char *declarator = arena_format(p->arena, "restrict %s", c_bind_pointer(p, var));
        c_append(p, text, "static %s;\n", c_declare_pointer(p, type, declarator));
        break;
    }
    }
}

void c_declare_globals(Printer *p) {
    Text large = {0};
    size_t used = 0;
    FOR_EACH (var, p->program->globals)
        declare_global(p, *var, place(*var, &used), &large);
    if (large.count)
        c_append(p, &p->declarations, "static PAR_ON_HUGE_PAGES struct {\n%s} large;\n",
                 large.items);
}

void c_prepare_globals(Printer *p) {
    bool has_large = false;
    size_t used = 0;
    FOR_EACH (global, p->program->globals) {
        const Var *var = *global;
        Placement placement = place(var, &used);
        const char *name = c_access(p, var).name;
        if (placement == PLACE_LARGE && !has_large)
            c_line(p, "par_use_huge_pages(&large, sizeof large);");
        has_large |= placement == PLACE_LARGE;
        if (var->is_distributed) {
            c_line(p, "%s = %s;", name, c_open_array(p, var));
            c_line(p, "par_publish((void *)&%s, sizeof %s);", name, name);
        } else if (placement == PLACE_ALLOCATED) {
            const char *block = arena_format(p->arena, "par_global(%s, %s)", c_size(p, var->type),
                                             c_position(p, var->span));
            c_line(p, "%s = %s;", name, c_initialise(p, var->type, block));
        } else if (placement != PLACE_FOREIGN && !type_starts_as_zero(var->type)) {
            c_line(p, "%s;", c_initialise(p, var->type, arena_format(p->arena, "&%s", name)));
        }
    }
}
