     &X = 1 ! error: this continuation line has no statement
PRINT *, X ! error: the first five columns hold only a label
      Y = 1.000000000000000000000000000000000000000000000000000000000000+ X ! warning: ignores all that follows column 72
      END
