! A syntax error costs its statement, and the checker still looks at the others.
program syntax
  implicit none
  integer :: total, a(3)
  total = (1 + 2 ! error: expected ')'
  total = 1 + * 2 ! error: expected an expression, but found '*'
  print *, 'open ! error: this string has no closing quote
  a(1) = 3 $ 4 ! error: unexpected character '$'
  totl = 1 ! error: 'totl' is not declared, and IMPLICIT NONE holds
  print '(i3, z)', total ! error: this format is malformed
  write (*, 20) total ! error: no FORMAT has this label
  write (*, *, colour='red') total ! error: this specifier is not supported in WRITE
end program syntax
