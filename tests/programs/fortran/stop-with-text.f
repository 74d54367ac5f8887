C     STOP in a subroutine ends the program, though a line is open.
      WRITE (*, '(A,$)') 'CHECKING'
      CALL CHECK(-1.)
      PRINT *, 'NEVER'
      END
      SUBROUTINE CHECK(X)
      IF (X .LT. 0.) STOP 'NEGATIVE INPUT'
      END
! stderr: STOP NEGATIVE INPUT

! gfortran
!>CHECKING
