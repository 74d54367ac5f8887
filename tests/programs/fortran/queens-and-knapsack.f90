! Backtracking and dynamic programming, with named constructs and logical arrays.
PROGRAM Puzzles
  IMPLICIT NONE
  INTEGER, PARAMETER :: N = 6, Capacity = 15
  INTEGER, DIMENSION(5), PARAMETER :: Weight = (/ 12, 2, 1, 4, 1 /), Worth = (/ 4, 2, 1, 10, 2 /)
  LOGICAL :: Column(N) = .FALSE., Rising(2:2*N) = .FALSE., Falling(1-N:N-1) = .FALSE.
  INTEGER :: Queen(N), Solutions, Best(0:Capacity), I, A, B, C

  Solutions = 0
  CALL Place(1)
  WRITE (*, "(I0, ' solutions')") Solutions

  Best = 0
  DO I = 1, SIZE(Weight)
    Best(Weight(I):) = MAX(Best(Weight(I):), Best(:Capacity - Weight(I)) + Worth(I))
  END DO
  WRITE (*, '(16I3)') Best
  PRINT *, Distance('kitten', 'sitting'), Distance('', 'abc'), Ackermann(2, 3)

  Outer: DO C = 1, HUGE(C) - 1
    Middle: DO B = 1, C
      DO A = 1, B
        Test: IF (A**2 + B**2 > C**2) THEN
          CYCLE Middle
        ELSE IF (A**2 + B**2 == C**2 .AND. A + B + C >= 40) THEN Test
          EXIT Outer
        END IF Test
      END DO
    END DO Middle
  END DO Outer
  PRINT *, A, B, C
CONTAINS
  RECURSIVE SUBROUTINE Place(Row)
    INTEGER, INTENT(IN) :: Row
    INTEGER :: J
    IF (Row > N) THEN
      Solutions = Solutions + 1
      PRINT '(6I2)', Queen
      RETURN
    END IF
    DO J = 1, N
      IF (Column(J) .OR. Rising(Row + J) .OR. Falling(Row - J)) CYCLE
      Queen(Row) = J
      CALL Mark(Row, J, .TRUE.); CALL Place(Row + 1); CALL Mark(Row, J, .FALSE.)
    END DO
  END SUBROUTINE Place

  SUBROUTINE Mark(I, J, Taken)
    INTEGER I, J
    LOGICAL Taken
    Column(J) = Taken; Rising(I + J) = Taken; Falling(I - J) = Taken
  END SUBROUTINE Mark

  INTEGER FUNCTION Distance(S, T)
    CHARACTER(LEN=*), INTENT(IN) :: S, T
    INTEGER :: D(0:LEN(S), 0:LEN(T)), I, J
    D(:, 0) = (/ (I, I = 0, LEN(S)) /)
    D(0, :) = (/ (J, J = 0, LEN(T)) /)
    DO J = 1, LEN(T); DO I = 1, LEN(S)
      D(I, J) = MIN(D(I-1, J) + 1, D(I, J-1) + 1, D(I-1, J-1) + MERGE(0, 1, S(I:I) == T(J:J)))
    END DO; END DO
    Distance = D(LEN(S), LEN(T))
  END FUNCTION Distance

  RECURSIVE INTEGER FUNCTION Ackermann(M, K) RESULT(Value)
    INTEGER, INTENT(IN) :: M, K
    SELECT CASE (M == 0)
    CASE (.TRUE.)
      Value = K + 1
    CASE (.FALSE.)
      IF (K == 0) Value = Ackermann(M - 1, 1)
      IF (K /= 0) Value = Ackermann(M - 1, Ackermann(M, K - 1))
    END SELECT
  END FUNCTION Ackermann
END PROGRAM Puzzles

! gfortran
!> 2 4 6 1 3 5
!> 3 6 2 5 1 4
!> 4 1 5 2 6 3
!> 5 3 1 6 4 2
!>4 solutions
!>  0  2  3  4 10 12 13 14 15 15 15 15 15 15 15 15
!>           3           3           9
!>           8          15          17
