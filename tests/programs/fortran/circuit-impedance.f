C     COMPLEX in the old style: a ladder circuit, the roots of a
C     polynomial by Durand and Kerner, and the complex functions.
      PROGRAM LADDER
      IMPLICIT COMPLEX (Z)
      COMPLEX J, PARALL
      COMPLEX*16 COEF(0:3), R(3), P, Q, HORNER
      DOUBLE COMPLEX W
      PARAMETER (J = (0., 1.), PI = 3.14159265)
      DATA COEF /(-6.D0, 2.D0), (11.D0, 0.D0), (-6.D0, -1.D0),
     &           (1.D0, 0.D0)/
      PARALL(Z1, Z2) = Z1*Z2 / (Z1 + Z2)
      DO 20 K = 1, 4
         OMEGA = 2*PI * 10.**K
         Z = 50
         DO 10 I = 1, 3
   10    Z = J*OMEGA*1.E-3 + PARALL(Z, 1/(J*OMEGA*1.E-6))
         WRITE (6, 90) OMEGA, Z, CABS(Z), ATAN2(AIMAG(Z), REAL(Z))
   20 CONTINUE
      DO 30 I = 1, 3
   30 R(I) = DCMPLX(0.4D0, 0.9D0)**(I - 1)
      DO 50 IT = 1, 25
         DO 50 I = 1, 3
            P = HORNER(COEF, 3, R(I))
            Q = 1
            DO 40 K = 1, 3
               IF (K .NE. I) Q = Q * (R(I) - R(K))
   40       CONTINUE
   50 R(I) = R(I) - P/Q
      WRITE (6, 91) (R(I), CDABS(R(I)), I = 1, 3)
      Z = CMPLX(3, -4)
      W = Z
      PRINT *, Z, CONJG(Z), -Z
      PRINT *, CSQRT(Z), Z**2, Z**(-1)
      PRINT *, W / (1, 2), DIMAG(W), DBLE(W), DCONJG(W)
      PRINT 92, CEXP(Z), CLOG(Z), CSIN(Z), CCOS(Z), Z**Z, 2**Z, Z**.5
      PRINT *, Z .EQ. W, Z .NE. 3, INT(Z)
   90 FORMAT (1X, 1PE10.3, 0P, ' (', F10.4, ',', F10.4, ')', 2G14.5)
   91 FORMAT (3F14.9)
   92 FORMAT (4F12.4)
      END

      COMPLEX*16 FUNCTION HORNER(C, N, X)
      COMPLEX*16 C(0:N), X
      HORNER = C(N)
      DO 10 I = N - 1, 0, -1
   10 HORNER = HORNER*X + C(I)
      END

! gfortran
!>  6.283E+01 (   49.9967,   -0.2827)    49.998      -0.56546E-02
!>  6.283E+02 (   49.6768,   -2.7988)    49.756      -0.56281E-01
!>  6.283E+03 (   31.6858,  -11.8212)    33.819      -0.35708
!>  6.283E+04 (    0.5023,   36.0926)    36.096        1.5569
!>   1.423270904  -0.148646875   1.431012215
!>   3.741457674   1.807225142   4.155065372
!>   0.835271422  -0.658578267   1.063674613
!>            (3.00000000,-4.00000000)             (3.00000000,4.00000000)            (-3.00000000,4.00000000)
!>            (2.00000000,-1.00000000)           (-7.00000000,-24.0000000)           (0.119999997,0.159999996)
!>             (-1.0000000000000000,-2.0000000000000000)  -4.0000000000000000        3.0000000000000000                    (3.0000000000000000,4.0000000000000000)
!>    -13.1288     15.2008      1.6094     -0.9273
!>      3.8537     27.0168    -27.0349      3.8512
!>     -2.9980     -0.6238     -7.4615     -2.8855
!>      2.0000     -1.0000
!> T T           3
