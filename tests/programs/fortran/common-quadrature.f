C     Simpson's rule with COMMON, BLOCK DATA, EXTERNAL, SAVE, a
C     statement function, a computed GO TO and an arithmetic IF.
      PROGRAM QUAD
      EXTERNAL CURVE
      COMMON /SHAPE/ COEF(3), KIND
      COMMON /TALLY/ NCALLS
      DO 10 KIND = 1, 3
         NCALLS = 0
         AREA = SIMPS(CURVE, 0., 2., 4*KIND)
         PRINT 100, NEXTID(), AREA, NCALLS
   10 CONTINUE
      PRINT 110, KIND
  100 FORMAT (1X, 'CURVE', I2, T12, 'AREA', F8.3, I5, ' CALLS')
  110 FORMAT (1X, 'THE LOOP''S VARIABLE ENDS AT', I2)
      END

      BLOCK DATA
      COMMON /SHAPE/ COEF(3), KIND
      DATA COEF /1.5, -2., 3./
      END

      FUNCTION SIMPS(F, A, B, N)
      EXTERNAL F
      WEIGHT(K) = 2 + 2*MOD(K, 2)
      H = (B - A) / N
      S = F(A)
      S = S + F(B)
      DO 10 I = 1, N - 1
   10 S = S + WEIGHT(I) * F(A + I*H)
      SIMPS = S * H / 3
      END

*     The same block under other names.
      FUNCTION CURVE(X)
      COMMON /SHAPE/ C0, C1, C2, WHICH /TALLY/ N
      INTEGER WHICH
      N = N + 1
      GO TO (10, 20, 30), WHICH
   10 CURVE = C0 + X*(C1 + X*C2)
      RETURN
   20 CURVE = C2 * EXP(-X**2)
      RETURN
   30 IF (X - 1.) 40, 40, 50
   40 CURVE = X
      RETURN
   50 CURVE = C0*(X - 1) +
     &        1
      END

      FUNCTION NEXTID()
      SAVE LAST
      DATA LAST /0/
      LAST = LAST + 1
      NEXTID = LAST
      END

! gfortran
!> CURVE 1   AREA   7.000    5 CALLS
!> CURVE 2   AREA   2.646    9 CALLS
!> CURVE 3   AREA   2.250   13 CALLS
!> THE LOOP'S VARIABLE ENDS AT 4
