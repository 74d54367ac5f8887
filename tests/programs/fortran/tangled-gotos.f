C     Control flow that no block structure shows: a quicksort with its
C     own stack, a state machine, and a loop with two ways in.
      PROGRAM TANGLE
      INTEGER A(14)
      CHARACTER*8 TEXT(5)
      DATA A /31, 4, 15, 9, 26, 5, 35, 8, 97, 9, 3, 23, 84, 6/
      DATA TEXT /'-12.5E3', '42', '1.E', '.5', '+-1'/
      CALL QSORT(A, 14)
      PRINT '(14I3)', A
      PRINT '(1X, A, I2)', (TEXT(I), ISORT(TEXT(I)), I = 1, 5)
      N = 27
      STEPS = 0
      IF (MOD(N, 2) .EQ. 1) GO TO 20
   10 N = N / 2
      STEPS = STEPS + 1
      IF (N .EQ. 1) GO TO 30
      IF (MOD(N, 2)) 20, 10, 20
   20 N = 3*N + 1
      STEPS = STEPS + 1
      GO TO 10
   30 PRINT *, STEPS
      DO 50 I = 1, 3
         DO 40 J = 10, 1, -4
            IF (I*J .EQ. 12) GO TO 60
            IF (J .LT. 5) GO TO 50
   40    CONTINUE
   50 CONTINUE
   60 DO 70 K = 5, 4
   70 PRINT *, 'NEVER'
      IF (I .EQ. 2) THEN
         IF (J .EQ. 6) GO TO 80
         PRINT *, 'NEVER'
   80 END IF
      PRINT *, I, J, K
      GO TO 99
      PRINT *, 'NEVER'
   99 END

C     0 for no number, 1 for a whole one, 2 for a real one.
      FUNCTION ISORT(S)
      CHARACTER S*(*), C*1
      ISORT = 1
      I = 0
      ISTATE = 1
    1 I = I + 1
      C = ' '
      IF (I .LE. LEN(S)) C = S(I:I)
      IF (C .GE. '0' .AND. C .LE. '9') GO TO (11, 11, 1, 14, 1), ISTATE
      IF (C .EQ. ' ') GO TO (9, 8, 8, 9, 8) ISTATE
      IF (C .EQ. '.' .AND. ISTATE .LE. 2) GO TO 12
      IF (C .EQ. 'E') GO TO (9, 13, 13), ISTATE
      IF (I .EQ. 1 .AND. (C .EQ. '+' .OR. C .EQ. '-')) GO TO 1
    9 ISORT = 0
    8 RETURN
   11 ISTATE = 2
      GO TO 1
   14 ISTATE = 5
      GO TO 1
   12 ISTATE = 2
   13 ISTATE = MAX(ISTATE + 1, INDEX('   E', C))
      ISORT = 2
      GO TO 1
      END

      SUBROUTINE QSORT(A, N)
      INTEGER A(N), STACK(2,20), TOP, L, R, PIVOT, T
      TOP = 0
      L = 1
      R = N
  100 IF (L .GE. R) GO TO 600
      PIVOT = A((L + R)/2)
      I = L - 1
      J = R + 1
  200 I = I + 1
      IF (A(I) - PIVOT) 200, 300, 300
  300 J = J - 1
      IF (A(J) .GT. PIVOT) GO TO 300
      IF (I - J) 400, 500, 500
  400 T = A(I)
      A(I) = A(J)
      A(J) = T
      GO TO 200
  500 TOP = TOP + 1
      STACK(1,TOP) = J + 1
      STACK(2,TOP) = R
      R = J
      GO TO 100
  600 IF (TOP .EQ. 0) RETURN
      L = STACK(1,TOP)
      R = STACK(2,TOP)
      TOP = TOP - 1
      GO TO 100
      END

! gfortran
!>  3  4  5  6  8  9  9 15 23 26 31 35 84 97
!> -12.5E3  2
!> 42       1
!> 1.E      0
!> .5       2
!> +-1      0
!>   111.000000
!>           2           6           5
