! Simple derived types, CHARACTER variables, SELECT CASE, named loops and edit descriptors.
program stations
  implicit none
  type reading
    character(len=8) :: place
    integer :: hours(3)
    real :: rain
  end type reading
  type(reading) :: table(4), held
  character(len=24) :: line
  integer :: i, j

  table(1) = reading('Trier', (/ 3, 5, 1 /), 12.5)
  table(2) = reading('Saarbruecken', (/ 0, 2, 2 /), 0.25)
  table(3) = reading('Aachen', (/ 7, 7, 8 /), 1480.0)
  table(4) = table(1)
  table(4)%place(3:) = 'aben'
  table(4)%hours(2) = 120

  sorting: do i = 2, 4
    do j = i, 2, -1
      if (table(j-1)%place <= table(j)%place) cycle sorting
      held = table(j); table(j) = table(j-1); table(j-1) = held
    end do
  end do sorting

  do i = 1, 4
    write (*, '(a,"|",a4,"|",3i2,f8.2,es11.3)', advance='no') &
      table(i)%place, table(i)%place, table(i)%hours, table(i)%rain, table(i)%rain
    select case (sum(table(i)%hours))
    case (:5);    print '(1x,a)', 'dull'
    case (6:9, 11); print '(1x,a)', 'fair'
    case default; print '(1x,a)', 'bright'
    end select
  end do

  write (line, '(a,i4.3)') trim(table(2)%place) // ':', nint(sum(table%rain) / 20)
  print '(3a,3i3)', '[', line, ']', len(line), len_trim(line), index(line, 'rue')
end program stations

! gfortran
!>Aachen  |Aach| 7 7 8 1480.00  1.480E+03 bright
!>Saarbrue|Saar| 0 2 2    0.25  2.500E-01 dull
!>Traben  |Trab| 3** 1   12.50  1.250E+01 bright
!>Trier   |Trie| 3 5 1   12.50  1.250E+01 fair
!>[Saarbrue: 075           ] 24 13  6
