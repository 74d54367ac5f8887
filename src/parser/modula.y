/* The grammar of the Modula notation. Its actions only build nodes. */

%require "3.8"
%expect 0
%locations
%define api.prefix {modula_}
%define api.pure full
%define api.push-pull push
%define api.value.type union
%define api.location.type {Extent}
%define api.token.prefix {TOKEN_}
%define parse.error custom
%define parse.lac full
/* Otherwise recovery would reduce a statement list, and then drop it whole. */
%define lr.default-reduction accepting
%parse-param {Parser *parser}

%code requires {
#include "parser/syntax.h"
}

%code provides {
int modula_next_token(MODULA_STYPE *value, void *scanner);
// Whether the parser could go on with such a token.
bool modula_accepts(modula_pstate *state, int token);
}

%code {
#define PHRASE_PARSER parser
#include "parser/actions.h"

#define TYPE(...) NODE(AstType, __VA_ARGS__)
#define DECL(decl_kind, name, ...)                                                                 \
    MAKE(AstDecl, .kind = decl_kind, .names = {MAKE(Name, (name).text, (name).span), 1, 1},        \
         __VA_ARGS__)

// Bison calls this only when its stack is full.
static void modula_error(const Extent *extent, Parser *parser, const char *message) {
    (void)message;
    report_too_deep(parser, *extent);
}

// a[i, j] is a[i][j].
static AstExpr *subscripted(Parser *parser, Extent *at, AstExpr *base, AstExprs subscripts) {
    FOR_EACH (subscript, subscripts)
        base = EXPR(*at, AST_INDEX, .index = {base, *subscript});
    return base;
}
}

%token END_OF_FILE 0 "the end of the file"
%token <Name> NAME "a name"
%token <Wide> WHOLE "a whole number" CHAR "a character"
%token <double> REAL "a real number"
%token <Text> STRING "a string"
%token BECOMES "':='" UP_TO "'..'" ELLIPSIS "'...'" LESS_EQUAL "'<='" GREATER_EQUAL "'>='"
%token PRAGMA "'<*'" PRAGMA_END "'*>'" DOUBLE_EQUAL "'=='" BANG_EQUAL "'!='"
%token AND ARRAY BEGIN BY CASE CONST DEFINITION DEFNET DIV DO ELSE ELSIF END ENDEF EXIT EXPORT FOR
%token FORALL FROM IF IMPLEMENTATION IMPORT IN LOOP MOD MODULE NOT OF OR PARBEGIN PAREND POINTER
%token PROCEDURE QUALIFIED RECORD REPEAT RETURN SET THEN TO TYPE UNTIL VAR WHILE WITH
/* Names that are keywords only in their place. */
%token ALONG FORWARD IDENTIFY REM UNQUALIFIED
/* An OF that belongs to no ARRAY, SET or CASE. */
%token OF_NODE "'OF'"

%nterm <AstModule *> unit module module_rest
%nterm <Name> language allocator
%nterm <NameList> names tag
%nterm <AstImports> imports
%nterm <AstImport> import
%nterm <AstExports> exports
%nterm <AstBlock> block forall_block
%nterm <AstDecls> declarations definitions data_section constants types variables
%nterm <AstDecl *> constant type_declaration variable heading procedure
%nterm <AstPragmas> pragmas
%nterm <AstSignature *> signature parameter_list parameters result
%nterm <AstSignature *> type_signature formal_list formals
%nterm <AstParam> parameter formal
%nterm <bool> by_reference
%nterm <AstType *> type named_type simple_type formal_type dimensions
%nterm <AstFields> fields
%nterm <AstField *> field
%nterm <AstVariants> variants variant_list
%nterm <AstBody> statements else_part
%nterm <AstBody *> case_else
%nterm <AstStmt *> statement
%nterm <AstArms> arms
%nterm <AstIndices> indices
%nterm <AstElements> labels elements element_list
%nterm <AstElement> label element
%nterm <AstExprs> expressions arguments
%nterm <AstExpr *> head step expression sum signed_term term signed_factor factor designator
%nterm <AstExpr *> call name qualified_name operator
%nterm <AstExprs> subscripts items neighbours
%nterm <AstExpr *> subscript parenthesised of_node node item direction neighbour choice_rest
%nterm <AstDecl *> net
%nterm <AstNetRanges> net_ranges
%nterm <AstNetRange> net_range
%nterm <AstDirections> directions
%nterm <AstDirection> direction_declaration
%nterm <BinaryOp> relation add_operator multiply_operator
%nterm <AstUnaryOp> sign

%%

file
    : unit      { ADD(parser->modules, $1); }
    | unit unit { ADD(parser->modules, $1); ADD(parser->modules, $2); }
    ;

/* ---- Modules */

unit
    : module '.'                { $$ = $1; $$->kind = AST_PROGRAM; }
    | IMPLEMENTATION module '.' { $$ = $2; $$->kind = AST_IMPLEMENTATION; }
    | DEFINITION MODULE language NAME ';' imports exports definitions END NAME '.'
        { $$ = MAKE(AstModule, .kind = AST_DEFINITION, .language = $3, .name = $4, .imports = $6,
                    .exports = $7, .block.decls = $8, .end_name = $10); }
    ;

language
    : %empty     { $$ = (Name){0}; }
    | FOR STRING { $$ = (Name){arena_string(parser->arena, $2.bytes, $2.length),
                               extent_span(parser, @2)}; }
    ;

module
    : MODULE NAME priority ';' module_rest { $$ = $5; $$->name = $2; node_span(parser, &@$); }
    ;

priority
    : %empty
    | '[' expression ']' { (void)$2; }
    ;

module_rest
    : imports exports block NAME
        { $$ = MAKE(AstModule, .kind = AST_LOCAL, .imports = $1, .exports = $2, .block = $3,
                    .end_name = $4); }
    ;

imports
    : %empty                   { EMPTY($$); }
    | imports import ';'       { EXTEND($$, $1, $2); }
    | imports FROM error ';'   { $$ = $1; parser->lost_declarations = true; }
    | imports IMPORT error ';' { $$ = $1; parser->lost_declarations = true; }
    ;

import
    : IMPORT names           { $$ = (AstImport){.names = $2}; }
    | FROM NAME IMPORT names { $$ = (AstImport){$2, $4}; }
    ;

exports
    : %empty                       { $$ = (AstExports){0}; }
    | EXPORT names ';'             { $$ = (AstExports){$2, false}; }
    | EXPORT UNQUALIFIED names ';' { $$ = (AstExports){$3, false}; }
    | EXPORT QUALIFIED names ';'   { $$ = (AstExports){$3, true}; }
    ;

names
    : NAME           { START($$, $1); }
    | names ',' NAME { EXTEND($$, $1, $3); }
    ;

/* ---- Declarations */

block
    : declarations END                  { $$ = (AstBlock){.decls = $1}; }
    | declarations BEGIN statements END { $$ = (AstBlock){$1, $3}; }
    ;

declarations
    : %empty                     { EMPTY($$); }
    | declarations data_section  { $$ = $1; FOR_EACH (decl, $2) ADD($$, *decl); }
    | declarations procedure ';' { EXTEND($$, $1, $2); }
    | declarations net ';'       { EXTEND($$, $1, $2); }
    | declarations module ';'    { EXTEND($$, $1, DECL(AST_MODULE, $2->name, .module = $2)); }
    ;

definitions
    : %empty                   { EMPTY($$); }
    | definitions data_section { $$ = $1; FOR_EACH (decl, $2) ADD($$, *decl); }
    | definitions net ';'      { EXTEND($$, $1, $2); }
    | definitions heading      { EXTEND($$, $1, $2); }
    ;

data_section
    : CONST constants { $$ = $2; }
    | TYPE types      { $$ = $2; }
    | VAR variables   { $$ = $2; }
    ;

constants
    : %empty                 { EMPTY($$); }
    | constants constant ';' { EXTEND($$, $1, $2); }
    | constants error ';'    { $$ = $1; parser->lost_declarations = true; yyerrok; }
    ;

constant
    : NAME equals expression { $$ = DECL(AST_CONST, $1, .value = $3); }
    ;

types
    : %empty                     { EMPTY($$); }
    | types type_declaration ';' { EXTEND($$, $1, $2); }
    | types error ';'            { $$ = $1; parser->lost_declarations = true; yyerrok; }
    ;

type_declaration
    : NAME             { $$ = DECL(AST_TYPE, $1, .type = NULL); }
    | NAME equals type { $$ = DECL(AST_TYPE, $1, .type = $3); }
    ;

variables
    : %empty                 { EMPTY($$); }
    | variables variable ';' { EXTEND($$, $1, $2); }
    | variables error ';'    { $$ = $1; parser->lost_declarations = true; yyerrok; }
    ;

variable
    : names ':' type { $$ = MAKE(AstDecl, .kind = AST_VAR, .names = $1, .type = $3); }
    ;

equals
    : '='
    | BECOMES { report_slip(parser, @1, "=", "a declaration"); }
    ;

/* ---- Procedures */

procedure
    : heading block NAME
        { $$ = $1; $$->proc->block = MAKE(AstBlock, $2.decls, $2.body); $$->proc->end_name = $3;
          node_span(parser, &@$); }
    | heading FORWARD { $$ = $1; }
    ;

heading
    : PROCEDURE NAME signature ';' pragmas
        { $$ = DECL(AST_PROC, $2, .proc = MAKE(AstProc, .signature = $3, .pragmas = $5)); }
    ;

pragmas
    : %empty                              { EMPTY($$); }
    | pragmas PRAGMA NAME PRAGMA_END      { EXTEND($$, $1, (AstPragma){.word = $3}); }
    | pragmas PRAGMA NAME NAME PRAGMA_END { EXTEND($$, $1, (AstPragma){$3, $4}); }
    ;

signature
    : %empty                        { $$ = MAKE(AstSignature, 0); }
    | '(' parameter_list ')' result { $$ = $4; $$->params = $2->params;
                                      $$->is_variadic = $2->is_variadic; }
    | '(' error ')' result          { $$ = $4; parser->lost_declarations = true; }
    ;

parameter_list
    : %empty                  { $$ = MAKE(AstSignature, 0); }
    | parameters
    | parameters ';' ELLIPSIS { $$ = $1; $$->is_variadic = true; }
    ;

parameters
    : parameter                { $$ = MAKE(AstSignature, 0); ADD($$->params, $1); }
    | parameters ';' parameter { $$ = $1; ADD($$->params, $3); }
    ;

parameter
    : by_reference names ':' formal_type { $$ = (AstParam){$2, $4, $1}; }
    ;

by_reference
    : %empty { $$ = false; }
    | VAR    { $$ = true; }
    ;

formal_type
    : named_type
    | ARRAY OF formal_type { $$ = TYPE(@$, AST_OPEN_ARRAY, .element = $3); }
    ;

result
    : %empty                 { $$ = MAKE(AstSignature, 0); }
    | ':' named_type         { $$ = MAKE(AstSignature, .result = $2); }
    | ':' '[' named_type ']' { $$ = MAKE(AstSignature, .result = $3, .result_is_optional = true); }
    ;

/* ---- Nets */

net
    : DEFNET NAME '(' net_ranges ')' NAME '=' '(' directions ')'
      NAME '(' names ')' '=' '(' neighbours ')' ENDEF
        { $$ = DECL(AST_NET, $2, .net = MAKE(AstNet, $4, $9, $13, $17));
          require_word(parser, $6, "DIR"); require_word(parser, $11, "NEIGHBOR"); }
    | DEFNET NAME error ENDEF
        { $$ = DECL(AST_NET, $2, .net = NULL); parser->lost_declarations = true; }
    ;

net_ranges
    : net_range                { START($$, $1); }
    | net_ranges ';' net_range { EXTEND($$, $1, $3); }
    | net_ranges ',' net_range { EXTEND($$, $1, $3); }
    ;

net_range
    : NAME '=' expression ':' expression { $$ = (AstNetRange){$1, $3, $5}; }
    ;

directions
    : direction_declaration                { START($$, $1); }
    | directions ',' direction_declaration { EXTEND($$, $1, $3); }
    ;

direction_declaration
    : NAME                   { $$ = (AstDirection){.name = $1}; }
    | NAME '(' net_range ')' { $$ = (AstDirection){$1, $3}; }
    ;

neighbours
    : name ':' neighbour
        { START($$, EXPR(@$, AST_ITEM, .item = {.direction = $1, .data = $3})); }
    | neighbours ',' name ':' neighbour
        { EXTEND($$, $1, EXPR(@5, AST_ITEM, .item = {.direction = $3, .data = $5})); }
    ;

neighbour
    : expression
    | IF expression THEN neighbour choice_rest
        { $$ = EXPR(@$, AST_CHOICE, .choice = {$2, $4, $5}); }
    ;

choice_rest
    : ELSE neighbour { $$ = $2; }
    | ELSIF expression THEN neighbour choice_rest
        { $$ = EXPR(@$, AST_CHOICE, .choice = {$2, $4, $5}); }
    ;

/* ---- Types */

type
    : simple_type
    | ARRAY dimensions         { $$ = $2; $$->span = extent_span(parser, @$); }
    | RECORD fields END        { $$ = TYPE(@$, AST_RECORD, .fields = $2); }
    | SET OF simple_type       { $$ = TYPE(@$, AST_SET, .element = $3); }
    | POINTER TO type          { $$ = TYPE(@$, AST_POINTER, .element = $3); }
    | PROCEDURE type_signature { $$ = TYPE(@$, AST_PROC_TYPE, .signature = $2); }
    ;

named_type
    : qualified_name { $$ = TYPE(@$, AST_NAMED_TYPE, .name = $1); }
    ;

simple_type
    : named_type
    | '(' names ')' { $$ = TYPE(@$, AST_ENUMERATION, .members = $2); }
    | '[' expression UP_TO expression ']'
        { $$ = TYPE(@$, AST_SUBRANGE, .subrange = {NULL, $2, $4}); }
    | qualified_name '[' expression UP_TO expression ']'
        { $$ = TYPE(@$, AST_SUBRANGE, .subrange = {$1, $3, $5}); }
    ;

dimensions
    : simple_type allocator OF type        { $$ = TYPE(@$, AST_ARRAY, .array = {$1, $4, $2}); }
    | simple_type allocator ',' dimensions { $$ = TYPE(@$, AST_ARRAY, .array = {$1, $4, $2}); }
    ;

allocator
    : %empty { $$ = (Name){0}; }
    | NAME
    ;

fields
    : field            { EMPTY($$); if ($1) ADD($$, $1); }
    | fields ';' field { $$ = $1; if ($3) ADD($$, $3); }
    ;

field
    : %empty         { $$ = NULL; }
    | names ':' type { $$ = MAKE(AstField, .names = $1, .type = $3); }
    | CASE tag named_type OF variants END
        { $$ = MAKE(AstField, $2, $3, $5); node_span(parser, &@$); }
    | CASE named_type OF variants END
        { $$ = MAKE(AstField, .type = $2, .variants = $4); node_span(parser, &@$); }
    | error          { $$ = NULL; parser->lost_declarations = true; }
    ;

tag
    : ':'      { EMPTY($$); }
    | NAME ':' { START($$, $1); }
    ;

variants
    : variant_list
    | variant_list ELSE fields { EXTEND($$, $1, (AstVariant){.fields = $3}); }
    ;

variant_list
    : %empty                             { EMPTY($$); }
    | labels ':' fields                  { START($$, (AstVariant){$1, $3}); }
    | variant_list '|'                   { $$ = $1; }
    | variant_list '|' labels ':' fields { EXTEND($$, $1, (AstVariant){$3, $5}); }
    ;

type_signature
    : %empty                     { $$ = MAKE(AstSignature, 0); }
    | '(' formal_list ')' result { $$ = $4; $$->params = $2->params; }
    ;

formal_list
    : %empty { $$ = MAKE(AstSignature, 0); }
    | formals
    ;

formals
    : formal             { $$ = MAKE(AstSignature, 0); ADD($$->params, $1); }
    | formals ',' formal { $$ = $1; ADD($$->params, $3); }
    ;

formal
    : by_reference formal_type { $$ = (AstParam){.type = $2, .by_reference = $1}; }
    ;

/* ---- Statements */

statements
    : statement                { EMPTY($$); if ($1) ADD($$, $1); yyerrok; }
    | statements ';' statement { $$ = $1; if ($3) ADD($$, $3); yyerrok; }
    ;

statement
    : %empty                        { $$ = NULL; }
    | error                         { $$ = NULL; }
    | designator becomes expression { $$ = STMT(@$, AST_ASSIGN, .assign = {$1, $3}); }
    | call BECOMES expression       { $$ = STMT(@$, AST_ASSIGN, .assign = {$1, $3}); }
    | of_node becomes expression    { $$ = STMT(@$, AST_ASSIGN, .assign = {$1, $3}); }
    | call                          { $$ = STMT(@$, AST_CALL_STMT, .call = $1); }
    | designator
        { $$ = STMT(@$, AST_CALL_STMT, .call = EXPR(@1, AST_CALL, .call.callee = $1)); }
    | IF head THEN statements else_part END { $$ = STMT(@$, AST_IF, .branch = {$2, $4, $5}); }
    | CASE head OF arms case_else END       { $$ = STMT(@$, AST_CASE, .select = {$2, $4, $5}); }
    | WHILE head DO statements END          { $$ = STMT(@$, AST_WHILE, .loop = {$2, $4}); }
    | REPEAT statements UNTIL head          { $$ = STMT(@$, AST_REPEAT, .loop = {$4, $2}); }
    | LOOP statements END                   { $$ = STMT(@$, AST_LOOP, .loop.body = $2); }
    | FOR name becomes expression TO expression step DO statements END
        { $$ = STMT(@$, AST_FOR, .count = {$2, $4, $6, $7, $9}); }
    | FOR error DO statements END           { $$ = NULL; (void)$4; }
    | WITH head DO statements END           { $$ = STMT(@$, AST_WITH, .with = {$2, $4}); }
    | WITH VAR variables DO statements END  { $$ = STMT(@$, AST_BLOCK, .block = {$3, $5}); }
    | WITH VAR variables variable DO statements END
        { ADD($3, $4); $$ = STMT(@$, AST_BLOCK, .block = {$3, $6}); }
    | EXIT                                  { $$ = STMT(@$, AST_EXIT, .value = NULL); }
    | RETURN                                { $$ = STMT(@$, AST_RETURN, .value = NULL); }
    | RETURN expression                     { $$ = STMT(@$, AST_RETURN, .value = $2); }
    | FORALL indices IN NAME forall_block END { $$ = STMT(@$, AST_FORALL, .forall = {$2, $4, $5}); }
    | FORALL error IN NAME forall_block END { $$ = NULL; (void)$4; (void)$5; }
    | PARBEGIN forall_block PAREND
        { $$ = STMT(@$, AST_PART, .part = {$2, extent_span(parser, @1), extent_span(parser, @3)}); }
    | IDENTIFY call '=' call        { $$ = STMT(@$, AST_IDENTIFY, .assign = {$2, $4}); }
    ;

becomes
    : BECOMES
    | '=' { report_slip(parser, @1, ":=", "an assignment"); }
    ;

head
    : expression
    | error { $$ = EXPR(@$, AST_INVALID, .name = NULL); }
    ;

else_part
    : %empty                                { EMPTY($$); }
    | ELSE statements                       { $$ = $2; }
    | ELSIF head THEN statements else_part  { START($$, STMT(@$, AST_IF, .branch = {$2, $4, $5})); }
    ;

arms
    : %empty                         { EMPTY($$); }
    | labels ':' statements          { START($$, (AstArm){$1, $3}); }
    | arms '|'                       { $$ = $1; }
    | arms '|' labels ':' statements { EXTEND($$, $1, (AstArm){$3, $5}); }
    ;

case_else
    : %empty          { $$ = NULL; }
    | ELSE statements { $$ = MAKE(AstBody, $2.items, $2.count, $2.capacity); }
    ;

labels
    : label            { START($$, $1); }
    | labels ',' label { EXTEND($$, $1, $3); }
    ;

label
    : expression                  { $$ = (AstElement){.value = $1}; }
    | expression UP_TO expression { $$ = (AstElement){.value = $1, .last = $3}; }
    ;

step
    : %empty        { $$ = NULL; }
    | BY expression { $$ = $2; }
    ;

indices
    : NAME ':' simple_type             { START($$, (AstIndex){$1, $3}); }
    | indices ',' NAME ':' simple_type { EXTEND($$, $1, (AstIndex){$3, $5}); }
    ;

forall_block
    : statements                     { $$ = (AstBlock){.body = $1}; }
    | VAR variables BEGIN statements { $$ = (AstBlock){$2, $4}; }
    ;

/* ---- Expressions */

expression
    : sum
    | sum relation sum { $$ = BINARY(@$, $2, $1, $3); }
    ;

sum
    : signed_term
    | sum add_operator signed_term { $$ = BINARY(@$, $2, $1, $3); }
    ;

signed_term
    : term
    | sign term { $$ = UNARY(@$, $1, $2); }
    ;

term
    : factor
    | term multiply_operator signed_factor { $$ = BINARY(@$, $2, $1, $3); }
    ;

signed_factor
    : factor
    | sign factor { $$ = UNARY(@$, $1, $2); }
    ;

factor
    : WHOLE                       { $$ = EXPR(@$, AST_WHOLE, .number = $1); }
    | CHAR                        { $$ = EXPR(@$, AST_CHAR, .number = $1); }
    | REAL                        { $$ = EXPR(@$, AST_REAL, .real = $1); }
    | STRING                      { $$ = EXPR(@$, AST_STRING, .string = $1); }
    | designator
    | call
    | '{' elements '}'            { $$ = EXPR(@$, AST_CONSTRUCTOR, .constructor = {NULL, $2}); }
    | designator '{' elements '}' { $$ = EXPR(@$, AST_CONSTRUCTOR, .constructor = {$1, $3}); }
    | parenthesised
    | of_node
    | NOT factor                  { $$ = UNARY(@$, AST_NOT, $2); }
    ;

parenthesised
    : '(' expression ')' { $$ = $2; $$->span = node_span(parser, &@$); }
    | '(' expression ',' expressions ')'
        { $$ = EXPR(@$, AST_TUPLE, .tuple = {0}); ADD($$->tuple, $2);
          FOR_EACH (member, $4) ADD($$->tuple, *member); }
    ;

of_node
    : designator OF_NODE node { $$ = EXPR(@$, AST_OF, .of = {$1, $3}); }
    ;

node
    : WHOLE { $$ = EXPR(@$, AST_WHOLE, .number = $1); }
    | designator
    | call
    | parenthesised
    ;

subscripts
    : subscript                { START($$, $1); }
    | subscripts ',' subscript { EXTEND($$, $1, $3); }
    ;

subscript
    : expression
    | expression UP_TO expression { $$ = EXPR(@$, AST_SECTION, .section = {$1, $3}); }
    ;

designator
    : name
    | designator '.' NAME            { $$ = EXPR(@$, AST_SELECT, .select = {$1, $3}); }
    | designator '[' subscripts ']'  { $$ = subscripted(parser, &@$, $1, $3); }
    | designator '^'                 { $$ = EXPR(@$, AST_DEREF, .pointer = $1); }
    | call '.' NAME                  { $$ = EXPR(@$, AST_SELECT, .select = {$1, $3}); }
    | call '[' subscripts ']'        { $$ = subscripted(parser, &@$, $1, $3); }
    | call '^'                       { $$ = EXPR(@$, AST_DEREF, .pointer = $1); }
    ;

call
    : designator '(' arguments ')' { $$ = EXPR(@$, AST_CALL, .call = {$1, $3}); }
    ;

name
    : NAME { $$ = EXPR(@$, AST_NAME, .name = $1.text); }
    ;

qualified_name
    : name
    | qualified_name '.' NAME { $$ = EXPR(@$, AST_SELECT, .select = {$1, $3}); }
    ;

arguments
    : %empty                   { EMPTY($$); }
    | expressions
    | items
    | operator ',' expressions { START($$, $1); FOR_EACH (arg, $3) ADD($$, *arg); }
    ;

items
    : item           { START($$, $1); }
    | items ',' item { EXTEND($$, $1, $3); }
    ;

item
    : direction ':' expression
        { $$ = EXPR(@$, AST_ITEM, .item = {.direction = $1, .data = $3}); }
    | ALONG direction ':' expression
        { $$ = EXPR(@$, AST_ITEM, .item = {{"ALONG", extent_span(parser, @1)}, $2, $4}); }
    ;

direction
    : designator
    | call
    ;

operator
    : add_operator      { $$ = EXPR(@$, AST_OPERATOR, .op = $1); }
    | multiply_operator { $$ = EXPR(@$, AST_OPERATOR, .op = $1); }
    ;

expressions
    : expression                 { START($$, $1); }
    | expressions ',' expression { EXTEND($$, $1, $3); }
    ;

elements
    : %empty { EMPTY($$); }
    | element_list
    ;

element_list
    : element                  { START($$, $1); }
    | element_list ',' element { EXTEND($$, $1, $3); }
    ;

element
    : label
    | expression BY expression { $$ = (AstElement){.value = $1, .repeat = $3}; }
    ;

relation
    : '='           { $$ = OP_EQUAL; }
    | '#'           { $$ = OP_UNEQUAL; }
    | '<'           { $$ = OP_LESS; }
    | LESS_EQUAL    { $$ = OP_LESS_EQUAL; }
    | '>'           { $$ = OP_GREATER; }
    | GREATER_EQUAL { $$ = OP_GREATER_EQUAL; }
    | IN            { $$ = OP_IN; }
    | DOUBLE_EQUAL  { $$ = OP_EQUAL; report_slip(parser, @1, "=", "a comparison"); }
    | BANG_EQUAL    { $$ = OP_UNEQUAL; report_slip(parser, @1, "#", "a comparison"); }
    ;

add_operator
    : '+' { $$ = OP_ADD; }
    | '-' { $$ = OP_SUBTRACT; }
    | OR  { $$ = OP_OR; }
    ;

multiply_operator
    : '*' { $$ = OP_MULTIPLY; }
    | '/' { $$ = OP_DIVIDE; }
    | DIV { $$ = OP_DIV; }
    | MOD { $$ = OP_MOD; }
    | REM { $$ = OP_REM; }
    | AND { $$ = OP_AND; }
    ;

sign
    : '+' { $$ = AST_PLUS; }
    | '-' { $$ = AST_MINUS; }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t kinds[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int k = 0; k < count; k++)
        names[k] = yysymbol_name(kinds[k]);
    report_unexpected(parser, names, count < 0 ? 0 : (size_t)count);
    return 0;
}

bool modula_accepts(modula_pstate *state, int token) {
    yysymbol_kind_t kinds[YYNTOKENS];
    int count = yypstate_expected_tokens(state, kinds, YYNTOKENS);
    for (int k = 0; k < count; k++)
        if (kinds[k] == YYTRANSLATE(token))
            return true;
    return false;
}
