real, allocatable :: a(:, :, :)
allocate(a(1000000, 1000000, 1000)) ! runtime error: out of memory
a = 1
print *, sum(a)
end
