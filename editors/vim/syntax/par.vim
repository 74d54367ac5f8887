" A .par file. Its first word decides the notation; an empty one is taken for Modula.
if exists("b:current_syntax")
  finish
endif

let s:first = nextnonblank(1)
let s:start = join(getline(s:first, s:first + 2))
if s:first == 0 || s:start =~# '\v^\s*(\(\*|(DEFINITION|IMPLEMENTATION)>|MODULE\s+\k+\s*(;|\[|\(\*))'
  runtime! syntax/parmodula.vim
else
  runtime! syntax/parfortran.vim
endif
