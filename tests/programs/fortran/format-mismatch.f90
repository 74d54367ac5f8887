! A field that does not suit its item stops the program, after the records that were finished.
program mismatch
  x = 2.5
  print '(a / i5)', 'the value is', x ! runtime error: item 2 is a REAL, but meets I in the format (a / i5)
end program mismatch
!>the value is
