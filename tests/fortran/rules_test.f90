! A rule that a Fortran function states, against the same rule in Fortran's own shifts.
module rule_functions
  use tilelife
  implicit none
contains
  ! It asks every kind of question.
  integer function mixed(cell)
    type(tilelife_cell), intent(in) :: cell

    mixed = cell%state() + cell%at(1, 0) + cell%count(2) + cell%count([1, 2])
    if (cell%x_odd()) mixed = mixed + 1
    if (cell%y_odd()) mixed = mixed + 2
    if (cell%generation_odd()) mixed = mixed + 1
    mixed = mod(mixed, 3)
  end function

  function mixed_future(cells, generation) result(next)
    integer, intent(in) :: cells(:, :), generation
    integer :: next(size(cells, 1), size(cells, 2))

    next = cells + 2 * cshift(cells, 1, 1) + cshift(cells, -1, 1) + cshift(cells, 1, 2) + &
           cshift(cells, -1, 2) + mod(generation, 2)
    next(2::2, :) = next(2::2, :) + 1
    next(:, 2::2) = next(:, 2::2) + 2
    next = mod(next, 3)
  end function

  integer function growth(cell)
    type(tilelife_cell), intent(in) :: cell
    growth = cell%chance(1, 0.3)
    growth = cell%chance(2, 'food')
  end function

  integer function precise_growth(cell) result(next)
    type(tilelife_cell), intent(in) :: cell
    next = cell%chance(2, 'food')
    next = cell%chance(1, 0.3d0)
  end function
end module

program rules_test
  use, intrinsic :: iso_fortran_env
  use rule_functions
  implicit none

  integer, parameter :: nx = 70, ny = 12
  integer :: status

  call a_function_is_a_rule_everywhere()
  call chances_follow_a_field()

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine a_function_is_a_rule_everywhere()
    type(tilelife_options) :: options
    type(tilelife_universe) :: life
    character(:), allocatable :: rule
    integer :: start(nx, ny), expected(nx, ny), cells(nx, ny), i, unit
    integer(int64) :: table(0:2, 3), counts(0:2)
    logical :: alive(nx, ny)

    start = reshape([(mod(mod(i * i, 1009), 3), i = 1, nx * ny)], [nx, ny])
    expected = mixed_future(mixed_future(start, 0), 1)
    counts = [(count(expected == i), i = 0, 2)]
    rule = tilelife_rule(mixed, 3, 'von_neumann')
    call tilelife_save_rule(rule, 'mixed.rule')
    call options%set('rule', 'mixed.rule')
    open (newunit=unit, file='mixed.rule', status='old')
    close (unit, status='delete')
    call options%set('boundary', 'torus')
    call tilelife_step(start, cells, 2, options)
    call check(all(cells == expected), 'an array is stepped')

    call life%from_array(start, options)
    call life%set_rule(rule)
    call check(life%describe('rule') == rule, 'the whole rule is described')
    call life%record(2, state_counts=table)
    call life%read(0, 0, cells)
    call check(all(cells == expected), 'a universe is stepped')
    call check(all(life%state_counts() == counts), 'the states are counted')
    call check(all(table(:, 3) == counts), 'the counts are recorded')
    call life%record(2, state_counts=table(:1, :), status=status)
    call check(status == tilelife_bad_input, 'a table for two states is refused')

    call life%set(3, 4, 2)
    call life%set(3, 4, 2_int64**32, status)
    call check(status == tilelife_bad_input, 'a huge state is refused')
    call check(life%state(3, 4) == 2, 'a state is set')
    call life%read(0, 0, alive, status)
    call check(index(tilelife_last_error(), 'logicals cannot hold') > 0, 'reading is refused')
    call tilelife_step(start, alive, 2, options, status)
    call check(status == tilelife_bad_input, 'logicals get no states')

    rule = tilelife_rule(mixed, 2, status=status)
    call check(status == tilelife_bad_input .and. rule == '', 'a state out of range is refused')
  end subroutine

  subroutine chances_follow_a_field()
    type(tilelife_options) :: options
    type(tilelife_universe) :: life
    character(:), allocatable :: rule, precise
    integer :: cells(nx, ny), same(nx, ny)
    real :: food(nx, ny)

    rule = tilelife_rule(growth, 3)
    precise = tilelife_rule(precise_growth, 3)
    call check(rule == precise, '0.3 means what 0.3d0 does')
    food = 0
    food(:, 1) = 0.5
    same = 0
    call options%set('rule', rule)
    call life%from_array(same, options)
    call life%set_field('food', food)
    call life%step()
    call life%read(0, 0, cells)
    call check(count(cells(:, 1) == 2) > 20 .and. all(cells(:, 2:) /= 2), 'the field counts')
    call check(abs(count(cells == 1) - 252) < 50, 'three in ten reach state 1')
    call options%set_field('food', food)
    call options%set('generation', 0)
    call tilelife_step_in_place(same, options=options)
    call check(all(cells == same), 'an array draws the same numbers')
  end subroutine
end program
