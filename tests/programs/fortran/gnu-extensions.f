C     What old programs take from GNU Fortran: RAND, IRAND and timers.
      PROGRAM DICE
      REAL TIMES(2), X(3)
      INTEGER THROWS(8)
      CHARACTER*4 NAMES(3)
      DATA NAMES /'ONE', 'TWO', 'SIX'/
      START = ETIME(TIMES)
      PRINT *, RAND(), RAND(0), IRAND(), IRAND(1), RAN(42)
      CALL SRAND(86456)
      X = RAND()
      DO 10 I = 1, 8
   10 THROWS(I) = 1 + 6*RAND()
      PRINT '(3F10.6, 8I2)', X, THROWS
      PRINT *, FINDLOC(THROWS, 6), FINDLOC(THROWS, 7, DIM=1),
     &   FINDLOC(NAMES, 'SIX'), FINDLOC(THROWS .GT. 3, .TRUE.),
     &   FINDLOC(RESHAPE(THROWS, (/2, 4/)), THROWS(4), 1),
     &   FINDLOC(X, X(1), MASK=(/.FALSE., .TRUE., .TRUE./))
      CALL TIMER(FINISH)
      READ (*, *, IOSTAT=IOS) I
      PRINT *, FINISH .GE. START, SECOND() .GE. 0., TIMES(1) .GE. 0.,
     &   IS_IOSTAT_END(IOS), IS_IOSTAT_EOR(IOS)
      END

      SUBROUTINE TIMER(T)
      REAL TIMES(2)
      CALL ETIME(TIMES, T1)
      CALL SECOND(T2)
      T = MIN(T1, T2)
      END

! gfortran
!>   7.62939453E-06  0.131537676      1622650073   520932930   3.28540802E-04
!>  0.676636  0.676636  0.676636 2 4 1 6 3 2 6 2
!>           4           0           3           2           0           2           0           1           2
!> T T T T F
