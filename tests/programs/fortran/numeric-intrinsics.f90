! Kinds, the model of numbers, rounding and the elementary functions.
program numbers
  implicit none
  integer, parameter :: sp = kind(1.0), dp = kind(1.0d0), i1 = selected_int_kind(2), &
                        i2 = selected_int_kind(4), i8 = selected_int_kind(12)
  real(sp) :: x = 0.7, halves(6) = (/ -2.5, -1.5, -0.5, 0.5, 1.5, 2.5 /)
  real(dp) :: y = 0.7_dp, zero = 0
  integer(i1) :: small = -100_i1
  integer(i2) :: medium = 30000
  integer(i8) :: large = 3000000000_i8
  integer :: seven = 7

  print *, sp, dp, i1, i2, i8, selected_real_kind(6, 37), kind(.true.), kind('a'), kind(x * y)
  print *, huge(x), tiny(x), epsilon(x)
  print *, huge(y), tiny(y), epsilon(y)
  print *, huge(small), huge(medium), huge(seven), huge(large)
  print *, precision(x), precision(y), range(x), range(large), digits(y), radix(x)
  print *, minexponent(x), maxexponent(y), bit_size(medium)
  print *, exponent(y * 100), fraction(y * 100), scale(x, 3), set_exponent(x, 2)
  print *, spacing(x), rrspacing(x), nearest(x, -1.0), nearest(y, 1.0_dp)
  print *, small, medium, large * 2, small * seven, int(large / 7, kind=4)
  print '(6i4)', int(halves), nint(halves), floor(halves), ceiling(halves)
  print '(6f5.1)', aint(halves), anint(halves), sign(1.0, halves), dim(halves, 1.0)
  print *, mod(seven, -3), modulo(seven, -3), mod(-seven, 3), modulo(-seven, 3), -seven / 2
  print *, mod(-y, 0.25_dp), modulo(-y, 0.25_dp), nint(y * 1d10, i8)
  print *, seven**2, 2**seven, 2**(-seven), (-1)**seven, 2_i8**40, 0**0
  print *, x**seven, x**(-2), 2**x, y**3, y**y, (-y)**seven
  print *, sin(x), cos(x), tan(x), asin(x), acos(x), atan(x)
  print *, sinh(y), cosh(y), tanh(y), atan2(-y, -1.0_dp)
  print *, exp(y), log(y), log10(y), sqrt(y)
  print '(5f12.8)', erf(y), erfc(y), gamma(y), log_gamma(y), hypot(y, y)
  print *, max(1, seven, 3), min(x, 0.2, 5.0), max(y, real(x, dp)), abs(-seven), abs(-y)
  print *, real(seven) / 2, dble(x), real(y), real(large, kind=dp), cmplx(y, kind=dp)
  print *, 1 / zero, -1 / zero, zero / zero, -zero
  print *, 1e-3, 123456.789, 1e8, 1e9, 0.1d0, 1d16, 1d17, 1d-300
  seven = y * 10 + 0.5
  x = seven / 2
  print *, seven, x
end program numbers

! gfortran
!>           4           8           1           2           8           4           4           1           8
!>   3.40282347E+38   1.17549435E-38   1.19209290E-07
!>   1.7976931348623157E+308   2.2250738585072014E-308   2.2204460492503131E-016
!>  127  32767  2147483647  9223372036854775807
!>           6          15          37          18          53           2
!>        -125        1024     16
!>           7  0.54687500000000000        5.59999990       2.79999995
!>   5.96046448E-08   11744051.0      0.699999928      0.70000000000000007
!> -100  30000           6000000000        -700   428571428
!>  -2  -1   0   0   1   2
!>  -3  -2  -1   1   2   3
!>  -3  -2  -1   0   1   2
!>  -2  -1   0   1   2   3
!> -2.0 -1.0 -0.0  0.0  1.0  2.0
!> -3.0 -2.0 -1.0  1.0  2.0  3.0
!> -1.0 -1.0 -1.0  1.0  1.0  1.0
!>  0.0  0.0  0.0  0.0  0.5  1.5
!>           1          -2          -1           2          -3
!> -0.19999999999999996        5.0000000000000044E-002           7000000000
!>          49         128           0          -1        1099511627776           1
!>   8.23542923E-02   2.04081631       1.62450480      0.34299999999999992       0.77905591267044905       -8.2354299999999950E-002
!>  0.644217670      0.764842212      0.842288375      0.775397480      0.795398831      0.610725939
!>  0.75858370183953339        1.2551690056309430       0.60436777711716361       -2.5308666892005847
!>   2.0137527074704766      -0.35667494393873245      -0.15490195998574319       0.83666002653407556
!>  0.67780119  0.32219881  1.29805533  0.26086725  0.98994949
!>           7  0.200000003      0.69999999999999996                7  0.69999999999999996
!>   3.50000000      0.69999998807907104       0.699999988       3000000000.0000000                   (0.69999999999999996,0.0000000000000000)
!>                  Infinity                 -Infinity                       NaN  -0.0000000000000000
!>   1.00000005E-03   123456.789       100000000.       1.00000000E+09  0.10000000000000001        10000000000000000.        1.0000000000000000E+017   1.0000000000000000E-300
!>           7   3.00000000
