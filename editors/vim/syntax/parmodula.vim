" Par in the Modula notation.
if exists("b:current_syntax")
  finish
endif

syntax case match
syntax keyword parmodulaStatement BEGIN BY CASE DO ELSE ELSIF END EXIT FOR IF LOOP OF REPEAT
syntax keyword parmodulaStatement RETURN THEN TO UNTIL WHILE WITH
syntax keyword parmodulaParallel FORALL SYNC PARALLEL DEFNET ENDEF DIR NEIGHBOR NET IDENTIFY
syntax keyword parmodulaParallel PARBEGIN PAREND ALONG ALL
syntax keyword parmodulaDeclaration CONST DEFINITION EXPORT FORWARD FROM IMPLEMENTATION IMPORT
syntax keyword parmodulaDeclaration MODULE PROCEDURE QUALIFIED UNQUALIFIED TYPE VAR ARRAY POINTER RECORD SET
syntax keyword parmodulaAllocator LOCAL SPREAD CYCLE RANDOM SBLOCK CBLOCK
syntax keyword parmodulaOperator AND DIV IN MOD NOT OR REM
syntax keyword parmodulaType BITSET BOOLEAN CARDINAL CHAR INTEGER LONGCARD LONGINT LONGREAL
syntax keyword parmodulaType PROC REAL SEMAPHORE SHORTCARD SHORTINT SHORTREAL
syntax keyword parmodulaConstant FALSE NIL TRUE
syntax keyword parmodulaStandard ABS CAP CHR DEC DISPOSE EXCL FLOAT HALT HIGH INC INCL INT LENGTH
syntax keyword parmodulaStandard LFLOAT MAX MIN NEW ODD ORD RECEIVE RECEIVED SEND SFLOAT SIGNAL
syntax keyword parmodulaStandard SIZE TRUNC VAL WAIT

syntax match parmodulaNumber "\<\(\d[0-9A-F]*H\|\o\+[BC]\|\d\+\.\.\@!\d*\([Ee][-+]\=\d\+\)\=\|\d\+\)"
syntax region parmodulaString start=+"+ end=+"\|$+
syntax region parmodulaString start=+'+ end=+'\|$+
syntax region parmodulaPragma start="<\*" end="\*>"
syntax region parmodulaComment start="(\*" end="\*)" contains=parmodulaComment,parmodulaQuoted,@Spell

" REDUCE(*, x) opens no comment, not even inside one.
syntax match parmodulaStandard "\<\(REDUCE\|SCAN\)\>" nextgroup=parmodulaProduct skipwhite
syntax match parmodulaProduct "(\*\s*," contained transparent contains=NONE
syntax match parmodulaQuoted "\(REDUCE\|SCAN\)\s*(\*\s*," contained transparent contains=NONE

" Comments nest, so only the start of the file is known to lie outside all of them.
syntax sync fromstart

highlight default link parmodulaStatement Statement
highlight default link parmodulaParallel Special
highlight default link parmodulaDeclaration Keyword
highlight default link parmodulaAllocator StorageClass
highlight default link parmodulaOperator Operator
highlight default link parmodulaType Type
highlight default link parmodulaConstant Constant
highlight default link parmodulaStandard Function
highlight default link parmodulaNumber Number
highlight default link parmodulaString String
highlight default link parmodulaPragma PreProc
highlight default link parmodulaComment Comment

let b:current_syntax = "parmodula"
