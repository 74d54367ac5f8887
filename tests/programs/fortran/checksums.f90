! CRC-32, a shift-register generator and Gray codes: the bit intrinsics and BOZ constants.
module crc
  implicit none
  private
  integer, parameter, public :: long = selected_int_kind(18)
  integer :: table(0:255)
  logical :: ready = .false.
  public :: crc32
contains
  subroutine prepare
    integer :: i, k, c, polynomial
    polynomial = ior(ishft(int(z'EDB8'), 16), int(z'8320'))
    do i = 0, 255
      c = i
      do k = 1, 8
        if (btest(c, 0)) then
          c = ieor(ishft(c, -1), polynomial)
        else
          c = ishft(c, -1)
        endif
      enddo
      table(i) = c
    end do
    ready = .true.
  end subroutine

  integer function crc32(text)
    character(len=*), intent(in) :: text
    integer :: i
    if (.not. ready) call prepare
    crc32 = not(0)
    do i = 1, len(text)
      crc32 = ieor(table(iand(ieor(crc32, iachar(text(i:i))), 255)), ishft(crc32, -8))
    end do
    crc32 = not(crc32)
  end function
end module crc

program checksums
  use crc
  implicit none
  integer(long) :: state = 88172645463325252_long
  integer :: i, word, mask, codes(0:7)
  integer(1) :: byte = 77
  data mask /z'0F0F'/

  print '(z8.8, 1x, i0)', crc32('123456789'), crc32('The quick brown fox')
  do i = 1, 3
    state = ieor(state, ishft(state, 13))
    state = ieor(state, ishft(state, -7))
    state = ieor(state, ishft(state, 17))
    print '(i21, z18, f9.6)', state, state, ishft(state, -11) / 2d0**53
  end do
  codes = (/ (i, i = 0, 7) /)
  print '(8b4.3)', ieor(codes, ishft(codes, -1))
  word = ibset(ibset(0, 31), 4)
  print '(4(1x, z8.8))', word, ibclr(word, 31), ishftc(word, 4), ishftc(mask, -2, 8), &
    ibits(mask, 6, 5), ishft(word, 1), ishft(-1, -28), ishft(word, 32)
  call mvbits(mask, 0, 8, word, 12)
  print '(o12, i12)', word, word
  print *, ishft(byte, 1), not(byte), ishftc(byte, 3), popcnt(mask), leadz(mask), trailz(word)
  print *, shiftl(5, 2), shiftr(-8, 1), shifta(-8, 1), iand(mask, int(b'110')), int(o'777')
end program checksums

! gfortran
!>CBF43926 -1220184866
!>  8748534153485358512  79690975FBDE15B0 0.474259
!>  3040900993826735515  2A337357AE2CC59B 0.164848
!>  3453997556048239312  2FEF107A27529AD0 0.187242
!> 000 001 011 010 110 111 101 100
!> 80000010 00000010 00000108 00000FC3
!> 0000001C 00000020 0000000F 00000000
!> 20000170020 -2147422192
!> -102  -78  106           8          20           4
!>          20  2147483644          -4           6         511
