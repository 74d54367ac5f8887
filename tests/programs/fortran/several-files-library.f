! part of several-files.f90
      SUBROUTINE LINE(N, X, Y, A, B)
      DIMENSION X(N), Y(N)
      COMMON /USAGE/ NCALLS
      DATA SX, SY, SXX, SXY /4*0./
      NCALLS = NCALLS + 1
      DO 10 I = 1, N
         SX = SX + X(I)
         SY = SY + Y(I)
         SXX = SXX + X(I)**2
   10    SXY = SXY + X(I)*Y(I)
      A = (N*SXY - SX*SY) / (N*SXX - SX**2)
      B = (SY - A*SX) / N
      END
