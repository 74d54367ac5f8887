character(4) :: word = 'four'
n = 5
print '(a)', word(n:n-1) // 'empty'
print *, word(2:n) ! runtime error: index 5 is outside [1..4] of word
end
!>empty
