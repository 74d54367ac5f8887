integer :: b(30), p(30), i
integer, allocatable :: e(:)
allocate(e(0))
forall (i = 1:30) p(i) = 1
forall (i = 1:30) b(i) = e(p(i)) ! runtime error: index 1 is outside [1..0] of e
print *, sum(b)
end
