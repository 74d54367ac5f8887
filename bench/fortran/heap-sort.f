C     Sequential: whole numbers and GO TO, in a heap sort.
      PROGRAM BENCH
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 100000)
      COMMON /KEYS/ KEY(N)
      ISEED = 1
      CALL SYSTEM_CLOCK(ISTART, IRATE)
      DO 20 K = 1, 40
         DO 10 I = 1, N
            ISEED = MOD(ISEED*1366 + 150889, 714025)
   10    KEY(I) = ISEED
   20 CALL SORT(N, KEY)
      CALL SYSTEM_CLOCK(IEND)
      PRINT '(F12.6, ES14.5)', DBLE(IEND - ISTART)/IRATE, 1.*KEY(N/3)
      END

      SUBROUTINE SORT(N, KEY)
      DIMENSION KEY(N)
      DO 10 I = N/2, 1, -1
   10 CALL SIFT(KEY, I, N)
      DO 20 I = N, 2, -1
         K = KEY(I)
         KEY(I) = KEY(1)
         KEY(1) = K
   20 CALL SIFT(KEY, 1, I - 1)
      END

      SUBROUTINE SIFT(KEY, ITOP, LAST)
      DIMENSION KEY(*)
      I = ITOP
      K = KEY(I)
   10 J = 2*I
      IF (J - LAST) 20, 30, 40
   20 IF (KEY(J) .LT. KEY(J+1)) J = J + 1
   30 IF (K .GE. KEY(J)) GO TO 40
      KEY(I) = KEY(J)
      I = J
      GO TO 10
   40 KEY(I) = K
      END
