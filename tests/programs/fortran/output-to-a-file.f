C     Units 5 and 6 opened on files, as batch programs do.
      CHARACTER*20 LINE
      OPEN (1, FILE='job.in')
      WRITE (1, *) 6, 7
      CLOSE (1)
      OPEN (5, FILE='job.in', STATUS='OLD')
      OPEN (6, FILE='job.out')
      READ (*, *) I, J
      WRITE (6, '(I3)') I*J
      PRINT '(A)', 'DONE'
      CLOSE (5, STATUS='DELETE')
      CLOSE (6)
      OPEN (2, FILE='job.out')
      READ (2, '(I3 / A)') K, LINE
      CLOSE (2, STATUS='DELETE')
      WRITE (0, '(I3, 1X, A)') K, LINE
      END
! stderr: 42 DONE

! gfortran
