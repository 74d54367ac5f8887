/* The grammar of one statement of the Fortran notation. Its actions only build nodes.
 * Subscripts, arguments, array specifications and control lists are all `arguments` here. */

%require "3.8"
%expect 0
%locations
%define api.prefix {fortran_}
%define api.pure full
%define api.value.type union
%define api.location.type {Extent}
%define api.token.prefix {F_}
%define parse.error custom
%define parse.lac full
%param {LineParser *parser}

%code requires {
#include "parser/fortran_lines.h"
}

%code provides {
int fortran_next_token(FORTRAN_STYPE *value, void *scanner);
}

%code {
#define PHRASE_PARSER (&parser->base)
#include "parser/actions.h"

#include <string.h>

#define SPAN(at) extent_span(&parser->base, at)
#define SPEC(at, ...) STMT(at, AST_SPECIFICATION, .spec = NODE(AstSpec, at, __VA_ARGS__))
#define ENTITIES(at, ...) SPEC(at, SPEC_ENTITIES, .entities = {__VA_ARGS__})
#define ATTRIBUTE(...) {MAKE(AstAttribute, __VA_ARGS__), 1, 1}
#define NAME(name_) MAKE(AstExpr, AST_NAME, (name_).span, .name = (name_).text)
#define INFIX(at, op, left, right) EXPR(at, AST_INFIX, .infix = {op, left, right, NULL})
#define TRIPLET(at, ...) EXPR(at, AST_TRIPLET, .triplet = {__VA_ARGS__})
#define LITERAL(at, ...) EXPR(at, AST_LITERAL, .literal = {__VA_ARGS__})
#define COMMAND(at, ...) STMT(at, AST_COMMAND, .command = MAKE(AstCommand, __VA_ARGS__))
#define SWEEP(at, ...) STMT(at, AST_SWEEP, .sweep = {__VA_ARGS__})
#define ONLY(T, item) {arena_copy(parser->base.arena, &(T){item}, sizeof(T)), 1, 1}
#define LINE(line_kind, ...) parser->line = (Line){.kind = line_kind, __VA_ARGS__}
#define OPENING(kind, stmt, ...) LINE(LINE_OPENING, .construct = kind, .opening = stmt, __VA_ARGS__)
#define PART(kind, ...) LINE(LINE_PART, .construct = kind, __VA_ARGS__)
#define REFUSE(at, what) report_error(parser->base.diagnostics, SPAN(at), what " is not supported"); YYABORT

static int fortran_lex(FORTRAN_STYPE *value, Extent *extent, LineParser *parser) {
    FortranLexer *lexer = &parser->lexer;
    int token = parser->base.gave_up ? F_FORTRAN_error : fortran_next_token(value, parser->scanner);
    lexer->start = token == F_END_OF_STATEMENT ? lexer->end : lexer->start;
    lexer->first = lexer->first ? lexer->first : token;
    lexer->previous = token;
    Span span = fortran_span(lexer);
    *extent = (Extent){span.start, span.end, 0};
    return token;
}

// Bison calls this only when its stack is full.
static void fortran_error(const Extent *extent, LineParser *parser, const char *message) {
    (void)message;
    report_too_deep(&parser->base, *extent);
}

static int label_number(Wide number) {
    return (int)wide_min(number, LARGEST_LABEL + 1);
}
}

%token END_OF_STATEMENT 0 "the end of the statement"
%token <Name> NAME "a name" TAG REAL "a real number" LOGICAL "a truth value" DEFINED "an operator"
%token <Name> PREFIX PARAMETER COMMON ATTRIBUTE COMMAND BARE_COMMAND ALLOCATOR TRANSFER ALONG NIL
%token <Wide> WHOLE "a whole number" BITS SIZE
%token <Text> STRING "a string"
%token <BaseType> TYPE "a type"
%token <BinaryOp> COMPARISON
%token <EndKind> END
%token <AstSweepKind> MODE "IN SYNC"
%token NOT AND OR EQV NEQV POWER CONCATENATE RENAMES "'=>'" COLONS "'::'" VALUES VALUES_END "'/)'"
%token PROGRAM MODULE MODULE_PROCEDURE BLOCK_DATA SUBROUTINE FUNCTION CONTAINS INTERFACE USE
%token IMPLICIT NONE DATA TYPE_DEFINITION IF THEN ELSE_IF ELSE SELECT CASE DEFAULT DO WHILE
%token CONCURRENT EXIT CYCLE GOTO CONTINUE CALL RETURN BLOCK WHERE ELSEWHERE FORALL
%token DEFNET DIR NEIGHBOR ENDEF SHORT_IF IDENTIFY PARBEGIN OF

%nterm <Name> optional_name result dummy
%nterm <NameList> names dummies dummy_list
%nterm <AstUnit *> heading prefixes
%nterm <AstBody> specification implicits commons data_sets
%nterm <AstStmt *> action assignment where forall loop implicit common data_set
%nterm <AstTypeSpec *> type
%nterm <AstAttributes> attributes
%nterm <AstEntities> entities constants members
%nterm <AstEntity> entity member
%nterm <AstRenames> renames
%nterm <AstRename> rename
%nterm <AstElements> data_values values
%nterm <AstElement> data_value
%nterm <AstExprs> arguments list optional_list optional_arguments data_objects labels block_name
%nterm <AstExpr *> argument plain_argument triplet bound length label data_object data_constant
%nterm <AstExpr *> expression equivalence disjunction conjunction negation comparison concatenation
%nterm <AstExpr *> sum product factor signed_factor operand primary designator literal kind condition
%nterm <AstStmt *> net
%nterm <AstNetRanges> net_ranges
%nterm <AstNetRange> net_range
%nterm <AstDirections> directions
%nterm <AstDirection> direction
%nterm <AstExprs> items
%nterm <AstExpr *> item choice node
%nterm <AstUnaryOp> sign
%nterm <int> last_label

%%

line
    : action { LINE(LINE_STATEMENTS, .statements = ONLY(AstStmt *, $1)); }
    | CONTINUE { LINE(LINE_STATEMENTS); }
    | IF condition CONTINUE
      { LINE(LINE_STATEMENTS, .statements = ONLY(AstStmt *, STMT(@$, AST_IF, .branch = {.condition = $2}))); }
    | IF condition action
      { AstBody then = ONLY(AstStmt *, $3);
        AstStmt *branch = STMT(@$, AST_IF, .branch = {.condition = $2, .then = then});
        LINE(LINE_STATEMENTS, .statements = ONLY(AstStmt *, branch)); }
    | net { LINE(LINE_STATEMENTS, .statements = ONLY(AstStmt *, $1)); }
    | specification { LINE(LINE_STATEMENTS, .statements = $1); }
    | opening
    | TAG opening { parser->line.name = parser->line.opening->construct = $1; }
    | ELSE_IF condition THEN optional_name { PART(END_IF, .name = $4, .conditions = ONLY(AstExpr *, $2)); }
    | ELSE optional_name { PART(END_IF, .name = $2); }
    | ELSEWHERE optional_list optional_name { PART(END_WHERE, .name = $3, .conditions = $2); }
    | CASE '(' arguments ')' optional_name { PART(END_SELECT, .name = $5, .conditions = $3); }
    | DEFAULT optional_name { PART(END_SELECT, .name = $2); }
    | END optional_name { LINE(LINE_END, .construct = $1, .name = $2); }
    | heading { LINE(LINE_HEADING, .heading = $1); }
    | CONTAINS { LINE(LINE_CONTAINS); }
    | MODULE_PROCEDURE optional_colons names { LINE(LINE_PROCEDURES, .procedures = $3); }
    | INTERFACE optional_name
      { OPENING(END_INTERFACE, SPEC(@$, SPEC_INTERFACE, .interface = {.name = $2}), .name = $2); }
    | TYPE_DEFINITION attributes optional_colons NAME
      { OPENING(END_TYPE, SPEC(@$, SPEC_TYPE, .type = {.name = $4, .attributes = $2}), .name = $4); }
    ;

optional_name
    : %empty { $$ = (Name){NULL, SPAN(@0)}; }
    | NAME
    ;

optional_colons: %empty | COLONS ;
optional_comma: %empty | ',' ;

names
    : NAME { START($$, $1); }
    | names ',' NAME { EXTEND($$, $1, $3); }
    ;

/* ---- Headings */

heading
    : PROGRAM NAME { $$ = MAKE(AstUnit, UNIT_PROGRAM, .name = $2); }
    | MODULE NAME { $$ = MAKE(AstUnit, UNIT_MODULE, .name = $2); }
    | BLOCK_DATA optional_name { $$ = MAKE(AstUnit, UNIT_BLOCK_DATA, .name = $2); }
    | SUBROUTINE NAME dummies { $$ = MAKE(AstUnit, UNIT_SUBROUTINE, .name = $2, .dummies = $3); }
    | prefixes SUBROUTINE NAME dummies { $$ = $1; $$->kind = UNIT_SUBROUTINE; $$->name = $3; $$->dummies = $4; }
    | FUNCTION NAME dummies result
      { $$ = MAKE(AstUnit, UNIT_FUNCTION, .name = $2, .dummies = $3, .result = $4); }
    | prefixes FUNCTION NAME length dummies result
      { $$ = $1; $$->kind = UNIT_FUNCTION; $$->name = $3; $$->dummies = $5; $$->result = $6;
        if ($4 && $$->type) $$->type->size = $4; }
    ;

prefixes
    : PREFIX { $$ = MAKE(AstUnit, .prefixes = {MAKE(Name, $1.text, $1.span), 1, 1}); }
    | type { $$ = MAKE(AstUnit, .type = $1); }
    | prefixes PREFIX { $$ = $1; ADD($$->prefixes, $2); }
    | prefixes type { $$ = $1; $$->type = $2; }
    ;

dummies
    : %empty { EMPTY($$); }
    | '(' ')' { EMPTY($$); }
    | '(' dummy_list ')' { $$ = $2; }
    ;

dummy_list
    : dummy { START($$, $1); }
    | dummy_list ',' dummy { EXTEND($$, $1, $3); }
    ;

dummy
    : NAME
    | '*' { $$ = (Name){NULL, SPAN(@$)}; }
    ;

result
    : %empty { $$ = (Name){0}; }
    | NAME '(' NAME ')' { $$ = $3; if (strcmp($1.text, "result") != 0) { REFUSE(@1, "a suffix other than RESULT"); } }
    ;

/* ---- Specifications */

specification
    : type entities { START($$, ENTITIES(@$, .type = $1, .list = $2)); }
    | type attributes COLONS entities { START($$, ENTITIES(@$, $1, $2, $4)); }
    | ATTRIBUTE { START($$, ENTITIES(@$, .attributes = ATTRIBUTE(.word = $1))); }
    | ATTRIBUTE optional_list optional_colons entities { START($$, ENTITIES(@$, NULL, ATTRIBUTE($1, $2), $4)); }
    | PARAMETER '(' constants ')' { START($$, ENTITIES(@$, NULL, ATTRIBUTE(.word = $1), $3)); }
    | COMMON commons
      { $$ = $2; FOR_EACH (block, $$) (*block)->spec->entities.attributes.items[0].word = $1; }
    | IMPLICIT NONE optional_list { (void)$3; START($$, SPEC(@$, SPEC_IMPLICIT, .implicit = {0})); }
    | IMPLICIT implicits { $$ = $2; }
    | DATA data_sets { $$ = $2; }
    | USE optional_colons NAME { START($$, SPEC(@$, SPEC_USE, .use = {.module = $3})); }
    | USE optional_colons NAME ',' renames { START($$, SPEC(@$, SPEC_USE, .use = {$3, false, $5})); }
    | USE optional_colons NAME ',' only { START($$, SPEC(@$, SPEC_USE, .use = {.module = $3, .is_only = true})); }
    | USE optional_colons NAME ',' only renames { START($$, SPEC(@$, SPEC_USE, .use = {$3, true, $6})); }
    ;

only: NAME ':' { if (strcmp($1.text, "only") != 0) { REFUSE(@1, "a word other than ONLY"); } } ;

renames
    : rename { START($$, $1); }
    | renames ',' rename { EXTEND($$, $1, $3); }
    ;

rename
    : NAME { $$ = (AstRename){$1, $1}; }
    | NAME RENAMES NAME { $$ = (AstRename){$1, $3}; }
    ;

type
    : TYPE { $$ = MAKE(AstTypeSpec, $1, .span = SPAN(@$)); }
    | TYPE list { $$ = MAKE(AstTypeSpec, $1, SPAN(@$), .selectors = $2); }
    | TYPE SIZE { $$ = MAKE(AstTypeSpec, $1, SPAN(@$), .size = EXPR(@2, AST_WHOLE, .number = $2)); }
    | TYPE '*' '(' argument ')' { $$ = MAKE(AstTypeSpec, $1, SPAN(@$), .size = $4); }
    ;

attributes
    : %empty { EMPTY($$); }
    | attributes ',' NAME optional_list { EXTEND($$, $1, (AstAttribute){$3, $4}); }
    ;

entities
    : entity { START($$, $1); }
    | '/' NAME '/' { (void)$2; START($$, (AstEntity){0}); }
    | entities ',' entity { EXTEND($$, $1, $3); }
    | entities ',' '/' NAME '/' { (void)$4; $$ = $1; }
    ;

entity
    : member length { $$ = $1; $$.length = $2; }
    | member length '=' expression { $$ = $1; $$.length = $2; $$.initial = $4; }
    | member length '/' data_values '/' { $$ = $1; $$.length = $2; $$.data = $4; }
    ;

member: NAME optional_list { $$ = (AstEntity){$1, .dimensions = $2}; } ;

length
    : %empty { $$ = NULL; }
    | '*' WHOLE { $$ = EXPR(@2, AST_WHOLE, .number = $2); }
    | '*' '(' argument ')' { $$ = $3; }
    ;

constants
    : NAME '=' expression { START($$, (AstEntity){$1, .initial = $3}); }
    | constants ',' NAME '=' expression { EXTEND($$, $1, (AstEntity){$3, .initial = $5}); }
    ;

commons
    : members { START($$, ENTITIES(@$, NULL, ATTRIBUTE(.args = {0}), $1)); }
    | common { START($$, $1); }
    | commons common { EXTEND($$, $1, $2); }
    ;

common: block_name members { $$ = ENTITIES(@$, NULL, ATTRIBUTE(.args = $1), $2); } ;

block_name
    : '/' NAME '/' { START($$, NAME($2)); }
    | '/' '/' { EMPTY($$); }
    | CONCATENATE { EMPTY($$); }
    ;

members
    : member { START($$, $1); }
    | members ',' member { EXTEND($$, $1, $3); }
    | members ',' { $$ = $1; }
    ;

implicits
    : implicit { START($$, $1); }
    | implicits ',' implicit { EXTEND($$, $1, $3); }
    ;

implicit
    : TYPE list { $$ = SPEC(@$, SPEC_IMPLICIT, .implicit = {MAKE(AstTypeSpec, $1, .span = SPAN(@1)), $2}); }
    | TYPE list list
      { $$ = SPEC(@$, SPEC_IMPLICIT, .implicit = {MAKE(AstTypeSpec, $1, SPAN(@1), .selectors = $2), $3}); }
    | TYPE SIZE list
      { AstExpr *size = EXPR(@2, AST_WHOLE, .number = $2);
        $$ = SPEC(@$, SPEC_IMPLICIT, .implicit = {MAKE(AstTypeSpec, $1, SPAN(@1), .size = size), $3}); }
    ;

data_sets
    : data_set { START($$, $1); }
    | data_sets optional_comma data_set { EXTEND($$, $1, $3); }
    ;

data_set: data_objects '/' data_values '/' { $$ = SPEC(@$, SPEC_DATA, .data = {$1, $3}); } ;

data_objects
    : data_object { START($$, $1); }
    | data_objects ',' data_object { EXTEND($$, $1, $3); }
    ;

data_object
    : designator
    | '(' arguments ')' { $$ = parenthesised(parser, node_span(&parser->base, &@$), $2); }
    ;

data_values
    : data_value { START($$, $1); }
    | data_values ',' data_value { EXTEND($$, $1, $3); }
    ;

data_value
    : data_constant { $$ = (AstElement){.value = $1}; }
    | data_constant '*' data_constant { $$ = (AstElement){.value = $3, .repeat = $1}; }
    ;

data_constant
    : primary
    | sign primary { $$ = UNARY(@$, $1, $2); }
    ;

/* ---- Constructs */

opening
    : IF condition THEN { OPENING(END_IF, STMT(@$, AST_IF, .branch = {.condition = $2})); }
    | SELECT condition { OPENING(END_SELECT, STMT(@$, AST_CASE, .select = {.selector = $2})); }
    | DO last_label loop { $3->span = SPAN(@$); OPENING(END_DO, $3, .last_label = $2); }
    | BLOCK { OPENING(END_BLOCK, STMT(@$, AST_BLOCK, .block = {.body = {0}})); }
    | PARBEGIN { OPENING(END_PARALLEL_PART, STMT(@$, AST_PART, .part = {.begin = SPAN(@$)})); }
    | where { OPENING(END_WHERE, $1); }
    | forall { OPENING(END_FORALL, $1); }
    | forall MODE { $1->sweep.kind = $2; $1->span = SPAN(@$); OPENING(END_FORALL, $1); }
    ;

condition: '(' expression ')' { $$ = $2; } ;

last_label
    : %empty { $$ = 0; }
    | WHOLE { $$ = label_number($1); }
    ;

loop
    : %empty { $$ = STMT(@$, AST_LOOP, .loop = {0}); }
    | WHILE condition { $$ = STMT(@$, AST_WHILE, .loop = {.condition = $2}); }
    | CONCURRENT list { $$ = SWEEP(@$, SWEEP_CONCURRENT, .header = $2); }
    | CONCURRENT list NAME { $$ = NULL; (void)$2; (void)$3; REFUSE(@3, "a locality clause"); }
    | NAME '=' expression ',' expression { $$ = STMT(@$, AST_FOR, .count = {NAME($1), $3, .to = $5}); }
    | NAME '=' expression ',' expression ',' expression
      { $$ = STMT(@$, AST_FOR, .count = {NAME($1), $3, $5, .step = $7}); }
    ;

where: WHERE condition { $$ = STMT(@$, AST_WHERE, .branch = {.condition = $2}); } ;
forall: FORALL list { $$ = SWEEP(@$, SWEEP_FORALL, .header = $2); } ;

/* ---- Actions */

action
    : assignment
    | where assignment { $$ = $1; ADD($$->branch.then, $2); }
    | forall assignment { $$ = $1; ADD($$->sweep.body, $2); }
    | CALL designator { $$ = call_statement(parser, node_span(&parser->base, &@$), $2); }
    | RETURN { $$ = STMT(@$, AST_RETURN, .value = NULL); }
    | RETURN expression { $$ = STMT(@$, AST_RETURN, .value = $2); }
    | EXIT optional_name { $$ = STMT(@$, AST_LEAVE, .construct = $2, .is_cycle = false); }
    | CYCLE optional_name { $$ = STMT(@$, AST_LEAVE, .construct = $2, .is_cycle = true); }
    | GOTO label { $$ = STMT(@$, AST_GOTO, .jump = {.labels = ONLY(AstExpr *, $2)}); }
    | GOTO '(' labels ')' optional_comma expression { $$ = STMT(@$, AST_GOTO, .jump = {$3, .selector = $6}); }
    | IF condition labels { $$ = STMT(@$, AST_GOTO, .jump = {$3, $2, JUMP_BY_SIGN}); }
    | COMMAND list optional_arguments { $$ = COMMAND(@$, $1, $2, $3); }
    | COMMAND list ',' arguments { $$ = COMMAND(@$, $1, $2, $4); }
    | BARE_COMMAND optional_arguments { $$ = COMMAND(@$, $1, .items = $2); }
    | IDENTIFY designator '=' designator { $$ = STMT(@$, AST_IDENTIFY, .assign = {$2, $4}); }
    | TRANSFER '(' ')' { $$ = COMMAND(@$, .word = $1); }
    | TRANSFER '(' items ')' { $$ = COMMAND(@$, $1, .items = $3); }
    ;

assignment: operand '=' expression { $$ = STMT(@$, AST_ASSIGN, .assign = {$1, $3}); } ;

labels
    : label { START($$, $1); }
    | labels ',' label { EXTEND($$, $1, $3); }
    ;

label: WHOLE { $$ = EXPR(@$, AST_WHOLE, .number = $1); } ;

/* ---- Nets. The lines from DEFNET to ENDEF come as one statement. */

net
    : DEFNET NAME '(' net_ranges ')' DIR '=' '(' directions ')'
      NEIGHBOR '(' names ')' '=' '(' items ')' ENDEF
      { $$ = SPEC(@2, SPEC_NET, .net = {$2, MAKE(AstNet, $4, $9, $13, $17)}); }
    ;

net_ranges
    : net_range { START($$, $1); }
    | net_ranges ',' net_range { EXTEND($$, $1, $3); }
    ;

net_range: NAME '=' expression ':' expression { $$ = (AstNetRange){$1, $3, $5}; } ;

directions
    : direction { START($$, $1); }
    | directions ',' direction { EXTEND($$, $1, $3); }
    ;

direction
    : NAME { $$ = (AstDirection){.name = $1}; }
    | NAME '(' net_range ')' { $$ = (AstDirection){$1, $3}; }
    ;

items
    : item { START($$, $1); }
    | items ',' item { EXTEND($$, $1, $3); }
    ;

item
    : designator ':' choice { $$ = EXPR(@$, AST_ITEM, .item = {.direction = $1, .data = $3}); }
    | ALONG designator ':' choice { $$ = EXPR(@$, AST_ITEM, .item = {$1, $2, $4}); }
    ;

choice
    : expression
    | NIL { $$ = NAME($1); }
    | IF expression THEN choice ELSE choice { $$ = EXPR(@$, AST_CHOICE, .choice = {$2, $4, $6}); }
    | SHORT_IF condition choice ELSE choice { $$ = EXPR(@$, AST_CHOICE, .choice = {$2, $3, $5}); }
    ;

node
    : designator
    | WHOLE { $$ = EXPR(@$, AST_WHOLE, .number = $1); }
    | '(' arguments ')' { $$ = parenthesised(parser, node_span(&parser->base, &@$), $2); }
    ;

/* ---- Arguments */

optional_list
    : %empty { EMPTY($$); }
    | list
    ;

list: '(' optional_arguments ')' { $$ = $2; } ;

optional_arguments
    : %empty { EMPTY($$); }
    | arguments
    ;

arguments
    : argument { START($$, $1); }
    | arguments ',' argument { EXTEND($$, $1, $3); }
    ;

argument
    : plain_argument
    | NAME '=' plain_argument { $$ = EXPR(@$, AST_KEYWORD, .keyword = {$1, $3}); }
    ;

plain_argument
    : bound
    | triplet
    | triplet ALLOCATOR { $$ = $1; $$->triplet.allocator = $2; }
    | expression ALLOCATOR
      { $$ = TRIPLET(@$, EXPR(@1, AST_WHOLE, .number = 1), $1, .allocator = $2); }
    | '+' { $$ = EXPR(@$, AST_OPERATOR, .op = OP_ADD); }
    | AND { $$ = EXPR(@$, AST_OPERATOR, .op = OP_AND); }
    | OR { $$ = EXPR(@$, AST_OPERATOR, .op = OP_OR); }
    | '*' WHOLE { $$ = LITERAL(@$, LITERAL_LABEL, .bits = (uint64_t)$2); }
    ;

bound
    : expression
    | '*' { $$ = EXPR(@$, AST_OPERATOR, .op = OP_MULTIPLY); }
    ;

triplet
    : ':' { $$ = TRIPLET(@$, .low = NULL); }
    | ':' bound { $$ = TRIPLET(@$, .high = $2); }
    | ':' ':' expression { $$ = TRIPLET(@$, .step = $3); }
    | ':' bound ':' expression { $$ = TRIPLET(@$, .high = $2, .step = $4); }
    | expression ':' { $$ = TRIPLET(@$, .low = $1); }
    | expression ':' bound { $$ = TRIPLET(@$, .low = $1, .high = $3); }
    | expression ':' ':' expression { $$ = TRIPLET(@$, .low = $1, .step = $4); }
    | expression ':' bound ':' expression { $$ = TRIPLET(@$, .low = $1, .high = $3, .step = $5); }
    ;

/* ---- Expressions, from the loosest operators to the tightest */

expression
    : equivalence
    | expression DEFINED equivalence { $$ = EXPR(@$, AST_INFIX, .infix = {INFIX_DEFINED, $1, $3, $2.text}); }
    ;

equivalence
    : disjunction
    | equivalence EQV disjunction { $$ = INFIX(@$, INFIX_EQV, $1, $3); }
    | equivalence NEQV disjunction { $$ = INFIX(@$, INFIX_NEQV, $1, $3); }
    ;

disjunction
    : conjunction
    | disjunction OR conjunction { $$ = BINARY(@$, OP_OR, $1, $3); }
    ;

conjunction
    : negation
    | conjunction AND negation { $$ = BINARY(@$, OP_AND, $1, $3); }
    ;

negation
    : comparison
    | NOT negation { $$ = UNARY(@$, AST_NOT, $2); }
    ;

comparison
    : concatenation
    | concatenation COMPARISON concatenation { $$ = BINARY(@$, $2, $1, $3); }
    ;

concatenation
    : sum
    | concatenation CONCATENATE sum { $$ = INFIX(@$, INFIX_CONCATENATE, $1, $3); }
    ;

/* As in gfortran, a sign may follow another operator. */
sum
    : product
    | sign product { $$ = UNARY(@$, $1, $2); }
    | sum sign product { $$ = BINARY(@$, $2 == AST_PLUS ? OP_ADD : OP_SUBTRACT, $1, $3); }
    | sum sign sign product { $$ = BINARY(@$, $2 == AST_PLUS ? OP_ADD : OP_SUBTRACT, $1, UNARY(@4, $3, $4)); }
    ;

product
    : factor
    | product '*' signed_factor { $$ = BINARY(@$, OP_MULTIPLY, $1, $3); }
    | product '/' signed_factor { $$ = BINARY(@$, OP_DIVIDE, $1, $3); }
    ;

signed_factor
    : factor
    | sign factor { $$ = UNARY(@$, $1, $2); }
    ;

factor
    : operand
    | operand POWER signed_factor { $$ = INFIX(@$, INFIX_POWER, $1, $3); }
    ;

sign
    : '+' { $$ = AST_PLUS; }
    | '-' { $$ = AST_MINUS; }
    ;

operand
    : primary
    | designator OF node { $$ = EXPR(@$, AST_OF, .of = {$1, $3}); }
    | DEFINED primary { $$ = EXPR(@$, AST_INFIX, .infix = {INFIX_DEFINED, NULL, $2, $1.text}); }
    ;

primary
    : designator
    | literal
    | literal '_' kind { $$ = EXPR(@$, AST_KINDED, .kinded = {$1, $3}); }
    | STRING { $$ = EXPR(@$, AST_STRING, .string = $1); }
    | STRING '(' triplet ')'
      { $$ = EXPR(@$, AST_CALL, .call = {EXPR(@1, AST_STRING, .string = $1), ONLY(AstExpr *, $3)}); }
    | '(' arguments ')' { $$ = parenthesised(parser, node_span(&parser->base, &@$), $2); }
    | VALUES values VALUES_END { $$ = EXPR(@$, AST_CONSTRUCTOR, .constructor = {NULL, $2}); }
    | VALUES designator COLONS values VALUES_END { $$ = EXPR(@$, AST_CONSTRUCTOR, .constructor = {$2, $4}); }
    | '[' values ']' { $$ = EXPR(@$, AST_CONSTRUCTOR, .constructor = {NULL, $2}); }
    | '[' designator COLONS values ']' { $$ = EXPR(@$, AST_CONSTRUCTOR, .constructor = {$2, $4}); }
    ;

values
    : %empty { EMPTY($$); }
    | expression { START($$, (AstElement){.value = $1}); }
    | values ',' expression { EXTEND($$, $1, (AstElement){.value = $3}); }
    ;

literal
    : WHOLE { $$ = EXPR(@$, AST_WHOLE, .number = $1); }
    | BITS { $$ = LITERAL(@$, LITERAL_BITS, .bits = (uint64_t)$1); }
    | REAL { $$ = LITERAL(@$, LITERAL_REAL, .text = $1.text); }
    | LOGICAL { $$ = LITERAL(@$, LITERAL_LOGICAL, .text = $1.text); }
    ;

kind
    : WHOLE { $$ = EXPR(@$, AST_WHOLE, .number = $1); }
    | NAME { $$ = NAME($1); }
    ;

designator
    : NAME { $$ = NAME($1); }
    | designator list { $$ = EXPR(@$, AST_CALL, .call = {$1, $2}); }
    | designator '%' NAME { $$ = EXPR(@$, AST_SELECT, .select = {$1, $3}); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, LineParser *parser) {
    yysymbol_kind_t kinds[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int k = 0; k < count; k++)
        names[k] = yysymbol_name(kinds[k]);
    report_unexpected_in_line(parser, names, count < 0 ? 0 : (size_t)count);
    return 0;
}
