C     A deck of cards: sequence numbers after column 72, blanks that
C     mean nothing, continuation marks, and keywords used as names.
      PROGRAM CARDS                                                     DECK0010
      DIMENSION IF(3), TABLE (2, 0:2)                                   DECK0020
      INTEGER END, GO TO, FORMAT                                        DECK0030
      DOUBLEPRECISIONBIGVALUE                                           DECK0040
      CHARACTER*70 LONG                                                 DECK0050
      DATA IF / 3 * 7 /, TABLE / 2*0.5, 3*1., -2.5E+1 /                 DECK0060
      DO 10 I = 1.5                                                     DECK0070
      N = 1 000 000                                                     DECK0080
      BIG VALUE = 1.D 2 * N                                             DECK0090
      END = 4                                                           DECK0100
      GO TO = 5                                                         DECK0110
      FORMAT = END * GOTO                                               DECK0120
      DO10J=1,3                                                         DECK0130
      IF (J) = IF (J) + J                                               DECK0140
      IF (IF(J).EQ.9) IF(J) = -1                                        DECK0150
   10 CONT INUE                                                         DECK0160
c     a comment may stand between the lines of a statement
      TOTAL = TABLE(1,0) + TABLE(2,0)                                   DECK0170
*
     $      + TABLE(1,1)                                                DECK0180

     2      + TAB                                                       DECK0190
     3LE(2,2)                                                           DECK0200
     0LONG = 'THIS TEXT RUNS TO THE LAST COLUMN OF ITS CARD, AND THEN ITDECK0210
     & GOES ON'                                                         DECK0220
      IF (1.EQ.N/N.AND.2..GT.1.E0) PRINT *, 'DOTS ARE SORTED OUT'       DECK0230
      WRITE (6,20) DO 10 I, N, BIGVALUE, FORMAT, IF, TOTAL              DECK0240
   20 FORMAT (13H DO10I, N, X=, F4.1, I8, D12.4 /                       DECK0250
     1        11H IT'S (ODD), 4I4, G12.4)                               DECK0260
      PRINT '(1X, A, ''!'')', LONG(41:)                                 DECK0270
      E N D                                                             DECK0280

! gfortran
!> DOTS ARE SORTED OUT
!> DO10I, N, X= 1.5 1000000  0.1000D+09
!> IT'S (ODD)  20   8  -1  10  -23.00
!>  CARD, AND THEN IT GOES ON    !
