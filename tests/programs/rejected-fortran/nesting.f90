program nesting
  rows: do i = 1, 3
    if (i > 1) then ! error: this IF has no END IF
      print *, i
  end do columns ! error: this belongs to rows, not to columns
  end select ! error: this belongs to no SELECT CASE
  do 10 i = 1, 3 ! error: no statement with the label 10 ends this DO
end subroutine ! error: expected END PROGRAM here
