! Functions whose results have computed lengths, and the character intrinsics.
module strings
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz', &
                                 upper = 'ABCDEFGHIJKLM&
                                         &NOPQRSTUVWXYZ'
contains
  pure function to_upper(s) result(t)
    character(len=*), intent(in) :: s
    character(len=len(s)) :: t
    integer :: i, k
    t = s
    do i = 1, len_trim(s)
      k = index(lower, s(i:i))
      if (k > 0) t(i:i) = upper(k:k)
    end do
  end function

  function reversed(s)
    character(*), intent(in) :: s
    character(len_trim(s)) :: reversed
    integer :: i, n
    n = len(reversed)
    forall (i = 1:n) reversed(i:i) = s(n-i+1:n-i+1)
  end function

  function centred(s, width)
    character(*), intent(in) :: s
    integer, intent(in) :: width
    character(len=width) :: centred
    centred = repeat(' ', (width - len_trim(s)) / 2) // s
  end function

  function str(k)
    integer, intent(in) :: k
    character(len=12) :: str
    write (str, *) k
    str = adjustl(str)
  end function

  subroutine split(line, fields, n)
    character(*), intent(in) :: line
    character(*), intent(out) :: fields(:)
    integer, intent(out) :: n
    integer :: first, comma
    first = 1
    do n = 1, size(fields)
      comma = scan(line(first:), ',;')
      if (comma == 0) exit
      fields(n) = adjustl(line(first:first+comma-2))
      first = first + comma
    end do
    fields(n) = adjustl(line(first:))
  end subroutine
end module strings

program text
  use strings
  implicit none
  character(len=10) :: fields(6), word
  character(3) :: months(4) = (/ 'Jan', 'Feb', 'Mar', 'Apr' /)
  character(len=0) :: nothing
  integer :: n, i

  call split('alpha, beta;;  a long last field', fields, n)
  print '(*("[", a, "]"))', fields(:n)
  print '(4a)', adjustr(fields(:n))
  print *, len_trim(fields(:n)), fields(1:2)(2:3), fields(1) < fields(2), 'a' == 'a  '
  print *, to_upper('Mixed Case 42'), '|', reversed('stressed  '), '|', centred('mid', 9), '|'
  print *, 'item ' // trim(str(-17)) // ' of ' // trim(str(size(months)))
  print *, index('banana', 'an'), index('banana', 'an', back=.true.), index('banana', ''), &
           scan('banana', 'nb', .true.), verify('banana', 'ab'), verify('aaa', 'a')
  word = 'abcdefghij'
  word(3:) = word
  print *, word, len(word(5:4)), len(nothing // 'x'), len(trim(word(:3)) // months(1))
  word(:8) = word(3:)
  print *, word, ' ', (achar(iachar(word(i:i)) - 32), i = 1, 3), ichar('A'), char(126)
  where (months > 'G') months = '---'
  print *, months, count(months == '---'), lgt('b', 'B'), llt('', ' '), max('pear', 'plum')
  print *, 'It''s', " a ""quote""", ' ! not a comment', ' & no continuation'
end program text

! gfortran
!>[alpha     ][beta      ][          ][a long las][
!>     alpha      beta          a long las
!>           5           4           0          10 lpet T T
!> MIXED CASE 42|desserts|   mid   |
!> item -17 of 4
!>           2           4           1           5           3           0
!> ababcdefgh           0           1           6
!> abcdefghgh ABC          65 ~
!> ---Feb---Apr           2 T F plum
!> It's a "quote" ! not a comment & no continuation
