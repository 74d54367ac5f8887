C     A shuffled generator with SAVE and DATA, a histogram, and the
C     sieve, with INTEGER*2, INTEGER*8 and LOGICAL*1.
      PROGRAM CARLO
      IMPLICIT NONE
      INTEGER NBIN, N
      PARAMETER (NBIN = 8, N = 2000)
      INTEGER*2 HIST(-NBIN/2:NBIN/2)
      INTEGER*8 PROD
      LOGICAL*1 PRIME(2:60)
      INTEGER*4 I, K, SEED
      REAL*4 X, MEAN, VAR, GAUSS
      EXTERNAL GAUSS
      DATA HIST /9*0/, (PRIME(I), I = 2, 60) /59*.TRUE./
      DATA MEAN, VAR /2*0./
      SEED = 12345
      DO 10 I = 1, N
         X = GAUSS(SEED)
         MEAN = MEAN + X/N
         VAR = VAR + X*X/N
         K = MAX(-NBIN/2, MIN(NBIN/2, NINT(1.5*X)))
         HIST(K) = HIST(K) + 1
   10 CONTINUE
      PRINT '(A, 2F9.5)', ' MEAN AND VARIANCE', MEAN, VAR - MEAN**2
      DO 20 K = -NBIN/2, NBIN/2
         PRINT 100, K, HIST(K), ('#', I = 1, HIST(K)/25)
   20 CONTINUE
      PRINT *, HIST(0), PRIME(2)
      PROD = 1
      DO 40 I = 2, 47
         IF (.NOT. PRIME(I)) GO TO 40
         PROD = PROD * I
         DO 30 K = I*I, 60, I
   30    PRIME(K) = .FALSE.
   40 CONTINUE
      PRINT *, PROD, PRIME(59) .NEQV. PRIME(57), PRIME(4) .EQV. .FALSE.
  100 FORMAT (I3, I6, 1X, 60A)
      END

      REAL FUNCTION GAUSS(SEED)
      INTEGER SEED
      LOGICAL HAVE
      SAVE
      DATA HAVE /.FALSE./
      IF (HAVE) THEN
         GAUSS = SPARE
      ELSE
    1    U = 2*UNIFRM(SEED) - 1
         V = 2*UNIFRM(SEED) - 1
         S = U**2 + V**2
         IF (S .GE. 1. .OR. S .EQ. 0.) GO TO 1
         F = SQRT(-2*LOG(S)/S)
         SPARE = U*F
         GAUSS = V*F
      END IF
      HAVE = .NOT. HAVE
      END

      FUNCTION UNIFRM(ISEED)
      PARAMETER (IA = 16807, IM = 2147483647, IQ = 127773, IR = 2836)
      PARAMETER (SCALE = 1./IM)
      K = ISEED / IQ
      ISEED = IA*(ISEED - K*IQ) - IR*K
      IF (ISEED .LT. 0) ISEED = ISEED + IM
      UNIFRM = SCALE * ISEED
      END

! gfortran
!> MEAN AND VARIANCE -0.03434  0.98698
!> -4    17
!> -3    92 ###
!> -2   225 #########
!> -1   414 ################
!>  0   546 #####################
!>  1   392 ###############
!>  2   230 #########
!>  3    72 ##
!>  4    12
!>    546 T
!>   614889782588491410 T T
