IMPLEMENTATION MODULE Stacks;
FROM Storage IMPORT ALLOCATE, DEALLOCATE;
IMPORT Journal;

TYPE Link = POINTER TO Cell;
     Cell = RECORD value : INTEGER; below : Link END;
     Stack = POINTER TO RECORD top : Link END;

PROCEDURE Create(VAR s : Stack);
BEGIN
  NEW(s); s^.top := NIL
END Create;

PROCEDURE Push(s : Stack; x : INTEGER);
VAR cell : Link;
BEGIN
  NEW(cell); cell^.value := x; cell^.below := s^.top; s^.top := cell
END Push;

PROCEDURE Pop(s : Stack) : INTEGER;
VAR cell : Link; x : INTEGER;
BEGIN
  cell := s^.top; x := cell^.value; s^.top := cell^.below;
  DISPOSE(cell);
  RETURN x
END Pop;

PROCEDURE StateOf(s : Stack) : State;
BEGIN
  IF s^.top = NIL THEN RETURN empty ELSE RETURN inUse END
END StateOf;

BEGIN
  Journal.Note("Stacks")
END Stacks.
