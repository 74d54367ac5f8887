C     Root finding three ways, with EXTERNAL and INTRINSIC arguments,
C     statement functions, and loops made of GO TO.
      PROGRAM ROOTS
      IMPLICIT REAL*8 (A-H,O-Z)
      EXTERNAL CUBIC, SLOPE
      INTRINSIC DCOS
      LOGICAL OK
      CHARACTER*10 NAME(3)
      PARAMETER (TOL = 1.D-12, MAXIT = 100)
      DATA NAME /'NEWTON', 'BISECTION', 'SECANT'/
      DEG(X) = X * 45.D0 / DATAN(1.D0)
C
      CALL NEWTON(CUBIC, SLOPE, 3.D0, TOL, MAXIT, X, IT, OK)
      WRITE (*, 100) NAME(1), X, IT, OK
      X = BISECT(DCOS, 0.D0, 3.D0, TOL, IT)
      WRITE (*, 100) NAME(2), DEG(X), IT
      X0 = 1
      X1 = 4
      IT = 0
   10 F0 = CUBIC(X0)
      F1 = CUBIC(X1)
      IF (DABS(F1) .LT. TOL .OR. IT .GE. MAXIT) GOTO 20
      IT = IT + 1
      X2 = X1 - F1 * (X1 - X0) / (F1 - F0)
      X0 = X1
      X1 = X2
      GO TO 10
   20 WRITE (*, 100) NAME(3), X1, IT, IT .LT. MAXIT
      CALL NEWTON(CUBIC, SLOPE, 1.D6, TOL, 5, X, IT, OK)
      IF (.NOT. OK) WRITE (6, 110) IT, X
  100 FORMAT (1H , A, 7HROOT = , F16.11, I5, ' STEPS':, L3)
  110 FORMAT ('0NO CONVERGENCE IN', I2, ' STEPS; X =', 1PD13.5)
      STOP
      END
C
      SUBROUTINE NEWTON(F, DF, START, TOL, MAXIT, X, IT, OK)
      IMPLICIT REAL*8 (A-H,O-Z)
      LOGICAL OK
      X = START
      OK = .TRUE.
      DO 10 IT = 1, MAXIT
         STEP = F(X) / DF(X)
         X = X - STEP
         IF (ABS(STEP) .LE. TOL * DMAX1(1.D0, ABS(X))) RETURN
   10 CONTINUE
      OK = .FALSE.
      END
C
      REAL*8 FUNCTION BISECT(F, A, B, TOL, IT)
      IMPLICIT REAL*8 (A-H,O-Z)
      EXTERNAL F
      XL = A
      XR = B
      IT = 0
    1 IT = IT + 1
      BISECT = .5D0 * (XL + XR)
      IF (DSIGN(1.D0, F(XL)) * F(BISECT)) 2, 5, 3
    2 XR = BISECT
      GO TO 4
    3 XL = BISECT
    4 IF (XR - XL - TOL) 5, 5, 1
    5 RETURN
      END
C
      DOUBLE PRECISION FUNCTION CUBIC(X)
      DOUBLE PRECISION X
      CUBIC = X**3 - 2*X - 5
      END
C
      DOUBLE PRECISION FUNCTION SLOPE(X)
      DOUBLE PRECISION X
      SLOPE = 3*X**2 - 2
      END

! gfortran
!> NEWTON    ROOT =    2.09455148154    6 STEPS  T
!> BISECTION ROOT =   90.00000000002   42 STEPS
!> SECANT    ROOT =    2.09455148154   10 STEPS  T
!>0NO CONVERGENCE IN 6 STEPS; X =  1.31687D+05
