C     Sequential: the wave equation in DO loops, with data in COMMON.
      PROGRAM BENCH
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (M = 200)
      COMMON /FIELD/ U(M,M), V(M,M), C, N
      N = M
      C = 0.1D0
      DO 10 J = 1, N
         DO 10 I = 1, N
            V(I,J) = 0
   10 U(I,J) = MOD(7*I + 3*J, 101)
      CALL SYSTEM_CLOCK(ISTART, IRATE)
      DO 20 K = 1, 10000
   20 CALL STEP
      CALL SYSTEM_CLOCK(IEND)
      PRINT '(F12.6, ES14.5)', DBLE(IEND - ISTART)/IRATE, U(50,50)
      END

      SUBROUTINE STEP
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (M = 200)
      COMMON /FIELD/ U(M,M), V(M,M), C, N
      DO 10 J = 2, N - 1
         DO 10 I = 2, N - 1
            V(I,J) = V(I,J) + C*(U(I-1,J) + U(I+1,J) + U(I,J-1)
     &                           + U(I,J+1) - 4*U(I,J))
   10 CONTINUE
      DO 20 J = 2, N - 1
         DO 20 I = 2, N - 1
   20 U(I,J) = U(I,J) + V(I,J)
      END
