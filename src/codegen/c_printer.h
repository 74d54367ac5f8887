// What the files of the C printer share. Expressions become strings, and statements are written to
// the function that is being printed. A FORALL's body becomes a function of its own, which is
// finished first and so stands before the one that starts it.
#pragma once

#include "base/map.h"
#include "base/names.h"
#include "ir/ir.h"

#define FORMATS(at) __attribute__((format(printf, at, (at) + 1)))

typedef VEC(char) Text;

// How tightly a piece of C binds.
typedef enum {
    BINDS_LOOSELY,
    BINDS_OR,
    BINDS_AND,
    BINDS_BITS,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_POSTFIX,
} Binding;

// The C type of an ordinal after promotion. Two operands are converted to the later of theirs.
typedef enum { C_OTHER, C_INT32, C_UINT32, C_INT64, C_UINT64, C_WIDE } CWhole;

// A C expression. An array is a C array or a pointer to its first element.
typedef struct {
    const char *text;
    Binding binds;
    CWhole whole; // need not match the IR's type, but always holds the value
} Code;

// How a function reaches a variable.
typedef struct {
    const char *name;
    bool is_pointer; // the name must be followed; never so for an array
    CWhole whole;
} Access;

// A REDUCE or SCAN of a FORALL: all the contributions to one target.
typedef struct {
    const Stmt *first;
    const char *parts;       // the array that takes the contributions
    const char *accumulator; // if they are combined on the spot instead
    bool by_every_process, can_accumulate;
} Contribution;

// A deferred check.
typedef struct {
    const Expr *check;
    const char *name;
} Note;

typedef VEC(Note) Notes;

typedef struct Function {
    Text text;
    int depth;
    const Source *source; // where the C compiler believes the next line to come from
    int line;
    Span user_span; // the latest one outside the library
    const Proc *proc;
    Map accesses; // Var to Access
    Map labels;   // Label to its name in C, once a goto needs it
    int label_count;
    const Label *breakable; // what `break` would leave, if that has a label
    // In a FORALL's function:
    const Forall *forall;
    Map inherited; // the captured variables
    bool names_processes;
    const Var *process; // the variable of the process loop that is open
    VEC(Contribution) contributions;
    // In a FOR:
    bool in_vector_loop;
    Notes notes;
    const char *note_step; // the number of the iteration in its chunk
    const Expr *streamed;  // a target that stands for an element of a buffer, named here:
    const char *stream_element;
} Function;

typedef struct {
    Arena *arena;
    const Program *program;
    Text sites, types, declarations, definitions; // the sections of the output
    Function *function;
    Names names;
    Map name_uses; // an interned name to its NameUse
    VEC(struct NameUse *) scope;
    Map tags, foralls; // name spaces of their own
    Map c_names;       // a procedure, record, field or source to its name in C
    Map initialisers;  // a type to the function that gives it its first value
    Map globals;       // Var to Access
    Map may_fail;      // Proc to its Verdict
    int source_count;
} Printer;

// ---- c_writer.c

FORMATS(3) void c_append(Printer *p, Text *text, const char *format, ...);
FORMATS(2) void c_line(Printer *p, const char *format, ...);
// A line that ends in a brace, and the closing brace.
FORMATS(2) void c_open(Printer *p, const char *format, ...);
void c_close(Printer *p);
// The next line comes from there.
void c_locate(Printer *p, Span span);
// Makes `function` the current one, and returns the one that was.
Function *c_begin_function(Printer *p, Function *function);
void c_end_function(Printer *p, Function *outer);

FORMATS(4) Code c_code(Printer *p, Binding binds, CWhole whole, const char *format, ...);
// The text, in parentheses if it binds less tightly than that.
const char *c_operand(Printer *p, Code code, Binding binds);
Code c_infix(Printer *p, Code left, const char *op, Code right, Binding binds);
const char *c_quote(Printer *p, const char *bytes, size_t length);
const char *c_string(Printer *p, const char *text);
// A ParSite: as a constant, and as one that also names the running process.
const char *c_position(Printer *p, Span span);
const char *c_site(Printer *p, Span span);

// ---- c_names.c

// A name like `wanted` that is legal in C and not in use. It is taken until its scope ends.
const char *c_new_name(Printer *p, const char *wanted);
void c_reserve_name(Printer *p, const char *name);
size_t c_begin_scope(const Printer *p);
void c_end_scope(Printer *p, size_t scope);
// The same, in a name space of its own that lasts.
const char *c_name_among(Printer *p, Map *taken, const char *wanted);

// ---- c_types.c

// Declares `declarator`, which may be empty, as a variable of a type; or as what reaches one: a
// pointer to it, or to its first element.
const char *c_declare(Printer *p, const Type *type, const char *declarator);
const char *c_declare_pointer(Printer *p, const Type *type, const char *declarator);
const char *c_type(Printer *p, const Type *type);
const char *c_field_name(Printer *p, const Type *record, const Field *field);
const char *c_length(Printer *p, const Type *array);
const char *c_size(Printer *p, const Type *type);
// A call that gives zeroed memory the first value of a type, and returns its address.
const char *c_initialise(Printer *p, const Type *type, const char *address);

// ---- c_variables.c

void c_bind(Printer *p, const Var *var, Access access);
Access c_access(Printer *p, const Var *var);
// Gives a variable a fresh name, under which it is a value or is reached through a pointer.
const char *c_bind_value(Printer *p, const Var *var);
const char *c_bind_pointer(Printer *p, const Var *var);
void c_declare_local(Printer *p, const Var *var);
void c_declare_globals(Printer *p);
// Statements that must run before any global is used.
void c_prepare_globals(Printer *p);

// ---- c_expr.c

Code c_expr(Printer *p, const Expr *expr);
// The address of a designator; of an array, that of its first element.
Code c_address(Printer *p, const Expr *designator);
// An expression that may be assigned to a variable of the type.
Code c_value_for(Printer *p, const Type *type, const Expr *expr);
const char *c_comparison_operator(BinaryOp op);

// ---- c_whole.c

Range c_range_of(const Expr *expr);
Range c_hull(Range a, Range b);
bool c_holds(CWhole whole, Range range);
CWhole c_holding(Range range); // the first that does
CWhole c_whole_of(const Type *type);
const char *c_whole_name(CWhole whole);
Code c_number(Printer *p, Wide value);
Code c_as(Printer *p, CWhole whole, Code code);
// An ordinal less a lower bound, in 64 bits.
Code c_offset(Printer *p, const Expr *ordinal, const Expr *low);
Code c_whole_unary(Printer *p, const Expr *expr);
Code c_whole_binary(Printer *p, const Expr *expr);

// ---- c_checks.c

Code c_check(Printer *p, const Expr *check);
// Checks a value in `range` against a type, if it can be outside.
void c_check_fits(Printer *p, const char *value, Range range, const Type *type, const char *subject,
                  Span span);
// Declares the notes of a FOR's deferred checks, and tells whether it has any.
bool c_declare_notes(Printer *p, const Stmt *loop);
// `index` is the loop's variable, whose value in the first iteration of the chunk was `first`.
void c_report_notes(Printer *p, const char *index, const char *first);
// Whether running it can give a message, which must then be told who is running.
bool c_proc_may_fail(Printer *p, const Proc *proc);
bool c_calls_may_fail(Printer *p, Body body);

// ---- c_sets.c

bool c_is_large_set(const Type *type);
Code c_set(Printer *p, const Expr *set);
Code c_set_binary(Printer *p, const Expr *expr);
void c_combine_set(Printer *p, const Stmt *stmt);

// ---- c_procs.c

void c_declare_proc(Printer *p, const Proc *proc);
void c_define_proc(Printer *p, const Proc *proc);
Code c_proc_value(Printer *p, const Proc *proc);
// An aggregate result goes to the address `result`, which is otherwise NULL.
Code c_call(Printer *p, const Expr *call, const char *result);
// Whether a call takes the address of its result, and does not return it.
bool c_call_fills_result(const Expr *call);

// ---- c_intrinsics.c

Code c_intrinsic(Printer *p, const Expr *call);

// ---- c_stmt.c

// The last statements of a C block.
void c_scope(Printer *p, Body body);
// What a message calls a place.
const char *c_subject(Printer *p, const Expr *place);

// ---- c_tables.c

// Writes the statements at the start that fill an array with constants, if they are many. Returns
// how many it wrote.
size_t c_table(Printer *p, Stmt *const *stmts, size_t most);

// ---- c_for.c

void c_for(Printer *p, const Stmt *stmt);

// ---- c_streams.c

// The designator that a FOR should store past the cache, or NULL.
const Expr *c_streamed_target(const Forall *forall, const Stmt *loop);

// ---- c_forall.c

void c_forall(Printer *p, const Stmt *stmt);

// ---- c_phases.c

// A call that makes a distributed variable; the same for an ALLOCATE.
const char *c_open_array(Printer *p, const Var *var);
Code c_allocate_array(Printer *p, const Expr *call);
// Starts a distributed FORALL, given its function, its name and its captures.
void c_start_phase(Printer *p, const Function *inner, const char *name, const char *captures);
void c_send_contribution(Printer *p, const Stmt *stmt);

// ---- c_collectives.c

// The initialiser of a ParCollective, without its braces.
const char *c_collective(Printer *p, BinaryOp op, bool is_scan, const Expr *target, Span span);
// These two begin and end a FORALL's function.
void c_begin_contributions(Printer *p);
void c_end_contributions(Printer *p);
void c_contribute(Printer *p, const Stmt *stmt);
// The parent's description of a contribution.
const char *c_describe_contribution(Printer *p, const Contribution *contribution);
