program consumer
  use tilelife
  implicit none
  integer :: cells(3, 4) = reshape([0, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0], [3, 4])

  call tilelife_step_in_place(cells)
  print '(12i1)', cells
end program
