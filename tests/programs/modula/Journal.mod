IMPLEMENTATION MODULE Journal;
FROM InOut IMPORT WriteCard, WriteLn, WriteString;

PROCEDURE Note(name : ARRAY OF CHAR);
BEGIN
  INC(entries);
  WriteCard(entries, 1); WriteString(" "); WriteString(name); WriteLn
END Note;

BEGIN
  entries := 0;
  Note("Journal")
END Journal.
