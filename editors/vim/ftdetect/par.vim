" Both notations have this file type; syntax/par.vim tells them apart.
autocmd BufRead,BufNewFile *.par,*.PAR setlocal filetype=par
