"""`parc run --profile`: which rows there are, and what they count."""

from runner.command_case import CommandCase

PROGRAM = """MODULE Rows;
FROM InOut IMPORT WriteInt;
VAR a, b : ARRAY [0..999] OF INTEGER; heat : ARRAY [0..99], [0..99] OF REAL;
    k, sum : INTEGER; lock : SEMAPHORE;
PROCEDURE Fill(low, high : INTEGER);
BEGIN
  IF low = high THEN a[low] := low; RETURN END;
  FORALL half : [0..1] IN PARALLEL
    IF half = 0 THEN Fill(low, (low + high) DIV 2) ELSE Fill((low + high) DIV 2 + 1, high) END
  END
END Fill;
BEGIN
  FOR k := 1 TO 7 DO Fill(0, 999) END;
  FOR k := 1 TO 20 DO
    FORALL i : [1..98], j : [1..98] IN SYNC
      heat[i, j] := heat[i - 1, j] + heat[i + 1, j] + heat[i, j - 1] + heat[i, j + 1]
    END
  END;
  SIGNAL(lock);
  FORALL i : [0..99] IN PARALLEL WAIT(lock); sum := sum + a[i]; SIGNAL(lock) END;
  WriteInt(sum, 0);
  FORALL i : [0..999] IN PARALLEL b[i] := 1 DIV (a[i] - sum + 4900) END
END Rows.
"""


class Profile(CommandCase):
    def test_rows_by_line_even_after_an_error(self) -> None:
        self.write("a b.par", PROGRAM)
        result = self.parc("run", "a b.par", "--profile", "--stats", "--threads=3", PAR_GRAIN="0")
        self.assert_fails(result, 3, "a b.par:22:", "runtime error", "barrier wait (ms)")
        self.assertEqual(result.output, "4950")
        *rows, serial, total = (line.split() for line in result.errors.splitlines()[2:8])
        self.assertEqual([row[1] for row in rows[:3]], ["b.par:8:3", "b.par:15:5", "b.par:20:3"])
        self.assertEqual([rows[0][5], rows[2][5]], ["7", "1"])
        self.assertIn(f"barriers: {sum(int(row[5]) for row in rows[:3])}\n", result.errors)
        times = [float(row[2]) for row in [*rows, serial]]
        self.assertAlmostEqual(sum(times), float(total[1]), delta=0.01)
        for row in rows:
            self.assertLessEqual(float(row[4]), float(row[2]))
            self.assertTrue(1 <= float(row[6]) <= 3, row)
        self.assertNotIn("barrier wait", self.parc("run", "a b.par").errors)
