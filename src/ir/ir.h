// The IR: a whole program as typed trees that know no notation. The checker makes it, the
// interpreter runs it as it is, and each lowering pass turns it into more of itself.
//
// No node is shared, except the bounds inside types. Operands are evaluated from left to right,
// and every run-time check is visible: as an EXPR_CHECK, a STMT_TRAP or a `checked` flag.
// Fields under "Plan" are left zero by the checker; the last passes fill them for the C printer.
#pragma once

#include "ir/intrinsic.h"
#include "ir/type.h"

typedef struct Var Var;
typedef struct Proc Proc;
typedef struct Stmt Stmt;
typedef VEC(Var *) Vars;
typedef VEC(Expr *) Exprs;
typedef VEC(Stmt *) Body;

// ---- Variables

typedef enum {
    VAR_GLOBAL,
    VAR_LOCAL,     // declared by a STMT_BLOCK, and fresh each time that the block starts
    VAR_VALUE,     // a value parameter
    VAR_REFERENCE, // a VAR parameter
    VAR_INDEX,     // declared by a FOR or FORALL; never assigned
    VAR_BOUND,     // the LONGINT upper bound of an open dimension; a call sets it to length - 1
} VarKind;

struct Var {
    VarKind kind;
    const char *name; // need not be unique, nor legal in C
    const Type *type;
    Span span;
    const Module *exported_by; // set if a definition module declares it
    const Module *module;      // of a global; in a foreign module it is a C variable of that name
    bool is_scratch;           // always written before it is read, so it need not start as zero
    // An ADDRESS that is only ever given NIL or memory that nothing else in its scope leads to:
    // fresh memory, or a node's own variable. Lowering names that memory `owned`.
    bool owns_target;
    Var *owned;
    // Set by lowering
    bool is_exposed;  // a pointer may lead into it
    bool is_bound;    // holds a loop's bound, and is assigned once
    bool is_expanded; // a private variable that has become an array, with an element for each
                      // process
    bool is_tally;    // the processes of a strip count in it, one after another
    bool is_table;    // a small array that many processes read whole
    // Plan
    bool is_distributed; // its elements are on their owners; a parameter may stand for such
    Expr *view;          // a local array that is only a name for this designator
    bool on_heap; // a local that is too large for the stack, or is used while its process is parked
};

// ---- Expressions

typedef enum {
    OP_NEGATE, // wholes and reals
    OP_ABS,
    OP_NOT,
    OP_ODD,
    OP_CAP,
} UnaryOp;

// Whole operands may have any two whole types. The result is the mathematical one, typed LONGCARD
// if an operand's base type is, and otherwise LONGINT. Other operands have one base type.
typedef enum {
    OP_ADD,      // also set union
    OP_SUBTRACT, // also set difference
    OP_MULTIPLY, // also set intersection
    OP_DIVIDE,   // truncates wholes; also symmetric set difference
    OP_REM,
    OP_DIV,
    OP_MOD,
    OP_MIN, // these two take any ordinals or reals, and pass a NaN on; -0.0 is below 0.0
    OP_MAX,
    OP_AND, // these two evaluate the right operand only if it decides
    OP_OR,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_LESS_EQUAL, // also subset
    OP_GREATER,
    OP_GREATER_EQUAL, // also superset
    OP_IN,
} BinaryOp;

// What an EXPR_CHECK guards, which decides its message.
typedef enum {
    CHECK_INDEX,  // index 8 is outside [0..7] of SUBJECT
    CHECK_RANGE,  // value 300 is outside [0..255] of SUBJECT
    CHECK_LENGTH, // 9 elements do not fit SUBJECT, which has 8 (the upper bound)
} CheckKind;

typedef enum {
    EXPR_NUMBER, // of any ordinal type
    EXPR_REAL,
    EXPR_STRING, // an array of CHAR, padded with zeros to its type's length and by one more
    EXPR_NIL,    // of a pointer or procedure type
    EXPR_PROC,   // a procedure that is not nested, as a value
    EXPR_VAR,    // this and the next three are designators
    EXPR_INDEX,
    EXPR_FIELD,
    EXPR_DEREF,   // what a pointer points to, or an ADDRESS viewed as any type, even a dynamic one
    EXPR_ADDRESS, // of a designator or string
    EXPR_UNARY,
    EXPR_BINARY,
    // The same number in another ordinal or real type. An ordinal is known to fit. A real is
    // truncated to LONGINT or LONGCARD, and `checked` covers one that is too large or a NaN.
    EXPR_CONVERT,
    EXPR_CAST, // the same bits in another type of the same size, neither an aggregate
    EXPR_CHECK,
    EXPR_SET,
    EXPR_AGGREGATE,
    EXPR_CALL,
    EXPR_INTRINSIC,
    EXPR_COLLECTIVE, // REDUCE or SCAN; wholes give LONGINT or LONGCARD, as in a binary operation
} ExprKind;

typedef struct {
    Expr *first, *last; // `last` is NULL for one element; checks keep both inside the set's range
} SetItem;

typedef struct {
    Expr *value;
    const Field *field; // in a record
    size_t repeat;      // in an array: how many elements in a row get the value
} AggregateItem;

struct Expr {
    ExprKind kind;
    // The operation can fail, and stops the program if it does: overflow, a whole division by
    // zero, a real that has no whole value, NIL followed or called.
    bool checked;
    const Type *type; // NULL for a call without a result
    Span span;
    union {
        Wide number;
        double real;
        struct {
            const char *bytes;
            size_t length;
        } string;
        Proc *proc;
        Var *var;
        struct {
            Expr *array; // a designator or string
            Expr *index; // any ordinal, whose number counts; known to be in range
        } index;
        struct {
            Expr *record; // a designator
            const Field *field;
        } field;
        Expr *operand; // of DEREF, ADDRESS, CONVERT and CAST
        struct {
            UnaryOp op;
            Expr *operand;
        } unary;
        struct {
            BinaryOp op;
            Expr *left, *right;
        } binary;
        // The ordinal `value`, once it is known to lie in [low..high], which are whole and cannot
        // fail. The node's type is of the value's kind and holds every value that passes.
        struct {
            CheckKind kind;
            Expr *value, *low, *high;
            const char *subject; // in the user's words: a variable or a type
            // Plan: the innermost FOR around it notes a failure, goes on with `low` in place of
            // the value, and stops the program when it ends. So that loop has no branch.
            bool deferred;
        } check;
        VEC(SetItem) set;
        VEC(AggregateItem) aggregate;
        // A value argument is read when its turn comes. An open array takes its lengths from the
        // type of its argument. Arguments for "..." have their own types.
        struct {
            Expr *callee; // an EXPR_PROC, which here may be nested, or any procedure value
            Exprs args;
        } call;
        struct {
            Intrinsic which;
            Exprs args;
            // Plan: an ALLOCATE gives a distributed array, of this type if that is known.
            bool is_distributed;
            const Type *shape;
        } intrinsic;
        struct {
            BinaryOp op; // ADD, MULTIPLY, MIN, MAX, AND or OR
            bool is_scan;
            Expr *value;
        } collective;
    };
};

// ---- Statements

// Names a block or loop. It is its address that counts.
typedef struct {
    const char *name;
} Label;

typedef enum { COMBINE_INC, COMBINE_DEC, COMBINE_INCL, COMBINE_EXCL } CombineOp;

typedef struct {
    Wide low, high;
} Range;

typedef struct {
    VEC(Range) labels;
    Body body;
} CaseArm;

typedef enum {
    FORALL_SYNC,
    FORALL_PARALLEL,
    FORALL_ORDERED, // one process after another, by index; only lowering makes these
} ForallMode;

typedef struct {
    Var *var;
    Expr *low, *high; // ordinals; every value between them fits the variable's type
} ForallIndex;

typedef enum {
    SCHEDULE_BLOCKS,  // one run of processes for each worker
    SCHEDULE_CYCLIC,  // short runs, dealt out in turn
    SCHEDULE_DYNAMIC, // split when a worker is idle
    SCHEDULE_INLINE,  // all on the worker that starts them
} Schedule;

typedef struct {
    Var *var;
    bool by_value; // a scalar that keeps its value while the FORALL runs
} Capture;

typedef struct PartOrigin PartOrigin;
typedef struct Distribution Distribution;

// A FORALL as the user wrote it. Its copies and phases all point here.
typedef struct {
    Span span; // from FORALL to SYNC or PARALLEL
    ForallMode mode;
    PartOrigin *part; // set if the user wrote PARBEGIN instead
} ForallOrigin;

typedef struct {
    ForallMode mode;
    VEC(ForallIndex) indices; // the first counts first; no bound uses one of them
    Body body;                // private variables are those of the blocks in it
    const ForallOrigin *origin;
    bool is_anonymous; // made up by lowering, so messages do not name its indices
    // Plan. The body runs once for each strip: a run [first..last] of the last index, the other
    // indices being fixed. That index is then declared by the process loops in the body.
    Var *first, *last;
    VEC(Capture) captures; // every variable from outside that is not global
    Schedule schedule;
    uint64_t cost;      // about how many operations one process takes; 0 if unknown
    uint64_t least_run; // fewer neighbouring processes than this run poorly
    bool may_wait, prints;
    bool goes_down_columns;     // neighbouring processes use elements that lie a row apart
    Distribution *distribution; // on distributed memory; without one it runs on node 0
} Forall;

typedef enum {
    // Ordinal values are known to fit. Arrays have equal lengths, or the value is a string that
    // fits, and is padded. Target and value are the same place or do not overlap.
    STMT_ASSIGN,
    STMT_COMBINE,
    STMT_EVAL, // evaluates an expression and drops its value, if it has one
    STMT_IF,
    STMT_CASE,
    STMT_WHILE,
    STMT_REPEAT,
    STMT_LOOP,
    STMT_FOR,
    STMT_BLOCK,
    STMT_EXIT, // neither this nor RETURN leaves a FORALL
    STMT_RETURN,
    STMT_FORALL,
    STMT_CONTRIBUTE,
    STMT_TRAP,
} StmtKind;

struct Stmt {
    StmtKind kind;
    // COMBINE: the result is checked against the target's type. CASE: a value without a label
    // stops the program, and `otherwise` is empty. FOR: each value is checked against the
    // variable's type before its iteration. CONTRIBUTE: a whole result must fit.
    bool checked;
    Span span;
    union {
        struct {
            Expr *target, *value;
        } assign;
        struct {
            CombineOp op;
            Expr *target;   // an ordinal, or a set
            Expr *value;    // a whole amount, or an element that is known to be in range
            bool atomic;    // Plan: other workers may combine into the same place
            size_t section; // Plan: unless 0, it goes to the owner by that section, counted from 1
        } combine;
        Expr *value; // of EVAL, and of RETURN, where it may be NULL
        struct {
            Expr *condition;
            Body then, otherwise;
        } branch;
        struct {
            Expr *selector;
            VEC(CaseArm) arms;
            Body otherwise;
        } select;
        struct {
            Expr *condition; // to go on a WHILE, to end a REPEAT; NULL in a LOOP
            Body body;
            Label *label; // of a LOOP
        } loop;
        struct {
            Var *var;
            Expr *from, *to; // ordinals, evaluated once
            Wide step;
            Body body;
            // Plan: each iteration is one process of the innermost FORALL, whose last index is
            // `var`. So iterations are independent. One strip may have several such loops.
            bool is_process_loop;
            // Plan: the body has no call, loop or check that would keep it from being vectorised,
            // and the iterations are independent.
            bool is_vector;
            bool is_unrolled; // Plan: so short that the loop itself would take much of the time
            // Plan: the copy with all its checks, for when the test before a faster one fails.
            bool is_fallback;
        } count;
        struct {
            Vars vars; // the bounds in their types use no variable of this block
            Body body;
            Label *label; // NULL if nothing exits it
        } block;
        Label *exit;
        Forall forall;
        // One process's part in a reduction or scan over the innermost FORALL, which is not SYNC.
        // It stands under no loop of that FORALL, and the parent evaluates `target`. When the
        // FORALL ends, the target holds the combination (the identity if nobody contributed).
        // A scan's target is an array with an element for each process, and only the elements of
        // contributors have a meaning. Wholes combine as LONGINT or LONGCARD, the target's type.
        struct {
            BinaryOp op;
            bool is_scan;
            Expr *target, *value;
        } contribute;
        const char *trap; // the message of a run-time error
    };
};

// ---- Nets as the user wrote them, for `parc explain`

typedef VEC(const char *) NetTexts;

typedef struct {
    const char *name;
    Span span;
    NetTexts coordinates, directions; // as their text has them
    Wide nodes;                       // -1 if only the run can tell
} NetOrigin;

// A SEND with its RECEIVE, a REDUCE or a SCAN: where the nodes wait for each other.
typedef struct {
    const char *statement;
    Span span;
    bool is_send;
    NetTexts directions; // of a SEND; each is a round
} NetMeeting;

struct PartOrigin {
    Span span, end; // PARBEGIN and PAREND
    const NetOrigin *net;
    // Found by lowering
    VEC(const NetMeeting *) meetings; // those that it may come to, in procedures too
    size_t phases;                    // 0 if the nodes are parked at meetings instead
    const char *obstacle;             // why they are
    const char *reason_to_stay;       // why the first host runs all nodes, if memory is distributed
};

// ---- Procedures and programs

// What a C function does besides reading its arguments and writing its VAR arguments.
typedef enum {
    FOREIGN_NO,       // it is not a C function
    FOREIGN_ANYTHING, // the default
    FOREIGN_PURE,     // nothing else
    FOREIGN_OUTPUT,   // writes to the output of the process that calls it
    FOREIGN_INPUT,    // reads input, which is an error inside a FORALL
} Foreign;

struct Proc {
    const char *name; // of a C function: its symbol
    const Type *type;
    Span span;
    Vars params;  // a VAR_BOUND is not listed; it is found in its parameter's type
    Body body;    // a function's ends with a trap, unless it cannot get there
    Proc *parent; // the procedure whose parameters and variables it may use
    const Module *module;
    bool is_exported;    // its module's definition declares it
    bool is_initialiser; // a module's body
    Foreign foreign;
    // Plan
    bool checks_stack; // it may be recursive
    bool is_in_header; // a C function that the runtime's header declares
};

// The last two have distributed memory.
typedef enum { TARGET_THREADS, TARGET_MPI, TARGET_SIMULATOR } Target;

typedef struct {
    Arena *arena;
    const char *name;
    Vars globals;
    VEC(Proc *) procs; // all of them: nested ones, C functions, initialisers and `main`
    Proc *main;        // calls the imported modules' initialisers in order, then does its own work
    VEC(const ForallOrigin *) foralls; // each in the user's files, in the order of the text
    VEC(const NetOrigin *) nets;
    VEC(PartOrigin *) parts;
    VEC(NetMeeting *) meetings; // point k is at k - 1
    Sources sources;            // every file that was read; the program module's first
    // The user's code takes or computes addresses, so a pointer may lead anywhere.
    bool uses_addresses;
    // Lowering has copied code out of the library, so a listing cannot just import it.
    bool opened_library;
    // Set by the driver, before lowering
    Target target;
    bool marks_all_lines; // in its C text, no statement is left without a #line
} Program;
