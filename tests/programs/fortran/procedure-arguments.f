C     Procedures that take procedures, also at second hand; intrinsic
C     functions as arguments; texts, scalars and empty rests as arrays.
      PROGRAM PASS
      EXTERNAL EULER, MIDPNT, DECAY, GROWTH
      INTRINSIC DSQRT, COS
      DOUBLE PRECISION TWICE
      CHARACTER*4 WORDS(3)
      CHARACTER*8 SHOUT
      INTEGER M(2,3)
      DATA WORDS /'ONE', 'TWO', 'FOUR'/, M /3*1, 3*5/
      PRINT '(2F9.4)', DRIVE(EULER, DECAY), DRIVE(MIDPNT, GROWTH)
      PRINT '(2F9.4)', TWICE(DSQRT, 81D0), DRIVE(MIDPNT, COS)
      CALL LIST(WORDS(2), 2)
      CALL PAIRS(WORDS)
      PRINT '(A,A)', SHOUT('HI'), '|'
      K = 9
      PRINT '(4I3)', ITOTAL(M, 6), ITOTAL(M(2,2), 3), ITOTAL(K, 1)
      N = 4
      PRINT '(I3)', ITOTAL(M(1,N), 0)
      CALL CHOOSE(2, *10, *20)
   10 PRINT '(A)', 'FIRST'
   20 PRINT '(A)', 'SECOND'
      END
      FUNCTION DRIVE(STEP, F)
      EXTERNAL STEP, F
      Y = 1
      DO 10 I = 1, 4
   10 CALL STEP(F, Y, 0.25)
      DRIVE = Y
      END
      SUBROUTINE EULER(F, Y, H)
      Y = Y + H*F(Y)
      END
      SUBROUTINE MIDPNT(F, Y, H)
      Y = Y + H*F(Y + H/2*F(Y))
      END
      FUNCTION DECAY(Y)
      DECAY = -Y
      END
      FUNCTION GROWTH(Y)
      GROWTH = Y
      END
      DOUBLE PRECISION FUNCTION TWICE(F, X)
      DOUBLE PRECISION F, X
      TWICE = F(F(X))
      END
      SUBROUTINE LIST(W, N)
      CHARACTER*(*) W(N)
      PRINT '(3(A,1H.))', W
      END
      SUBROUTINE PAIRS(W)
      CHARACTER*2 W(2,3)
      PRINT '(6(A,1H.))', W
      END
      CHARACTER*8 FUNCTION SHOUT(S)
      CHARACTER*(*) S
      SHOUT = S // '!!'
      END
      FUNCTION ITOTAL(M, N)
      DIMENSION M(1)
      ITOTAL = 0
      DO 10 I = 1, N
   10 ITOTAL = ITOTAL + M(I)
      END
      SUBROUTINE CHOOSE(K, *, *)
      RETURN K
      END
! gfortran
!>   0.3164   2.6949
!>   3.0000   1.3536
!>TWO .FOUR.
!>ON.E .TW.O .FO.UR.
!>HI!!    |
!> 18 15  9
!>  0
!>SECOND
