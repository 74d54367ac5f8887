real, allocatable :: a(:)
allocate (a(2))
deallocate (a)
print *, sum(a) ! runtime error: a is not allocated
end
