C     Eigenvalues of a symmetric matrix by rotations, in single
C     precision, with the old specific names of the intrinsics.
      PROGRAM EIGEN
      PARAMETER (NP = 6)
      REAL A(NP,NP), V(NP,NP), D(NP)
      N = 5
      DO 11 I = 1, N
         DO 12 J = 1, N
            A(I,J) = FLOAT(MIN0(I, J)) / AMAX0(I, J) + IABS(I - J)
12       CONTINUE
11    CONTINUE
      CALL ROTATE(A, N, NP, D, V, NROT)
      CALL ORDER(D, V, N, NP)
      WRITE (*, *) 'ROTATIONS:', NROT
      WRITE (*, *) (D(I), I = 1, N)
      WRITE (*, '(5F10.5)') ((V(I,J), J = 1, N), I = 1, N)
      WRITE (*, *) IFIX(D(1)), NINT(D(N)), ALOG10(D(1)), ALOG(D(1)),
     .   AMOD(D(1), 2.), ISIGN(3, -N), IDIM(N, 2), ANINT(D(N)),
     .   SNGL(DPROD(D(1), D(2))), IDINT(2.7D0), IDNINT(-2.5D0),
     .   MAX1(1.5, 2.5)
      END

      SUBROUTINE ROTATE(A, N, NP, D, V, NROT)
      DIMENSION A(NP,NP), V(NP,NP), D(NP)
      DO I = 1, N
         DO J = 1, N
            V(I,J) = 0.
         ENDDO
         V(I,I) = 1.
      END DO
      NROT = 0
      OFF = 1.
      DO 40 WHILE (OFF .GT. 1.E-6)
         OFF = 0.
         DO 30, IP = 1, N - 1
            DO 30, IQ = IP + 1, N
               OFF = AMAX1(OFF, ABS(A(IP,IQ)))
               IF (ABS(A(IP,IQ)) .LT. 1.E-7) GO TO 30
               THETA = 0.5 * (A(IQ,IQ) - A(IP,IP)) / A(IP,IQ)
               T = SIGN(1., THETA) / (ABS(THETA) + SQRT(1. + THETA**2))
               C = 1. / SQRT(1 + T**2)
               S = T * C
               DO 10 K = 1, N
                  CALL TURN(A(K,IP), A(K,IQ), C, S)
10                CALL TURN(V(K,IP), V(K,IQ), C, S)
               DO 20 K = 1, N
20                CALL TURN(A(IP,K), A(IQ,K), C, S)
               NROT = NROT + 1
30       CONTINUE
40    CONTINUE
      DO 50 I = 1, N
50    D(I) = A(I,I)
      END

      SUBROUTINE TURN(X, Y, C, S)
      H = X
      X = C*H - S*Y
      Y = S*H + C*Y
      END

      SUBROUTINE ORDER(D, V, N, NP)
      DIMENSION D(*), V(NP,*)
      DO 13 I = 1, N - 1
         K = I
         DO 11 J = I + 1, N
            IF (D(J) .GE. D(K)) K = J
11       CONTINUE
         IF (K .NE. I) THEN
            CALL TURN(D(I), D(K), 0., -1.)
            D(K) = -D(K)
            DO 12 J = 1, N
               CALL TURN(V(J,I), V(J,K), 0., -1.)
12          CONTINUE
         END IF
13    CONTINUE
      END

! gfortran
!> ROTATIONS:          36
!>   11.1594639     -0.316203713     -0.490092754      -1.11254299      -4.24062634
!>   0.49497   0.37517   0.31169  -0.41968  -0.58393
!>   0.41088  -0.75366  -0.31292   0.11919  -0.38865
!>   0.38452   0.50273  -0.40461   0.65882  -0.04054
!>   0.41682  -0.19485   0.72669   0.37311   0.34785
!>   0.51439   0.02308  -0.33636  -0.48621   0.62076
!>          11          -4   1.04764330       2.41228795       1.15946388              -3           3  -4.00000000      -3.52866387               2          -3           2
