C     CHARACTER handling as in 1977: substrings, assumed lengths,
C     functions that give texts, and internal files.
!<The quick brown fox, it is said, jumps over the lazy dog.
!<
!<   Is it the dog?  It is the FOX!
      PROGRAM WORDS
      PARAMETER (MAXW = 50)
      CHARACTER*80 LINE
      CHARACTER*12 WORD(MAXW), UPPER, HOLD, FMT*20
      CHARACTER*(*) LETTER
      CHARACTER*1 BAR(10)
      PARAMETER (LETTER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ')
      INTEGER FREQ(MAXW)
      LOGICAL ALPHA
      DATA BAR /10*'*'/
      NW = 0
    5 READ (*, '(A80)', END=40) LINE
      I = 1
   10 IF (I .GT. LENGTH(LINE)) GO TO 5
      J = I
   15 HOLD = UPPER(LINE(J:J))
      ALPHA = INDEX(LETTER, HOLD(:1)) .NE. 0
      IF (ALPHA) THEN
         J = J + 1
         GO TO 15
      END IF
      IF (J .GT. I) THEN
         HOLD = UPPER(LINE(I:J-1))
         DO 20 K = 1, NW
            IF (WORD(K) .EQ. HOLD) GO TO 30
   20    CONTINUE
         NW = K
         WORD(K) = HOLD
         FREQ(K) = 0
   30    FREQ(K) = FREQ(K) + 1
      END IF
      I = J + 1
      GO TO 10
   40 CALL SORT(WORD, FREQ, NW)
      MAXL = 0
      DO 50 K = 1, NW
   50 MAXL = MAX(MAXL, LENGTH(WORD(K)))
      WRITE (FMT, '(A, I2, A)') '(1X,A', MAXL, ',I3,1X,10A1)'
      DO 60 K = 1, NW
   60 WRITE (*, FMT) WORD(K), FREQ(K), (BAR(I), I = 1, FREQ(K))
      PRINT *, WORD(1)(1:LENGTH(WORD(1))) // '..' // WORD(NW), '|',
     &         LEN(LETTER), ALPHA
      END

      INTEGER FUNCTION LENGTH(TEXT)
      CHARACTER*(*) TEXT
      DO 10 LENGTH = LEN(TEXT), 1, -1
         IF (TEXT(LENGTH:LENGTH) .NE. ' ') RETURN
   10 CONTINUE
      END

      CHARACTER*12 FUNCTION UPPER(TEXT)
      CHARACTER TEXT*(*), C
      UPPER = TEXT
      DO 10 I = 1, LEN(UPPER)
         C = UPPER(I:I)
         IF (LGE(C, 'a') .AND. LLE(C, 'z'))
     &      UPPER(I:I) = CHAR(ICHAR(C) - ICHAR('a') + ICHAR('A'))
   10 CONTINUE
      END

      SUBROUTINE SORT(KEY, VAL, N)
      CHARACTER*(*) KEY(*)
      CHARACTER*40 T
      INTEGER VAL(N), GAP
      GAP = N
   10 GAP = GAP / 2
      IF (GAP .EQ. 0) RETURN
      DO 30 I = GAP + 1, N
         DO 20 J = I - GAP, 1, -GAP
            IF (KEY(J) .LE. KEY(J+GAP)) GO TO 30
            T = KEY(J)
            KEY(J) = KEY(J+GAP)
            KEY(J+GAP) = T
            M = VAL(J)
            VAL(J) = VAL(J+GAP)
            VAL(J+GAP) = M
   20    CONTINUE
   30 CONTINUE
      GO TO 10
      END

! gfortran
!> BROWN  1 *
!> DOG    2 **
!> FOX    2 **
!> IS     3 ***
!> IT     3 ***
!> JUMPS  1 *
!> LAZY   1 *
!> OVER   1 *
!> QUICK  1 *
!> SAID   1 *
!> THE    4 ****
!> BROWN..THE         |          26 F
