IMPLEMENTATION MODULE Stacks;
FROM InOut IMPORT WriteLn, WriteString;
IMPORT Tally;
TYPE Stack = Link;
     Link = POINTER TO RECORD value : INTEGER; below : Stack END;

PROCEDURE Push(VAR s : Stack; value : INTEGER);
VAR top : Link;
BEGIN
  NEW(top); top^.value := value; top^.below := s; s := top;
  INC(Tally.pushes)
END Push;

PROCEDURE Pop(VAR s : Link) : INTEGER;
VAR top : Stack; value : INTEGER;
BEGIN
  top := s; value := top^.value; s := top^.below;
  DISPOSE(top);
  RETURN value
END Pop;

PROCEDURE State(s : Stack) : Fullness;
BEGIN
  IF s = NIL THEN RETURN empty ELSE RETURN occupied END
END State;

BEGIN
  WriteString("stacks"); WriteLn
END Stacks.
