/* The tokens of the Modula notation. Words that are special only in their place, such as SYNC,
 * REM and FORWARD, are names here. */

%top{
#include "parser/modula.h"
}

%option reentrant nodefault noyywrap 8bit never-interactive noinput nounput warn
%option prefix="modula_" extra-type="Lexer *"

%{
#define YY_DECL int modula_next_token(MODULA_STYPE *value, yyscan_t yyscanner)
#define YY_USER_ACTION                                                                             \
    yyextra->span.start = yyextra->span.end;                                                       \
    yyextra->span.end += (uint32_t)yyleng;
#define SKIP_UNTIL_CLOSED(state) (yyextra->opening = yyextra->span, BEGIN(state))

static int name_token(MODULA_STYPE *value, const Lexer *lexer, const char *text) {
    value->TOKEN_NAME = (Name){text, lexer->span};
    return TOKEN_NAME;
}

static Text between_quotes(Span span) {
    return (Text){span.source->text + span.start + 1, span.end - span.start - 2};
}
%}

%x COMMENT OTHER_PRAGMA
%s COLLECTIVE PRAGMA

space    [ \t\r\n\f\v\x1A]
letter   [A-Za-z_]
digit    [0-9]
follower [\x80-\xBF]
accented [\xC3-\xDF]{follower}
product  {space}*"(*"[ \t]*","

%%

{space}+ {}

 /* REDUCE(*, x) opens no comment, not even inside one. The two rules stay apart: if both sides of
  * a / can vary in length, flex uses a buffer of fixed size, which a long token overruns. */
"REDUCE"/{product} { BEGIN(COLLECTIVE); return name_token(value, yyextra, lex_name(yyextra)); }
"SCAN"/{product}   { BEGIN(COLLECTIVE); return name_token(value, yyextra, lex_name(yyextra)); }
<COLLECTIVE>"(*" { yyless(1); yyextra->span.end--; BEGIN(INITIAL); return '('; }

"(*" { yyextra->comment_depth = 1; SKIP_UNTIL_CLOSED(COMMENT); }
<COMMENT>{
    "(*" { yyextra->comment_depth++; }
    "*)" { if (--yyextra->comment_depth == 0) BEGIN(INITIAL); }
    ("REDUCE"|"SCAN"){product} |
    [^(*RS]+ |
    [(*RS] {}
}

 /* Pragmas of other compilers are passed over. */
"<*"/{space}*("PURE"|"INPUT"|"OUTPUT"|"SIBLING")[^A-Za-z0-9_] {
    BEGIN(PRAGMA);
    return TOKEN_PRAGMA;
}
<PRAGMA>"*>" { BEGIN(INITIAL); return TOKEN_PRAGMA_END; }
"<*" { SKIP_UNTIL_CLOSED(OTHER_PRAGMA); }
<OTHER_PRAGMA>{
    "*>" { BEGIN(INITIAL); }
    [^*]+ |
    "*" {}
}

<COMMENT,OTHER_PRAGMA><<EOF>> {
    report_error(yyextra->diagnostics, yyextra->opening, "this %s is never closed",
                 YY_START == COMMENT ? "comment" : "pragma");
    if (YY_START == COMMENT)
        report_hint(yyextra->diagnostics, "comments nest, so each (* needs its own *)");
    yyextra->failed = true;
    return TOKEN_END_OF_FILE;
}

"AND"            { return TOKEN_AND; }
"ARRAY"          { return TOKEN_ARRAY; }
"BEGIN"          { return TOKEN_BEGIN; }
"BY"             { return TOKEN_BY; }
"CASE"           { return TOKEN_CASE; }
"CONST"          { return TOKEN_CONST; }
"DEFINITION"     { return TOKEN_DEFINITION; }
"DEFNET"         { return TOKEN_DEFNET; }
"DIV"            { return TOKEN_DIV; }
"DO"             { return TOKEN_DO; }
"ELSE"           { return TOKEN_ELSE; }
"ELSIF"          { return TOKEN_ELSIF; }
"END"            { return TOKEN_END; }
"ENDEF"          { return TOKEN_ENDEF; }
"EXIT"           { return TOKEN_EXIT; }
"EXPORT"         { return TOKEN_EXPORT; }
"FOR"            { return TOKEN_FOR; }
"FORALL"         { return TOKEN_FORALL; }
"FROM"           { return TOKEN_FROM; }
"IF"             { return TOKEN_IF; }
"IMPLEMENTATION" { return TOKEN_IMPLEMENTATION; }
"IMPORT"         { return TOKEN_IMPORT; }
"IN"             { return TOKEN_IN; }
"LOOP"           { return TOKEN_LOOP; }
"MOD"            { return TOKEN_MOD; }
"MODULE"         { return TOKEN_MODULE; }
"NOT"            { return TOKEN_NOT; }
"OF"             { return TOKEN_OF; }
"OR"             { return TOKEN_OR; }
"PARBEGIN"       { return TOKEN_PARBEGIN; }
"PAREND"         { return TOKEN_PAREND; }
"POINTER"        { return TOKEN_POINTER; }
"PROCEDURE"      { return TOKEN_PROCEDURE; }
"QUALIFIED"      { return TOKEN_QUALIFIED; }
"RECORD"         { return TOKEN_RECORD; }
"REPEAT"         { return TOKEN_REPEAT; }
"RETURN"         { return TOKEN_RETURN; }
"SET"            { return TOKEN_SET; }
"THEN"           { return TOKEN_THEN; }
"TO"             { return TOKEN_TO; }
"TYPE"           { return TOKEN_TYPE; }
"UNTIL"          { return TOKEN_UNTIL; }
"VAR"            { return TOKEN_VAR; }
"WHILE"          { return TOKEN_WHILE; }
"WITH"           { return TOKEN_WITH; }

":="             { return TOKEN_BECOMES; }
".."             { return TOKEN_UP_TO; }
"..."            { return TOKEN_ELLIPSIS; }
"<="|"≤"         { return TOKEN_LESS_EQUAL; }
">="|"≥"         { return TOKEN_GREATER_EQUAL; }
"<>"|"≠"         { return '#'; }
"&"              { return TOKEN_AND; }
"~"              { return TOKEN_NOT; }
"=="             { return TOKEN_DOUBLE_EQUAL; }
"!="             { return TOKEN_BANG_EQUAL; }
[-+*/=#<>()\[\]{}.,;:^|] { return yytext[0]; }

{letter}({letter}|{digit})* { return name_token(value, yyextra, lex_name(yyextra)); }
({letter}|{accented})({letter}|{digit}|{accented})* {
    return name_token(value, yyextra, lex_accented_name(yyextra));
}

{digit}+/".."     { value->TOKEN_WHOLE = lex_whole(yyextra, 10); return TOKEN_WHOLE; }
{digit}+          { value->TOKEN_WHOLE = lex_whole(yyextra, 10); return TOKEN_WHOLE; }
[0-7]+"B"         { value->TOKEN_WHOLE = lex_whole(yyextra, 8); return TOKEN_WHOLE; }
{digit}[0-9A-F]*"H" { value->TOKEN_WHOLE = lex_whole(yyextra, 16); return TOKEN_WHOLE; }
[0-7]+"C"         { value->TOKEN_CHAR = lex_character(yyextra); return TOKEN_CHAR; }
({digit}+"."{digit}*|"."{digit}+)([Ee][-+]?{digit}+)? {
    value->TOKEN_REAL = lex_real(yyextra);
    return TOKEN_REAL;
}
{digit}+[Ee][-+]{digit}+ |
{digit}({letter}|{digit})* { lex_bad_number(yyextra); value->TOKEN_WHOLE = 1; return TOKEN_WHOLE; }

\"[^"\r\n]*\" |
'[^'\r\n]*' { value->TOKEN_STRING = between_quotes(yyextra->span); return TOKEN_STRING; }
\"[^"\r\n]* |
'[^'\r\n]* {
    report_error(yyextra->diagnostics, yyextra->span, "this string is not closed on its line");
    return TOKEN_MODULA_error;
}

[\xC2-\xF4]{follower}{1,3} |
. { lex_bad_character(yyextra); return TOKEN_MODULA_error; }
