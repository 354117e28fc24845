! A board split into a left and a right block, as two ranks would hold it. They exchange k columns
! every k generations, and compute their interiors while the columns would be on their way.
program ghost_blocks
  use tilelife
  implicit none

  integer, parameter :: nx = 200, ny = 100, k = 4, rounds = 50
  integer, parameter :: walls(2) = tilelife_top + tilelife_bottom + [tilelife_left, tilelife_right]
  logical, allocatable :: whole(:, :), now(:, :, :), next(:, :, :)
  real, allocatable :: noise(:, :)
  type(tilelife_stepper) :: stepper
  integer :: round

  allocate (noise(2 * nx, ny), whole(2 * nx, ny))
  allocate (now(1 - k:nx + k, 1 - k:ny + k, 2), next(1 - k:nx + k, 1 - k:ny + k, 2), source=.false.)
  call random_number(noise)
  whole(:, :) = noise < 0.37
  now(1:nx, 1:ny, 1) = whole(:nx, :)
  now(1:nx, 1:ny, 2) = whole(nx + 1:, :)

  call stepper%create()
  do round = 1, rounds
    call step_blocks(tilelife_interior)
    now(nx + 1:, :, 1) = now(1:k, :, 2)
    now(:0, :, 2) = now(nx - k + 1:nx, :, 1)
    call step_blocks(tilelife_rim)
    now(:, :, :) = next
  end do
  call stepper%free()

  call tilelife_step_in_place(whole, k * rounds)
  if (any(now(1:nx, 1:ny, 1) .neqv. whole(:nx, :))) error stop 'the left block differs'
  if (any(now(1:nx, 1:ny, 2) .neqv. whole(nx + 1:, :))) error stop 'the right block differs'
  print '(a, i0, a)', 'The blocks agree with the whole board on all ', count(whole), ' live cells.'
  deallocate (noise, whole, now, next)

contains

  subroutine step_blocks(region)
    integer, intent(in) :: region
    integer :: b

    do b = 1, 2
      call stepper%step_block(now(:, :, b), next(:, :, b), k, ghosts=k, walls=walls(b), &
                              region=region)
    end do
  end subroutine
end program
