real, allocatable :: a(:), b(:)
allocate (a(3), b(4))
a(:) = a + b ! runtime error: 4 elements do not fit a, which has 3
end
