! Stream access, appending, records written in parts, and formatted direct access.
program streams
  implicit none
  real(8) :: a(3) = (/ 1, 2, 3 /), b(3)
  character(len=12) :: line, action, position
  integer :: i, n, bytes, status

  open (7, file='values.bin', access='stream', status='replace')
  write (7) size(a), a
  inquire (7, size=bytes)
  rewind (7)
  read (7) n, b(:n)
  read (7, iostat=status) i
  close (7, status='delete')
  print '(3i4, 3f4.1)', bytes, n, status, b

  open (7, file='log.txt')
  write (7, '(a)', advance='no') 'left'
  write (7, '(t3, a)', advance='no') 'open'
  close (7)
  open (7, file='log.txt', position='append', action='write')
  write (7, '(a)') 'added'
  read (7, *, iostat=status) line
  inquire (file='log.txt', action=action, write=position)
  print *, status > 0, action, position
  close (7)
  open (7, file='log.txt', status='old')
  do
    read (7, '(a)', iostat=status) line
    if (status /= 0) exit
    print '(3a)', '[', line, ']'
  end do
  backspace (7)
  backspace (7)
  read (7, '(a2)') line
  print *, line
  close (7, status='delete')

  open (7, file='table.txt', access='direct', form='formatted', recl=6)
  write (7, '(i3)', rec=2) 20, 30
  write (7, '(a)', rec=1) ' 10'
  read (7, '(i3)', rec=1) i, n
  read (7, '(i3)', rec=9, iostat=status) n
  print *, i, n, status /= 0
  close (7, status='delete')
end program streams

! gfortran
!>  28   3  -1 1.0 2.0 3.0
!> T WRITE       YES
!>[left  open  ]
!>[added       ]
!> ad
!>          10          20 T
