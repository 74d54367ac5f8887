IMPLEMENTATION MODULE Calculator;
IMPORT Journal, Stacks;

PROCEDURE Push(expression : ARRAY OF CHAR);
VAR k : CARDINAL; right, left : INTEGER;
BEGIN
  k := 0;
  WHILE (k <= HIGH(expression)) AND (expression[k] # 0C) DO
    IF expression[k] >= "0" THEN
      Stacks.Push(results, ORD(expression[k]) - ORD("0"))
    ELSE
      right := Stacks.Pop(results); left := Stacks.Pop(results);
      CASE expression[k] OF
        "+": Stacks.Push(results, left + right)
      | "-": Stacks.Push(results, left - right)
      | "*": Stacks.Push(results, left * right)
      END
    END;
    INC(k)
  END
END Push;

BEGIN
  Stacks.Create(results);
  Journal.Note("Calculator")
END Calculator.
