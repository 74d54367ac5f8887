! OPEN of a file that is not there names it.
program missing
  character(len=80) :: why
  open (10, file='absent.dat', status='old', iostat=k, iomsg=why)
  print '(i0, 1x, a)', k, trim(why)
  open (10, file='absent.dat', status='old') ! runtime error: cannot open the file 'absent.dat'
end program missing
!>2 cannot open the file 'absent.dat': No such file or directory
