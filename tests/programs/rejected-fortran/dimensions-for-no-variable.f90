defnet line(k = 0:3)
  dir = (right)
  neighbor(k) = (right: if (k < 3) then k + 1 else nil)
endef
type pair
  integer :: left
end type
complex line(2) ! error: is declared twice
dimension pair(2) ! error: is declared twice
end
