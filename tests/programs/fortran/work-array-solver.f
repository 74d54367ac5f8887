C     A linear solver as libraries wrote them: one work array that is
C     cut into pieces, dummies declared X(1), strides, unrolled loops.
      PROGRAM WORKS
      INTEGER N, LW
      PARAMETER (N = 7, LW = N*N + 3*N)
      DOUBLE PRECISION W(LW), VDOT
      INTEGER IA, IB, IX, IR
      IA = 1
      IB = IA + N*N
      IX = IB + N
      IR = IX + N
      CALL SETUP(N, W(IA), W(IB))
      CALL VCOPY(N, W(IB), 1, W(IX), 1)
      CALL CHOL(W(IA), N, N, INFO)
      IF (INFO .NE. 0) STOP 'NOT POSITIVE DEFINITE'
      CALL BACKS(W(IA), N, N, W(IX))
      PRINT 900, 'SOLUTION', (W(IX+I-1), I = 1, N)
      CALL VCOPY(N, W(IA), N + 1, W(IR), -1)
      PRINT 900, 'DIAGONAL, BACKWARDS', (W(I), I = IR, LW)
      CALL SETUP(N, W, W(IB))
      DO 10 I = 1, N
   10 W(IR+I-1) = VDOT(N, W(I), N, W(IX), 1) - W(IB+I-1)
      PRINT *, 'RESIDUAL IS SMALL:',
     +         SQRT(VDOT(N, W(IR), 1, W(IR), 1)) .LT. 1D-12
  900 FORMAT (1X, A / (4X, 1P, 4E15.6))
      END

      SUBROUTINE SETUP(N, A, B)
      DOUBLE PRECISION A(N,N), B(N)
      DO 20 J = 1, N
      B(J) = DBLE(J)
      DO 20 I = 1, N
      A(I,J) = 1.0D0 / DFLOAT(I + J - 1)
      IF (I .EQ. J) A(I,J) = A(I,J) + 2
   20 CONTINUE
      END

      SUBROUTINE CHOL(A, LDA, N, INFO)
      DOUBLE PRECISION A(LDA,1), S, T, VDOT
      DO 30 J = 1, N
         INFO = J
         S = 0.0D0
         JM1 = J - 1
         IF (JM1 .LT. 1) GO TO 20
         DO 10 K = 1, JM1
            T = (A(K,J) - VDOT(K-1, A(1,K), 1, A(1,J), 1)) / A(K,K)
            A(K,J) = T
            S = S + T*T
   10    CONTINUE
   20    S = A(J,J) - S
         IF (S .LE. 0.0D0) GO TO 40
         A(J,J) = DSQRT(S)
   30 CONTINUE
      INFO = 0
   40 RETURN
      END

      SUBROUTINE BACKS(A, LDA, N, B)
      DOUBLE PRECISION A(LDA,1), B(1), VDOT
      DO 10 K = 1, N
         B(K) = (B(K) - VDOT(K-1, A(1,K), 1, B(1), 1)) / A(K,K)
   10 CONTINUE
      DO 20 KB = 1, N
         K = N + 1 - KB
         B(K) = B(K) / A(K,K)
         CALL VAXPY(K-1, -B(K), A(1,K), B(1))
   20 CONTINUE
      END

      SUBROUTINE VAXPY(N, A, X, Y)
      DOUBLE PRECISION A, X(1), Y(1)
      IF (N .LE. 0) RETURN
      M = MOD(N, 3)
      IF (M .EQ. 0) GO TO 40
      DO 30 I = 1, M
         Y(I) = Y(I) + A*X(I)
   30 CONTINUE
      IF (N .LT. 3) RETURN
   40 DO 50 I = M + 1, N, 3
         Y(I) = Y(I) + A*X(I)
         Y(I + 1) = Y(I + 1) + A*X(I + 1)
         Y(I + 2) = Y(I + 2) + A*X(I + 2)
   50 CONTINUE
      END

      SUBROUTINE VCOPY(N, X, INCX, Y, INCY)
      DOUBLE PRECISION X(*), Y(*)
      IX = 1
      IY = 1
      IF (INCY .LT. 0) IY = (-N + 1)*INCY + 1
      DO 10 I = 1, N
         Y(IY) = X(IX)
         IX = IX + INCX
         IY = IY + INCY
   10 CONTINUE
      END

      DOUBLE PRECISION FUNCTION VDOT(N, X, INCX, Y, INCY)
      DOUBLE PRECISION X(1), Y(1)
      VDOT = 0
      IY = 1
      DO 10 IX = 1, N*INCX, INCX
         VDOT = VDOT + X(IX)*Y(IY)
   10 IY = IY + INCY
      END

! gfortran
!> SOLUTION
!>      -3.422151E-01   2.553200E-01   8.500966E-01   1.425790E+00
!>       1.986199E+00   2.535235E+00   3.075755E+00
!> DIAGONAL, BACKWARDS
!>       1.433648E+00   1.437189E+00   1.442309E+00   1.450371E+00
!>       1.464978E+00   1.500000E+00   1.732051E+00
!> RESIDUAL IS SMALL: T
