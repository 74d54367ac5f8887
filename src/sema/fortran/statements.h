// Statements. Each is translated into code of its own, so its temporaries end with it.
#pragma once

#include "sema/fortran/values.h"

// What EXIT and CYCLE can name. A label is made when it is first needed.
struct Construct {
    Construct *outer;
    Name name;
    bool is_loop;
    const void *region, *body_region;
    Label *exit, *cycle;
};

// ---- statements.c

Body translate_statement(Translator *t, const AstStmt *ast);
// A condition with an error counts as true, so that the statements under it are still checked.
Expr *translate_condition(Translator *t, const AstExpr *ast);
// The statements, with the declarations among them private to the current namespace.
Body translate_scoped_body(Translator *t, AstBody body);

// ---- jumps.c

// Turns the labels and jumps of a list into blocks and loops.
Body translate_body(Translator *t, AstBody body);
Body jump_to(Translator *t, const AstExpr *label);
void translate_goto(Translator *t, const AstStmt *ast);
void translate_leave(Translator *t, const AstStmt *ast);
void translate_return(Translator *t, const AstExpr *alternate);

// ---- loops.c

// A counting loop whose body is the open code.
typedef struct {
    Entity *variable;   // NULL after an error
    Value *outer_value; // what the variable stood for before
    const void *outer_region;
    Stmt *stmt;
    Expr *trips;
    Stmt *last_store; // gives the variable its value after the loop
    Body *outer;
} Counting;

// Each is followed by end_counting, even if it gives false.
bool begin_counting(Translator *t, Counting *loop, const AstImpliedDo *ast);
// The variable is new, in the current namespace, and hides its namesake only in the body.
bool begin_counting_apart(Translator *t, Counting *loop, const AstImpliedDo *ast);
void end_counting(Translator *t, const Counting *loop);
void translate_loop(Translator *t, const AstStmt *ast);

// ---- sweeps.c

void translate_sweep(Translator *t, const AstStmt *ast);
void look_for_classic_slip(Translator *t, const AstStmt *assignment, const Value *target);

// ---- iterations.c

// Gives each iteration of a DO CONCURRENT its own copy of the variables that are scratch there.
void privatise_scratch(Translator *t, Enclosure *enclosure);
// Orders the indices for memory, unless the order could be seen.
void order_for_memory(Translator *t, Forall *forall, bool calls_are_pure);

// ---- where.c

void translate_where(Translator *t, const AstStmt *ast);

// ---- io.c

void translate_input_output(Translator *t, const AstCommand *command);
void check_format(Translator *t, Text format, Span span);

// ---- networks.c

void name_types_for_nets(Translator *t);
void translate_net(Translator *t, Entity *entity);
// False if the assignment is no `NET = name`.
bool translate_net_choice(Translator *t, const AstStmt *ast);
void translate_identify(Translator *t, const AstStmt *ast);
void translate_part(Translator *t, const AstStmt *ast);
void translate_remote_write(Translator *t, const AstStmt *ast);
void translate_transfer(Translator *t, const AstCommand *command);

// ---- program.c

void request_translation(Translator *t, Subprogram *unit);
