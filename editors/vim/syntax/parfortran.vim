" Par in the Fortran notation, in free form.
if exists("b:current_syntax")
  finish
endif

syntax case ignore
syntax keyword parfortranStatement block call case concurrent continue cycle default do else elseif
syntax keyword parfortranStatement elsewhere end endblock enddo endif endselect endwhere error exit
syntax keyword parfortranStatement go goto if return select selectcase stop then to where while
syntax keyword parfortranStatement allocate backspace close deallocate endfile file flush format
syntax keyword parfortranStatement inquire open print read rewind write
syntax keyword parfortranParallel forall endforall in sync parallel defnet endef dir neighbor
syntax keyword parfortranParallel neighbour nil identify parbegin parend send receive along of
syntax keyword parfortranDeclaration abstract allocatable assignment common data dimension
syntax keyword parfortranDeclaration elemental endfunction endinterface endmodule endprogram
syntax keyword parfortranDeclaration endsubroutine endtype external function implicit import impure
syntax keyword parfortranDeclaration include inout intent interface intrinsic module non_intrinsic
syntax keyword parfortranDeclaration none only operator optional out parameter private procedure
syntax keyword parfortranDeclaration program protected public pure recursive result save sequence
syntax keyword parfortranDeclaration subroutine target type use value volatile
syntax keyword parfortranAllocator local spread random sblock cblock
syntax keyword parfortranType character complex double doubleprecision integer logical
syntax keyword parfortranType precision real semaphore
" To :syntax keyword, this word is an option.
syntax match parfortranDeclaration "\<contains\>"

syntax match parfortranNumber "\(\<\d\+\(\.\(\a\+\.\)\@!\d*\)\=\|\.\d\+\)\([edq][-+]\=\d\+\)\=\(_\w\+\)\="
syntax match parfortranOperator "\.\a\+\."
syntax match parfortranConstant "\.\(true\|false\)\."
syntax region parfortranString start=+"+ end=+"\|$+
syntax region parfortranString start=+'+ end=+'\|$+
syntax match parfortranComment "!.*" contains=@Spell
syntax region parfortranComment start="/\*" end="\*/\|$" contains=@Spell

highlight default link parfortranStatement Statement
highlight default link parfortranParallel Special
highlight default link parfortranDeclaration Keyword
highlight default link parfortranAllocator StorageClass
highlight default link parfortranType Type
highlight default link parfortranNumber Number
highlight default link parfortranOperator Operator
highlight default link parfortranConstant Constant
highlight default link parfortranString String
highlight default link parfortranComment Comment

let b:current_syntax = "parfortran"
