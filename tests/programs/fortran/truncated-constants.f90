! A division of whole constants that loses a remainder is warned of where it is used as a real.
integer, parameter :: n = 10
x = 1/10 ! warning: 1/10 is a division of whole numbers
y = 8.0**(1/3) ! warning: 1/3 is a division of whole numbers
z = 4/3*2*y ! warning: 4/3 is a division of whole numbers
w = n/2 + 1.0/n
k = n/3
print '(4f5.1,i2)', x, y, z, w, k
end
!>  0.0  1.0  2.0  5.1 3
