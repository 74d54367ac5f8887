C     A satellite's orbit by Runge-Kutta, with named and blank COMMON,
C     BLOCK DATA, a procedure argument and an alternate return.
      PROGRAM ORBIT
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (NEQ = 4)
      COMMON /PHYS/ GM, DRAG, RMIN
      COMMON Y(NEQ), T, NSTEP
      EXTERNAL DERIVS
      WRITE (*, 1000)
      DO 50 ICASE = 1, 2
         CALL START
         DO 30 K = 1, 5
            DO 20 J = 1, 40
               CALL RK4(DERIVS, NEQ, T, 0.025D0, Y)
               NSTEP = NSTEP + 1
               CALL CHECK(*40)
   20       CONTINUE
            WRITE (*, 1010) NSTEP, T, (Y(I), I = 1, 2), ENERGY()
   30    CONTINUE
         DRAG = 0.4D0
         GO TO 50
   40    WRITE (*, 1020) T
   50 CONTINUE
 1000 FORMAT (T3, 'STEP', T12, 'TIME', 7X, 'X', 11X, 'Y', TR10,
     &        'ENERGY' / 1X, 55('-'))
 1010 FORMAT (I6, F9.3, 2F12.6, 2X, E14.7)
 1020 FORMAT (/' *** DOWN AT T =', F6.3, ' ***'/)
      END

      BLOCK DATA CONSTS
      DOUBLE PRECISION GM, DRAG, RMIN
      COMMON /PHYS/ GM, DRAG, RMIN
      DATA GM, DRAG, RMIN / 1.D0, 0.D0, 0.3D0 /
      END

      SUBROUTINE START
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON // X, Y, U, V, T, N
      X = 1
      Y = 0
      U = 0
      V = 1.1D0
      T = 0
      N = 0
      END

      SUBROUTINE CHECK(*)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /PHYS/ C(3)
      COMMON POS(2), VEL(2), T, N
      IF (POS(1)**2 + POS(2)**2 .LT. C(3)**2) RETURN 1
      END

      FUNCTION ENERGY()
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      COMMON /PHYS/ GM, DRAG, RMIN // S(2,2), T, N
      ENERGY = (S(1,2)**2 + S(2,2)**2)/2
     &       - GM / SQRT(S(1,1)**2 + S(2,1)**2)
      END

      SUBROUTINE DERIVS(T, Y, DY)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION Y(4), DY(4)
      COMMON /PHYS/ GM, DRAG, RMIN
      R3 = (Y(1)*Y(1) + Y(2)*Y(2))**1.5D0
      DO 10 I = 1, 2
         DY(I) = Y(I+2)
   10    DY(I+2) = -GM*Y(I)/R3 - DRAG*Y(I+2)
      END

      SUBROUTINE RK4(F, N, T, H, Y)
      IMPLICIT DOUBLE PRECISION (A-H, K, O-Z)
      PARAMETER (NMAX = 10)
      DIMENSION Y(N), K(NMAX,4), YT(NMAX), C(3)
      SAVE C
      DATA C / 2*0.5D0, 1.D0 /
      CALL F(T, Y, K)
      DO 20 J = 1, 3
         DO 10 I = 1, N
   10    YT(I) = Y(I) + C(J)*H*K(I,J)
   20 CALL F(T + C(J)*H, YT, K(1,J+1))
      DO 30 I = 1, N
   30 Y(I) = Y(I) + H/6*(K(I,1) + 2*(K(I,2) + K(I,3)) + K(I,4))
      T = T + H
      END

! gfortran
!>  STEP     TIME       X           Y          ENERGY
!> -------------------------------------------------------
!>    40    1.000    0.558586    0.939132  -0.3950000E+00
!>    80    2.000   -0.320668    1.236434  -0.3950000E+00
!>   120    3.000   -1.078147    0.949144  -0.3950000E+00
!>   160    4.000   -1.483825    0.336956  -0.3950000E+00
!>   200    5.000   -1.472849   -0.372805  -0.3950000E+00
!>    40    1.000    0.598125    0.764231  -0.7293351E+00
!>    80    2.000   -0.165249    0.495260  -0.1060183E+01
!>
!> *** DOWN AT T = 2.225 ***
!>
