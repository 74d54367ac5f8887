/* The tokens of one Fortran statement. Keywords are recognised only where a statement starts and is
 * no assignment, and need no blank after them, because fixed form has none. */

%top{
#include "parser/fortran.h"
}

%option reentrant nodefault noyywrap 8bit never-interactive noinput nounput warn case-insensitive
%option prefix="fortran_" extra-type="FortranLexer *"

%{
#include <ctype.h>

#define YY_DECL int fortran_next_token(FORTRAN_STYPE *value, yyscan_t yyscanner)
#define YY_USER_ACTION                                                                             \
    yyextra->start = yyextra->end;                                                                 \
    yyextra->end += (size_t)yyleng;
// Gives back all but the first characters of the match.
#define KEEP(count) (yyextra->end = yyextra->start + (count)); yyless((int)(yyextra->end - yyextra->start))

#define KEYWORD(token) BEGIN(OPERANDS); return token
#define NAMED(token) value->F_NAME = fortran_name(yyextra); return token
#define NAMED_KEYWORD(token) BEGIN(OPERANDS); NAMED(token)
// The statement goes on with another after its parentheses.
#define GUARD(token) yyextra->awaits_keyword = true; KEYWORD(token)
#define TYPE(base) BEGIN(SIZE); value->F_TYPE = base; return F_TYPE
#define END(kind) value->F_END = kind; KEYWORD(F_END)
#define COMPARE(op) value->F_COMPARISON = op; return F_COMPARISON
#define REFUSE(what, hint) fortran_refuse(yyextra, what, hint); return F_FORTRAN_error
#define OPEN(bracket) PUSH(yyextra->diagnostics->arena, &yyextra->brackets, bracket)

static bool follows_operand(const FortranLexer *lexer) {
    int token = lexer->previous;
    return token == F_NAME || token == F_WHOLE || token == F_REAL || token == F_STRING ||
           token == F_LOGICAL || token == F_NIL || token == ')' || token == ']' ||
           token == F_VALUES_END;
}

static bool is_inside(const FortranLexer *lexer, char bracket) {
    return lexer->brackets.count > 0 && LAST(lexer->brackets) == bracket;
}

static bool in_net(const FortranLexer *lexer) {
    return lexer->first == F_DEFNET;
}

static bool is_next(const FortranLexer *lexer, const char *characters) {
    char next = *after_blanks(fortran_rest(lexer));
    return next && strchr(characters, next);
}
%}

%x TAG KEYWORDS SIZE LOOP OPERANDS FORMAT

_        [ \n]*
name     [a-z][a-z0-9_$]*
digits   [0-9]+
exponent [edq][-+]?{digits}
follower [\x80-\xBF]
dotted   "."[a-z]+"."
operator "+"|"-"|"*"|"/"|"**"|"//"|"=="|"/="|"<"|"<="|">"|">="|{dotted}

%%

<INITIAL,KEYWORDS,SIZE,LOOP>[ \n]+ {}

<INITIAL>{
    ":" {}
    . {
        KEEP(0);
        const char *text = fortran_rest(yyextra);
        bool assigns = is_assignment_text(text, yyextra->reader->has_nets);
        yyextra->in_heading = !assigns && !yyextra->first && starts_function(yyextra, text);
        BEGIN(!yyextra->first && starts_tag(text, false) ? TAG : assigns ? OPERANDS : KEYWORDS);
    }
}
<TAG>{name} { BEGIN(INITIAL); NAMED(F_TAG); }

<KEYWORDS>{
    program                    { KEYWORD(F_PROGRAM); }
    module                     { KEYWORD(F_MODULE); }
    module{_}procedure/[ :a-z] { KEYWORD(F_MODULE_PROCEDURE); }
    block{_}data               { KEYWORD(F_BLOCK_DATA); }
    subroutine                 { KEYWORD(F_SUBROUTINE); }
    function                   { yyextra->in_heading = false; KEYWORD(F_FUNCTION); }
    recursive|pure|impure|elemental { NAMED(F_PREFIX); }
    contains                   { KEYWORD(F_CONTAINS); }
    (abstract{_})?interface    { KEYWORD(F_INTERFACE); }
    use({_},{_}(non_)?intrinsic)? { KEYWORD(F_USE); }
    implicit                   { return F_IMPLICIT; }
    none                       { KEYWORD(F_NONE); }
    parameter                  { NAMED_KEYWORD(F_PARAMETER); }
    common                     { NAMED_KEYWORD(F_COMMON); }
    data                       { KEYWORD(F_DATA); }
    type                       { KEYWORD(F_TYPE_DEFINITION); }
    intent/{_}"("              { NAMED_KEYWORD(F_ATTRIBUTE); }
    dimension|allocatable|optional|save|external|intrinsic|public|private|target|value|volatile |
    protected|sequence|import  { NAMED_KEYWORD(F_ATTRIBUTE); }

    integer                    { TYPE(BASE_INTEGER); }
    real                       { TYPE(BASE_REAL); }
    double{_}precision         { TYPE(BASE_DOUBLE); }
    complex                    { TYPE(BASE_COMPLEX); }
    double{_}complex           { TYPE(BASE_DOUBLE_COMPLEX); }
    logical                    { TYPE(BASE_LOGICAL); }
    character                  { TYPE(BASE_CHARACTER); }
    semaphore                  { TYPE(BASE_SEMAPHORE); }
    type/{_}"("                { TYPE(BASE_DERIVED); }
    procedure/{_}"("           { TYPE(BASE_PROCEDURE); }
    procedure                  { KEYWORD(F_MODULE_PROCEDURE); }

    if                         { GUARD(F_IF); }
    then                       { KEYWORD(F_THEN); }
    else{_}if{_}"("            { KEEP(yyleng - 1); GUARD(F_ELSE_IF); }
    else                       { KEYWORD(F_ELSE); }
    select{_}case              { KEYWORD(F_SELECT); }
    case                       { KEYWORD(F_CASE); }
    case{_}default             { KEYWORD(F_DEFAULT); }
    do                         { BEGIN(LOOP); return F_DO; }
    exit                       { KEYWORD(F_EXIT); }
    cycle                      { KEYWORD(F_CYCLE); }
    go{_}to                    { KEYWORD(F_GOTO); }
    go{_}to{_}[a-z]            { REFUSE("assigned GOTO", "use a computed GOTO or SELECT CASE"); }
    continue                   { KEYWORD(F_CONTINUE); }
    call                       { KEYWORD(F_CALL); }
    return                     { KEYWORD(F_RETURN); }
    block                      { KEYWORD(F_BLOCK); }
    where                      { GUARD(F_WHERE); }
    else{_}where               { KEYWORD(F_ELSEWHERE); }
    forall                     { GUARD(F_FORALL); }
    in{_}sync                  { value->F_MODE = SWEEP_SYNC; KEYWORD(F_MODE); }
    in{_}parallel              { value->F_MODE = SWEEP_PARALLEL; KEYWORD(F_MODE); }

    format/{_}"("              { BEGIN(FORMAT); NAMED(F_BARE_COMMAND); }
    print|stop|error{_}stop    { NAMED_KEYWORD(F_BARE_COMMAND); }
    write|open|close|inquire|allocate|deallocate { NAMED_KEYWORD(F_COMMAND); }
    read|rewind|backspace|end{_}file|flush {
        NAMED_KEYWORD(is_next(yyextra, "(") ? F_COMMAND : F_BARE_COMMAND);
    }

    end                        { END(END_ANY_UNIT); }
    end{_}program              { END(END_PROGRAM); }
    end{_}module               { END(END_MODULE); }
    end{_}block{_}data         { END(END_BLOCK_DATA); }
    end{_}subroutine           { END(END_SUBROUTINE); }
    end{_}function             { END(END_FUNCTION); }
    end{_}interface            { END(END_INTERFACE); }
    end{_}type                 { END(END_TYPE); }
    end{_}if                   { END(END_IF); }
    end{_}select               { END(END_SELECT); }
    end{_}do                   { END(END_DO); }
    end{_}block                { END(END_BLOCK); }
    end{_}where                { END(END_WHERE); }
    end{_}forall               { END(END_FORALL); }
    parend                     { END(END_PARALLEL_PART); }

    defnet                     { yyextra->names_directions = true; KEYWORD(F_DEFNET); }
    identify                   { KEYWORD(F_IDENTIFY); }
    parbegin                   { KEYWORD(F_PARBEGIN); }
    send|receive               { yyextra->names_directions = true; NAMED_KEYWORD(F_TRANSFER); }

    equivalence       { REFUSE(NULL, "pass the array to a procedure that gives it another shape"); }
    entry             { REFUSE(NULL, "write a procedure for each entry, with their data in a module"); }
    pointer|nullify   { REFUSE(NULL, "use an ALLOCATABLE array, and subscripts for links"); }
    assign/{_}[0-9]   { REFUSE("ASSIGN, for an assigned GOTO,", "use a computed GOTO"); }
    class             { REFUSE("CLASS, like all of Fortran 2003's objects,", "use TYPE"); }
    select{_}type     { REFUSE("SELECT TYPE, like all of Fortran 2003's objects,", NULL); }
    codimension|critical|sync{_}(all|images|memory)|(un)?lock|event{_}(post|wait) {
        REFUSE("a coarray statement", "DEFNET and PARBEGIN give each node its own variables");
    }
    namelist|pause|associate|enum|submodule|bind|byte|structure|record|encode|decode|generic|final |
    asynchronous|contiguous|select{_}rank { REFUSE(NULL, NULL); }
    end{_}(associate|enum|submodule|critical|structure) { yyextra->failed = true; return F_FORTRAN_error; }
    "#"               { REFUSE("the C preprocessor", "-D NAME=VALUE sets a PARAMETER"); }
    .                 { KEEP(0); BEGIN(OPERANDS); }
}

 /* Digits stand alone here, so that REAL*8D1 and DO10E1=1,5 hold no real number. */
<SIZE>{
    "*"{_}{digits}({_},)? {
        bool has_attributes = strstr(yyextra->statement->text.items, "::");
        KEEP(yyleng - (has_attributes && yytext[yyleng - 1] == ','));
        BEGIN(yyextra->in_heading ? KEYWORDS : OPERANDS);
        value->F_SIZE = fortran_whole(yyextra);
        return F_SIZE;
    }
    [(*] { KEEP(0); yyextra->awaits_keyword = yyextra->in_heading; BEGIN(OPERANDS); }
    .    { KEEP(0); BEGIN(yyextra->in_heading ? KEYWORDS : OPERANDS); }
}
<LOOP>{
    {digits}({_},)?     { value->F_WHOLE = fortran_whole(yyextra); return F_WHOLE; }
    while/{_}"("        { KEYWORD(F_WHILE); }
    concurrent/{_}"("   { KEYWORD(F_CONCURRENT); }
    .                   { KEEP(0); BEGIN(OPERANDS); }
}

<FORMAT>(.|\n)+ {
    value->F_STRING = (Text){arena_string(yyextra->diagnostics->arena, yytext, yyleng), yyleng};
    return F_STRING;
}

<OPERANDS>{
    " "+ {}
    \n {
        if (yyextra->names_directions && yyextra->brackets.count == 1 && follows_operand(yyextra) &&
            starts_tag(fortran_rest(yyextra), true))
            return ',';
    }

    {digits}{dotted}? { KEEP(strspn(yytext, "0123456789")); value->F_WHOLE = fortran_whole(yyextra); return F_WHOLE; }
    [boz](\'[0-9a-f]+\'|\"[0-9a-f]+\") { value->F_BITS = fortran_based_whole(yyextra); return F_BITS; }
    ({digits}"."[0-9]*|"."{digits}){exponent}?|{digits}{exponent} { NAMED(F_REAL); }
    {digits}h         { REFUSE("a Hollerith constant outside a FORMAT", "write a string in quotes"); }
    ".true."|".false." { NAMED(F_LOGICAL); }
    \'([^'\n]|\'\')*\' |
    \"([^"\n]|\"\")*\" { value->F_STRING = fortran_string(yyextra); return F_STRING; }

    ".not."           { return F_NOT; }
    ".and."           { return F_AND; }
    ".or."            { return F_OR; }
    ".eqv."           { return F_EQV; }
    ".neqv."|".xor."  { return F_NEQV; }
    ".eq."|"=="       { COMPARE(OP_EQUAL); }
    ".ne."|"/="|"≠"   { COMPARE(OP_UNEQUAL); }
    ".lt."|"<"        { COMPARE(OP_LESS); }
    ".le."|"<="|"≤"   { COMPARE(OP_LESS_EQUAL); }
    ".gt."|">"        { COMPARE(OP_GREATER); }
    ".ge."|">="|"≥"   { COMPARE(OP_GREATER_EQUAL); }
    {dotted}          { NAMED(F_DEFINED); }
    "**"              { return F_POWER; }
    "//"              { return F_CONCATENATE; }
    ":="              { return '='; }
    "=>" {
        if (yyextra->first == F_USE)
            return F_RENAMES;
        REFUSE("POINTER assignment", NULL);
    }
    "::" {
        if (!is_inside(yyextra, '('))
            return F_COLONS;
        KEEP(1);
        return ':';
    }

    "("{_}"/"{_}[^=/] { KEEP(strcspn(yytext, "/") + 1); OPEN('['); return F_VALUES; }
    "/"{_}")" {
        if (!is_inside(yyextra, '[')) {
            KEEP(1);
            return '/';
        }
        yyextra->brackets.count--;
        return F_VALUES_END;
    }
    "[" {
        if (yyextra->previous == F_NAME) {
            REFUSE("a coarray", "subscripts stand in parentheses");
        }
        OPEN('[');
        return '[';
    }
    "(" { OPEN('('); return '('; }
    [)\]] {
        yyextra->brackets.count -= yyextra->brackets.count > 0;
        if (yyextra->brackets.count == 0 && yyextra->awaits_keyword) {
            yyextra->awaits_keyword = false;
            BEGIN(yyextra->in_heading ? KEYWORDS : INITIAL);
        }
        return yytext[0];
    }
    "," {
        if (yyextra->first == F_IMPLICIT && yyextra->brackets.count == 0)
            BEGIN(KEYWORDS);
        return ',';
    }
    ";"          { return in_net(yyextra) ? ',' : ';'; }
    [-+*/=:%_]   { return yytext[0]; }

    /* Words that are special only in their place. */
    operator{_}"("{_}({operator}){_}")" |
    assignment{_}"("{_}"="{_}")" { value->F_NAME = fortran_operator_name(yyextra); return F_NAME; }
    in" "out/{_}")"              { NAMED(F_NAME); }
    local|spread|cycle|random|sblock|cblock {
        NAMED(follows_operand(yyextra) && is_inside(yyextra, '(') ? F_ALLOCATOR : F_NAME);
    }
    of {
        bool has_node = !is_next(yyextra, "=,)+-*/") && *after_blanks(fortran_rest(yyextra));
        NAMED(yyextra->reader->has_nets && follows_operand(yyextra) && has_node ? F_OF : F_NAME);
    }
    along {
        bool has_direction = isalpha((unsigned char)*after_blanks(fortran_rest(yyextra)));
        NAMED(yyextra->names_directions && has_direction ? F_ALONG : F_NAME);
    }
    if   { NAMED(!in_net(yyextra) ? F_NAME : neighbour_has_then(fortran_rest(yyextra)) ? F_IF : F_SHORT_IF); }
    then { NAMED(in_net(yyextra) ? F_THEN : F_NAME); }
    else { NAMED(in_net(yyextra) ? F_ELSE : F_NAME); }
    nil  { NAMED(in_net(yyextra) ? F_NIL : F_NAME); }
    dir        { NAMED(in_net(yyextra) && yyextra->previous == ')' ? F_DIR : F_NAME); }
    neighbou?r { NAMED(in_net(yyextra) && yyextra->previous == ')' ? F_NEIGHBOR : F_NAME); }
    endef      { NAMED(in_net(yyextra) ? F_ENDEF : F_NAME); }
    {name}     { NAMED(F_NAME); }

}

<*>[\xC2-\xF4]{follower}+|.|\n { fortran_bad_character(yyextra); return F_FORTRAN_error; }

%%
