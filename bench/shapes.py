"""The programs of scaling.py. Each repeats one construct n times."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    file: str
    size: int  # for `check`; the commands that lower get a tenth
    write: Callable[[int], str]
    status: int = 0


def repeat(line: str, n: int) -> str:
    """In the line, # stands for its number and @ for the next."""
    return "".join(line.replace("#", str(k)).replace("@", str(k + 1)) + "\n" for k in range(n))


MODULA = """MODULE Big;
FROM InOut IMPORT WriteInt;
CONST N = 1000000;
VAR a, b, c : ARRAY [0..N-1] OF INTEGER; x, y, k : INTEGER;
{}BEGIN
{}WriteInt(a[x] + b[y] + c[k], 0)
END Big.
"""

FORTRAN = """program big
integer, parameter :: n = 1000000
integer :: a(0:n-1), b(0:n-1), c(0:n-1), x, y, k, i
{}{}print *, a(x) + b(y) + c(k)
{}end
"""


def part(text: str, n: int) -> str:
    """What stands between << and >> is repeated."""
    before, opening, rest = text.partition("<<")
    line, _, after = rest.partition(">>")
    return before + repeat(line, n) + part(after, n) if opening else text and text + "\n"


def modula(name: str, size: int, statements: str, declarations: str = "", status: int = 0) -> Shape:
    return Shape(f"{name}.par", size,
                 lambda n: MODULA.format(part(declarations, n), part(statements, n)), status)


def fortran(name: str, size: int, statements: str, declarations: str = "", procedures: str = "",
            status: int = 0) -> Shape:
    parts = declarations, statements, procedures and f"contains\n{procedures}"
    return Shape(f"{name}.f90", size,
                 lambda n: FORTRAN.format(*(part(text, n) for text in parts)), status)


def in_sync(statement: str) -> str:
    return f"FORALL i : [1..1000] IN SYNC\n<<{statement}>>END;"


SORT = """PROCEDURE Sort#(VAR v : ARRAY OF INTEGER; n : INTEGER);
VAR i, j, held : INTEGER;
BEGIN
  FOR i := 1 TO n - 1 DO
    held := v[i];
    j := i;
    WHILE (j > 0) AND (v[j - 1] > held) DO
      v[j] := v[j - 1];
      DEC(j)
    END;
    v[j] := held
  END
END Sort#;"""

FORTRAN_SORT = """subroutine sort#(v, m)
  integer :: m, v(m), p, j, held
  do p = 2, m
    held = v(p)
    j = p
    do while (j > 1)
      if (v(j - 1) <= held) exit
      v(j) = v(j - 1)
      j = j - 1
    end do
    v(j) = held
  end do
end subroutine"""

SHAPES = [
    modula("procedures", 15000, "<<Sort#(a, #);>>", f"<<{SORT}>>"),
    modula("statements", 200000, "<<x := a[y] + #;>>"),
    modula("variables", 100000, "<<v# := x; x := v# + 1;>>", "VAR <<v# : INTEGER;>>"),
    modula("locals", 100000, "P;",
           "PROCEDURE P; VAR <<v# : INTEGER;>>BEGIN <<v# := x; x := v# + 1;>>END P;"),
    modula("constants", 100000, "<<x := c#;>>", "CONST c0 = 0; <<c@ = c# + 1;>>"),
    modula("types", 50000, "<<r#.f := x; x := r#.f;>>",
           "<<TYPE T# = RECORD f : INTEGER END; VAR r# : T#;>>"),
    modula("fields", 100000, "<<r.f# := x;>>x := r.f0;", "VAR r : RECORD <<f# : INTEGER;>>END;"),
    modula("enumeration", 100000, "<<e := e#;>>x := ORD(e);", "VAR e : (<<e#,>>last);"),
    modula("parameters", 50000, "P(<<x,>>y);",
           "PROCEDURE P(<<p# : INTEGER;>>VAR q : INTEGER); BEGIN <<INC(q, p#);>>END P;"),
    modula("call-chain", 50000, "Last;",
           "PROCEDURE P0; END P0;\n<<PROCEDURE P@; BEGIN INC(x); P# END P@;>>"
           "PROCEDURE Last; BEGIN <<P@;>>END Last;"),
    modula("nested-procedures", 30000, "P;",
           "PROCEDURE P; VAR <<v# : INTEGER;>><<PROCEDURE Q#; BEGIN INC(v#) END Q#;>>"
           "BEGIN <<Q#;>>END P;"),
    modula("case-arms", 100000, "CASE x OF <<| # : y := #>>END;"),
    modula("elsif-arms", 10000, "IF x < 0 THEN y := 0 <<ELSIF x = # THEN y := #>>END;"),
    modula("expression", 10000, "x := <<a[#] +>>y;"),
    modula("nesting", 5000, "<<IF a[#] > y THEN INC(x);>><<END;>>"),
    modula("loops", 50000, "<<FOR k := 0 TO # DO a[k] := b[k] + x END;>>"),
    modula("output", 100000, "<<WriteInt(x + #, 0);>>"),
    modula("errors", 100000, "<<x := unknown#;>>", "VAR <<known# : INTEGER;>>", status=1),
    modula("foralls", 20000, "<<FORALL i : [1..N-2] IN SYNC a[i] := a[i + 1] + b[i] + # END;>>"),
    modula("foralls-in-loop", 20000, "FOR k := 1 TO 9 DO\n"
           "<<FORALL i : [1..N-2] IN SYNC a[i] := a[i + 1] + b[i] + # END;>>END;"),
    modula("sync-own", 50000, in_sync("a[i] := a[i] + b[i] * #;")),
    modula("sync-shift", 50000, in_sync("a[i] := a[i + 1] + #;")),
    modula("sync-offsets", 50000, in_sync("a[i + #] := a[i + @] + b[i];")),
    modula("sync-reads", 50000, in_sync("a[i] := a[i] + b[i + #];")),
    modula("sync-rows", 50000, in_sync("m[#, i] := m[#, i - 1] + m[@, i];") + "x := m[x, y];",
           "VAR m : ARRAY [0..N], [0..1000] OF INTEGER;"),
    modula("sync-indirect", 50000, in_sync("a[b[i]] := a[c[i]] + #;")),
    modula("sync-branches", 30000,
           in_sync("IF a[i] > # THEN a[i] := a[i - 1] ELSE b[i] := # END;")),
    modula("sync-arrays", 30000, in_sync("v#[i] := v#[i - 1] + a[i]; b[i] := v#[i];"),
           "VAR <<v# : ARRAY [0..1000] OF INTEGER;>>"),
    modula("sync-privates", 30000, "FORALL i : [1..1000] IN SYNC VAR <<p# : INTEGER;>>BEGIN\n"
           "<<p# := a[i + 1]; a[i] := p#;>>END;"),
    modula("sync-calls", 30000, in_sync("P(i, #);"),
           "PROCEDURE P(i, d : INTEGER); BEGIN a[i] := a[i - 1] + d END P;"),
    modula("sync-loops", 20000, in_sync("WHILE a[i] > # DO a[i] := a[i - 1] - 1 END;")),
    modula("sync-reductions", 20000, in_sync("a[i] := REDUCE(+, a[i]) + #;")),
    modula("sync-long-loop", 30000, "FORALL i : [1..1000] IN SYNC VAR j : INTEGER; BEGIN\n"
           "FOR j := 0 TO 9 DO\n<<a[i] := a[i] + b[i] * #;>>END END;"),
    modula("sync-nested", 10000,
           in_sync("FORALL j : [0..9] IN SYNC a[10 * i + j] := a[10 * i + j + 1] + # END;")),
    modula("sync-parameters", 30000, "P(a, b);", "PROCEDURE P(VAR a, b : ARRAY OF INTEGER); BEGIN\n"
           + in_sync("a[i] := a[i] + b[i + 1] * #;") + " END P;"),
    modula("sync-output", 30000, in_sync("WriteInt(a[i] + #, 0);")),
    modula("globals-and-procedures", 20000, "<<P#;>>",
           "<<VAR v# : INTEGER; PROCEDURE P#; BEGIN INC(v#, x); x := v# END P#;>>"),
    modula("parallel-own", 50000,
           "FORALL i : [1..1000] IN PARALLEL\n<<a[i] := a[i] + b[i + #];>>END;"),
    Shape("one-line.par", 100000,
          lambda n: MODULA.format("", repeat("x := a[y] + #;", n).replace("\n", " "))),
    fortran("procedures", 15000, "<<call sort#(a, #)>>", procedures=f"<<{FORTRAN_SORT}>>"),
    fortran("statements", 200000, "<<x = a(y) + #>>"),
    fortran("variables", 100000, "<<v# = x\nx = v# + 1>>", "<<integer :: v#>>"),
    fortran("constants", 100000, "<<x = c#>>",
            "integer, parameter :: c0 = 0\n<<integer, parameter :: c@ = c# + 1>>"),
    fortran("common", 50000, "<<x = x + v#>>", "<<common /block/ v#>>"),
    fortran("data", 50000, "<<x = x + v#>>", "<<data v# /#.0/>>"),
    fortran("case-arms", 100000, "select case (x)\n<<case (#)\ny = #>>end select"),
    fortran("labels", 50000, "<<if (a(#) > 0) goto @\nx = x + #\n@ continue>>"),
    fortran("jumps-to-end", 50000, "<<if (a(#) > 0) goto 1>>1 continue"),
    fortran("loops", 50000, "<<do k = 0, #\na(k) = b(k) + x\nend do>>"),
    fortran("output", 50000, "<<print '(i5)', x + #>>"),
    fortran("errors", 100000, "<<x = a(#, 1)>>", status=1),
    fortran("array-statements", 20000, "<<a(1:n-2) = a(2:n-1) + b(1:n-2) + #>>"),
    fortran("forall-shift", 50000, "forall (i = 1:1000)\n<<a(i) = a(i + 1) + #>>end forall"),
    fortran("concurrent", 30000, "do concurrent (i = 1:1000)\n<<a(i) = a(i) + b(i) * #>>end do"),
    fortran("concurrent-scratch", 20000,
            "do concurrent (i = 1:1000)\n<<v# = b(i)\na(i) = v#>>end do"),
    fortran("long-loop", 30000, "do i = 1, 1000\n<<a(i) = a(i) + b(i + #)>>end do"),
    fortran("arrays", 20000, "<<v# = a(1:9)\nx = x + sum(v#)>>", "<<integer :: v#(9)>>"),
    fortran("constructor", 50000, "print *, [&\n<<x + #, &>>0]"),
    fortran("where", 20000, "where (c > 0)\n<<a = a + b * #>>end where"),
]
