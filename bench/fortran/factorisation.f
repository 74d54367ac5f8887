C     Sequential: LU decomposition by columns, passed by element.
      PROGRAM BENCH
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 300, LDA = 301)
      COMMON /MATRIX/ A(LDA,N), B(LDA,N)
      DO 10 J = 1, N
         DO 10 I = 1, N
   10 B(I,J) = MOD(7*I + 3*J, 101) + MAX(0, 1 - ABS(I - J))*1.D4
      CALL SYSTEM_CLOCK(ISTART, IRATE)
      DO 30 K = 1, 150
         DO 20 J = 1, N
            DO 20 I = 1, N
   20    A(I,J) = B(I,J)
   30 CALL FACTOR(A, LDA, N)
      CALL SYSTEM_CLOCK(IEND)
      PRINT '(F12.6, ES14.5)', DBLE(IEND - ISTART)/IRATE, A(N,N)
      END

      SUBROUTINE FACTOR(A, LDA, N)
      DOUBLE PRECISION A(LDA,*)
      DO 20 K = 1, N - 1
         DO 10 I = K + 1, N
   10    A(I,K) = -A(I,K) / A(K,K)
         DO 20 J = K + 1, N
   20 CALL ADDTO(N - K, A(K,J), A(K+1,K), A(K+1,J))
      END

      SUBROUTINE ADDTO(N, S, X, Y)
      DOUBLE PRECISION S, X(*), Y(*)
      DO 10 I = 1, N
   10 Y(I) = Y(I) + S*X(I)
      END
