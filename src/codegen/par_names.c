// Names in the Par listing. The IR's names may clash, be reserved or be illegal, so each use of a
// spelling has a Holder, and a newcomer takes the first of name, name_2, name_3 ... that it may.
#include "codegen/par_printer.h"

#include "ir/visits.h"
#include "ir/walk.h"

#include <ctype.h>
#include <string.h>

typedef struct Holder {
    const char *name;
    const Var *global; // a local may hide this variable where it is not used
    // A spare variable: it is declared in a frame, and anything inside may hide it while it is
    // idle.
    const Frame *frame;
    const char *type;
    bool is_idle;
    struct Holder *hidden; // the holder before this one
} Holder;

enum { TIDY_SUFFIX_LIMIT = 20 };

static const char KEYWORDS[] =
    " AND ARRAY BEGIN BY CASE CONST DEFINITION DEFNET DIV DO ELSE ELSIF END ENDEF EXIT EXPORT FOR"
    " FORALL FROM IF IMPLEMENTATION IMPORT IN LOOP MOD MODULE NOT OF OR PARBEGIN PAREND POINTER"
    " PROCEDURE QUALIFIED RECORD REM REPEAT RETURN SET THEN TO TYPE UNTIL VAR WHILE WITH ";

// The predeclared names that the listing may use, and two that would change what NEW means.
static const char PREDECLARED[] =
    " ABS BITSET BOOLEAN CAP CARDINAL CHAR DEC EXCL FALSE FLOAT HALT HIGH INC INCL INTEGER LONGCARD"
    " LONGINT MAX MIN NEW NIL ODD ORD REAL REDUCE SCAN SEMAPHORE SHORTREAL SIGNAL TRUE VAL WAIT"
    " Lockstep SYSTEM ALLOCATE DEALLOCATE ";

const char *par_intern(ParPrinter *p, const char *text) {
    return intern(p->arena, &p->names, text, strlen(text));
}

static Holder *holder_of(const ParPrinter *p, const char *name) {
    return map_get(&p->holders, name);
}

static Holder *hold(ParPrinter *p, const char *name) {
    Holder *holder = NEW(p->arena, Holder, .name = name, .hidden = holder_of(p, name));
    map_put(p->arena, &p->holders, name, holder);
    return holder;
}

static void release(ParPrinter *p, const Holder *holder) {
    map_put(p->arena, &p->holders, holder->name, holder->hidden);
}

void par_reserve(ParPrinter *p, const char *name) {
    hold(p, par_intern(p, name));
}

void par_reserve_words(ParPrinter *p) {
    char *rest = arena_format(p->arena, "%s%s", KEYWORDS, PREDECLARED);
    while (rest)
        par_reserve(p, strsep(&rest, " "));
}

// Readers search a listing for "IN SYNC", so no set's name may start like that.
static const char *legal(ParPrinter *p, const char *name) {
    bool starts_well = name && isalpha((unsigned char)*name) && strncmp(name, "SYNC", 4) != 0;
    char *text = arena_format(p->arena, "%s%s", starts_well ? "" : "v", name ? name : "");
    for (char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    return par_intern(p, text);
}

void par_want(ParPrinter *p, const char *name) {
    map_put(p->arena, &p->wanted, legal(p, name), p);
}

// The spelling to try after `failures` others.
static const char *candidate(ParPrinter *p, const char *name, size_t failures) {
    if (failures == 0)
        return legal(p, name);
    size_t suffix = failures < TIDY_SUFFIX_LIMIT ? failures + 1 : TIDY_SUFFIX_LIMIT + ++p->serial;
    return par_intern(p, arena_format(p->arena, "%s_%zu", legal(p, name), suffix));
}

const char *par_free_name(ParPrinter *p, const char *name) {
    for (size_t failures = 0;; failures++) {
        const char *spelling = candidate(p, name, failures);
        if (!holder_of(p, spelling))
            return spelling;
    }
}

const char *par_claim(ParPrinter *p, const char *name) {
    return hold(p, par_free_name(p, name))->name;
}

// ---- Imports

bool par_is_imported(const ParPrinter *p, const Module *module) {
    return module && (module->is_foreign || (module->in_library && !p->program->opened_library));
}

static ParImport *import_of(ParPrinter *p, const char *module) {
    FOR_EACH (import, p->imports)
        if (strcmp(import->module, module) == 0)
            return import;
    PUSH(p->arena, &p->imports, (ParImport){.module = module});
    return &LAST(p->imports);
}

const char *par_qualified(ParPrinter *p, const char *module, const char *name) {
    import_of(p, module)->is_named = true;
    return par_intern(p, arena_format(p->arena, "%s.%s", module, name));
}

const char *par_import(ParPrinter *p, const char *module, const char *name) {
    const char *key = par_intern(p, arena_format(p->arena, "%s.%s", module, name));
    const char *spelling = map_get(&p->imported, key);
    if (spelling)
        return spelling;
    spelling = par_intern(p, name);
    if (holder_of(p, spelling) || map_get(&p->wanted, spelling)) {
        spelling = par_qualified(p, module, name);
    } else {
        hold(p, spelling);
        PUSH(p->arena, &import_of(p, module)->names, spelling);
    }
    map_put(p->arena, &p->imported, key, spelling);
    return spelling;
}

// ---- Variables

void par_name_global(ParPrinter *p, const Var *var) {
    Holder *holder = hold(p, par_free_name(p, var->name));
    holder->global = var;
    map_put(p->arena, &p->spellings, var, holder->name);
}

static bool may_hide(const Holder *holder, const Body *scope) {
    if (!holder || !scope)
        return !holder;
    Search search = {.expr = finds_use_of, .context = (void *)holder->global, .into_types = true};
    return holder->global ? !search_body(&search, *scope) : holder->is_idle;
}

static void bind(ParPrinter *p, const Var *var, const Holder *holder) {
    map_put(p->arena, &p->spellings, var, holder->name);
    map_put(p->arena, &p->homes, var, p->frame);
}

void par_name_local(ParPrinter *p, const Var *var, const Body *scope) {
    const char *name = candidate(p, var->name, 0);
    for (size_t failures = 1; !may_hide(holder_of(p, name), scope); failures++)
        name = candidate(p, var->name, failures);
    PUSH(p->arena, &p->locals, hold(p, name));
    bind(p, var, LAST(p->locals));
}

void par_leave_scope(ParPrinter *p, size_t count) {
    while (p->locals.count > count)
        release(p, p->locals.items[--p->locals.count]);
}

static Holder *new_spare(ParPrinter *p, const char *name, const char *type) {
    Holder *spare = hold(p, name);
    spare->frame = p->frame;
    spare->type = type;
    PUSH(p->arena, &p->frame->spares, spare);
    PUSH(p->arena, &p->frame->declarations,
         (ParLine){.text = arena_format(p->arena, "%s : %s", name, type)});
    return spare;
}

const char *par_new_flag(ParPrinter *p, const char *wish) {
    return new_spare(p, par_free_name(p, wish), "BOOLEAN")->name;
}

static Holder *find_spare(ParPrinter *p, const char *wish, const char *type) {
    for (size_t failures = 0;; failures++) {
        const char *name = candidate(p, wish, failures);
        Holder *holder = holder_of(p, name);
        if (holder && holder->is_idle && holder->frame == p->frame && holder->type == type)
            return holder;
        if (!holder || (holder->is_idle && holder->frame != p->frame))
            return new_spare(p, name, type);
    }
}

Holder *par_borrow(ParPrinter *p, const Var *var) {
    Holder *spare = find_spare(p, var->name, par_type_name(p, var->type));
    spare->is_idle = false;
    bind(p, var, spare);
    return spare;
}

void par_give_back(Holder *spare) {
    spare->is_idle = true;
}

void par_leave_frame(ParPrinter *p) {
    FOR_EACH (spare, p->frame->spares)
        release(p, *spare);
    p->frame = p->frame->outer;
}

// ---- Uses

const char *par_var_name(ParPrinter *p, const Var *var) {
    const char *spelling = map_get(&p->spellings, var);
    return spelling ? spelling : par_import(p, var->exported_by->name, var->name);
}

const char *par_proc_name(ParPrinter *p, const Proc *proc) {
    const char *spelling = map_get(&p->spellings, proc);
    return spelling ? spelling : par_import(p, proc->module->name, proc->name);
}

static void name_fields(ParPrinter *p, const Type *record) {
    Map taken = {0};
    FOR_EACH (field, record->record.fields) {
        const char *name = candidate(p, (*field)->name, 0);
        for (size_t failures = 1;
             map_get(&taken, name) || strstr(KEYWORDS, arena_format(p->arena, " %s ", name));
             failures++)
            name = candidate(p, (*field)->name, failures);
        map_put(p->arena, &taken, name, name);
        map_put(p->arena, &p->spellings, *field, name);
    }
}

const char *par_field_name(ParPrinter *p, const Type *record, const Field *field) {
    if (par_is_imported(p, record->exported_by))
        return field->name;
    if (!map_get(&p->spellings, field))
        name_fields(p, record);
    return map_get(&p->spellings, field);
}
