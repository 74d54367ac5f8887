C     Files as tapes and discs: unformatted and direct access, REWIND,
C     BACKSPACE, ENDFILE and INQUIRE.
      PROGRAM TAPES
      REAL ROW(4)
      DOUBLE PRECISION SUM
      COMPLEX Z
      CHARACTER TAG*6, ACC*10, FRM*11, LINE*20
      LOGICAL THERE, ISOPEN
      OPEN (UNIT=8, STATUS='SCRATCH', FORM='UNFORMATTED')
      DO 10 I = 1, 4
   10 WRITE (8) I, (I + 0.25*J, J = 1, I), 'RECORD', CMPLX(I, -I)
      END FILE 8
      REWIND 8
      SUM = 0
   20 READ (8, END=30) N, (ROW(J), J = 1, N), TAG, Z
      SUM = SUM + ROW(N)
      GO TO 20
   30 PRINT *, N, SUM, ' ', TAG, Z
      BACKSPACE 8
      BACKSPACE (8)
      BACKSPACE (UNIT=8)
      READ (8) N
      READ (8, IOSTAT=IOS) M, ROW, TAG, Z, EXTRA
      PRINT *, N, M, IOS .GT. 0
      CLOSE (8)
C
      OPEN (9, FILE='squares.dat', ACCESS='DIRECT', RECL=12,
     &      STATUS='NEW')
      DO 40 I = 9, 1, -2
   40 WRITE (9, REC=I) I*I, SQRT(DBLE(I))
      READ (9, REC=7) N, SUM
      INQUIRE (9, NEXTREC=NEXT, RECL=LENG, ACCESS=ACC, FORM=FRM)
      PRINT '(I4, F10.6, 2I4, 2(1X, A))', N, SUM, NEXT, LENG, ACC, FRM
      CLOSE (9, STATUS='DELETE')
      INQUIRE (FILE='squares.dat', EXIST=THERE, OPENED=ISOPEN)
      PRINT *, THERE, ISOPEN
      OPEN (9, FILE='squares.dat', STATUS='OLD', ERR=50)
      PRINT *, 'IT SHOULD BE GONE'
C
   50 WRITE (11, 100) (I, I = 1, 12)
      REWIND 11
      READ (11, '(/ 4X, 2I4)') M, N
      WRITE (11, *) 'THE NEW END'
      REWIND 11
      DO 60 I = 1, 9
         READ (11, '(A)', END=70) LINE
   60 PRINT *, LINE
   70 INQUIRE (FILE='fort.11', NUMBER=NUM)
      PRINT *, M, N, I, NUM
      CLOSE (11, STATUS='DELETE')
  100 FORMAT (3I4)
      END

! gfortran
!>           4   12.500000000000000       RECORD            (4.00000000,-4.00000000)
!>           3           4 T
!>  49  2.645751   8  12 DIRECT     UNFORMATTED
!> F F
!>    1   2   3
!>    4   5   6
!>  THE NEW END
!>           5           6           4          11
