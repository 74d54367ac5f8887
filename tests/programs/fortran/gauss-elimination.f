C     Gaussian elimination in the old style: implicit typing, labelled
C     DO, DATA, FORMAT, a leading dimension, columns passed by element.
      PROGRAM GAUSS
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (LDA = 6, N = 4)
      DIMENSION A(LDA,N), B(N), IPIV(N)
      DATA ((A(I,J), J = 1, N), I = 1, N)
     1   /  2.D0,  1.D0, -1.D0,  3.D0,
     2      4.D0,  2.D0,  5.D0, -2.D0,
     3     -8.D0,  3.D0,  2*1.D0,
     4      1.D0, -6.D0,  2.D0,  7.D0 /
      DATA B / 9.D0, 7.D0, -7.D0, 47.D0 /
      CALL FACTOR(A, LDA, N, IPIV, DET)
      CALL SOLVE(A, LDA, N, IPIV, B)
      WRITE (6, 900) IPIV, DET
      WRITE (6, 910) (I, B(I), I = 1, N)
      STOP
  900 FORMAT (' PIVOTS', 4I3 / ' DETERMINANT', F10.2)
  910 FORMAT (2(2X, 'X(', I1, ') =', F7.3))
      END
C
      SUBROUTINE FACTOR(A, LDA, N, IPIV, DET)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(LDA,*), IPIV(*)
      DET = 1
      DO 40 K = 1, N
         L = K - 1 + LARGE(N-K+1, A(K,K))
         IPIV(K) = L
         IF (L .EQ. K) GO TO 20
         DET = -DET
         DO 10 J = K, N
            T = A(L,J)
            A(L,J) = A(K,J)
   10       A(K,J) = T
   20    DET = DET * A(K,K)
         IF (K.EQ.N) GO TO 40
         DO 25 I = K + 1, N
   25       A(I,K) = -A(I,K) / A(K,K)
         DO 30 J = K + 1, N
            CALL ADDTO(N-K, A(K,J), A(K+1,K), A(K+1,J))
   30    CONTINUE
   40 CONTINUE
      END
C
      SUBROUTINE SOLVE(A, LDA, N, IPIV, B)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(LDA,N), IPIV(N), B(N)
      DO 10 K = 1, N - 1
         T = B(IPIV(K))
         B(IPIV(K)) = B(K)
         B(K) = T
   10    CALL ADDTO(N-K, T, A(K+1,K), B(K+1))
      DO 20 K = N, 1, -1
         B(K) = B(K) / A(K,K)
   20    CALL ADDTO(K-1, -B(K), A(1,K), B)
      RETURN
      END
C
      FUNCTION LARGE(N, X)
      DOUBLE PRECISION X(*)
      LARGE = 1
      DO 10 I = 2, N
   10    IF (DABS(X(I)) .GT. DABS(X(LARGE))) LARGE = I
      END
C
      SUBROUTINE ADDTO(N, S, X, Y)
      DOUBLE PRECISION S, X(*), Y(*)
      DO 10 I = 1, N
   10    Y(I) = Y(I) + S*X(I)
      END

! gfortran
!> PIVOTS  3  4  4  4
!> DETERMINANT  -1690.00
!>  X(1) =  1.000  X(2) = -2.000
!>  X(3) =  3.000  X(4) =  4.000
