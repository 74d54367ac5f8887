! A recursive-descent calculator: host association, SELECT CASE on characters, texts.
!<1 + 2*3
!<(1.5 + 2.5) ^ 2 / -4
!<sqrt(16) * (2 - abs(-5))
!<2 * (3 + 4
!<cube(2)
program calculator
  implicit none
  character(len=60) :: line
  character(len=30) :: complaint
  integer :: at, status
  real(8) :: answer

  do
    read (*, '(a)', iostat=status) line
    if (status /= 0) exit
    at = 1
    complaint = ''
    answer = expression()
    if (len_trim(complaint) == 0) then
      write (*, '(a, " = ", f0.3)') trim(line), answer
    else
      write (*, '(a / a, "^ ", a)') trim(line), repeat(' ', at - 1), trim(complaint)
    end if
  end do
contains
  character function next()
    at = at + max(verify(line(at:), ' '), 1) - 1
    next = line(at:at)
  end function next

  recursive function expression() result(x)
    real(8) :: x
    x = term()
    do while (scan(next(), '+-') > 0)
      at = at + 1
      if (line(at-1:at-1) == '+') then
        x = x + term()
      else
        x = x - term()
      end if
    end do
  end function expression

  recursive real(8) function term() result(x)
    x = factor()
    operators: do
      select case (next())
      case ('*')
        at = at + 1; x = x * factor()
      case ('/')
        at = at + 1; x = x / factor()
      case default
        exit operators
      end select
    end do operators
  end function term

  recursive function factor() result(x)
    real(8) :: x
    integer :: length
    character(len=8) :: name
    x = 0
    kind_of: select case (next())
    case ('0':'9', '.') kind_of
      length = verify(line(at:), '0123456789.') - 1
      read (line(at:at+length-1), *) x
      at = at + length
    case ('a':'z')
      length = index(line(at:), '(') - 1
      name = line(at:at+length-1)
      at = at + length
      select case (name)
      case ('sqrt'); x = sqrt(factor())
      case ('abs');  x = abs(factor())
      case default;  complaint = 'what is "' // trim(name) // '"?'
      end select
    case ('-')
      at = at + 1
      x = -factor()
    case ('(')
      at = at + 1
      x = expression()
      if (next() /= ')') then
        complaint = "a ')' is missing"
        return
      end if
      at = at + 1
    end select kind_of
    if (next() == '^') then
      at = at + 1
      x = x ** factor()
    end if
  end function factor
end program calculator

! gfortran
!>1 + 2*3 = 7.000
!>(1.5 + 2.5) ^ 2 / -4 = -4.000
!>sqrt(16) * (2 - abs(-5)) = -12.000
!>2 * (3 + 4
!>          ^ a ')' is missing
!>cube(2)
!>    ^ what is "cube"?
