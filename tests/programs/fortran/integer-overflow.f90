k = 50000
n = k*k/k
n = k*k ! runtime error: value 2500000000 is outside
print *, n
end
