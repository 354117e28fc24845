! The Fortran module, against Life written with Fortran's own shifts.
module plain_life
  use, intrinsic :: iso_fortran_env, only: int8
  implicit none
contains
  function future(start, generations, torus) result(cells)
    integer, intent(in) :: start(:, :), generations
    logical, intent(in) :: torus
    integer, dimension(size(start, 1), size(start, 2)) :: cells, nine
    integer :: generation, axis

    cells = start
    do generation = 1, generations
      nine = cells
      do axis = 1, 2
        if (torus) then
          nine = nine + cshift(nine, 1, axis) + cshift(nine, -1, axis)
        else
          nine = nine + eoshift(nine, 1, 0, axis) + eoshift(nine, -1, 0, axis)
        end if
      end do
      cells = merge(1, 0, nine == 3 .or. (nine == 4 .and. cells == 1))
    end do
  end function

  subroutine dead_edged_kernel(in, out)
    integer(int8), intent(in) :: in(:, :)
    integer(int8), intent(out) :: out(:, :)
    out = int(future(int(in), 1, torus=.false.), int8)
  end subroutine
end module

program module_test
  use, intrinsic :: iso_fortran_env
  use plain_life
  use tilelife
  implicit none

  integer, parameter :: nx = 70, ny = 11
  integer, parameter :: glider(3, 3) = reshape([0, 1, 0, 0, 0, 1, 1, 1, 1], [3, 3])
  integer :: start(nx, ny), expected(nx, ny), status, i
  character(16) :: argument

  start = reshape([(merge(1, 0, mod(mod(i * i, 1009), 3) == 0), i = 1, nx * ny)], [nx, ny])
  expected = future(start, 3, torus=.false.)

  call get_command_argument(1, argument)
  if (argument == 'unchecked') call tilelife_step(start, expected(2:, :))
  if (argument == 'outdated') call an_outdated_copy_is_used()

  call every_kind_is_stepped()
  call sections_are_stepped_and_nothing_else()
  call components_are_stepped_and_nothing_else()
  call the_first_index_is_x()
  call a_stepper_steps_blocks()
  call bad_arguments_are_refused_untouched()
  call a_universe_evolves()
  call objects_are_values()
  call a_population_past_63_bits_fails()
  call bits_are_stepped_read_and_written()
  call a_time_loop_records_combines_and_counts()
  call occupancy_and_flips_are_accumulated()
  call noise_and_fixed_cells_reach_universes_and_blocks()
  call a_file_goes_on_as_its_run_did()
  call the_verifier_tells_right_from_wrong()

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  function packed(cells) result(words)
    integer, intent(in) :: cells(nx, ny)
    integer(int64) :: words(2, ny)
    integer :: x

    words = 0
    do x = 0, nx - 1
      where (cells(x + 1, :) == 1) words(x / 64 + 1, :) = ibset(words(x / 64 + 1, :), mod(x, 64))
    end do
  end function

  subroutine bits_are_stepped_read_and_written()
    integer(int64) :: words(2, ny), out(2, ny)
    integer(int8) :: bytes(1, 3)
    integer :: block(nx, ny)
    type(tilelife_stepper) :: stepper
    type(tilelife_universe) :: life

    words = packed(start)
    out = words
    call stepper%create()
    call stepper%step_bits(nx, words, out, 3, ghosts=3)
    block = start
    block(4:nx - 3, 4:ny - 3) = expected(4:nx - 3, 4:ny - 3)
    call check(all(out == packed(block)), 'a block of bits')
    call stepper%step_bits(nx, words, generations=3)
    call check(all(words == packed(expected)), 'bits in place')
    call stepper%step_bits(nx, words, walls=tilelife_top, status=status)
    call check_failure(tilelife_bad_input, 'need ghosts')
    call stepper%step_bits(nx, words(2:1:-1, :), status=status)
    call check_failure(tilelife_bad_input, 'must be adjacent')
    call stepper%free()

    call life%create()
    call life%write_bits(5, 5, nx, words)
    call life%read(5, 5, block)
    call check(all(block == expected), 'writing bits')
    call life%write(0, 0, glider)
    bytes = 0
    call life%read_bits(-1, 0, 4, bytes, big=.true.)
    call check(all(bytes(1, :) == [32, 16, 112]), 'reading bits, highest first')
    call life%free()
  end subroutine

  subroutine occupancy_and_flips_are_accumulated()
    integer :: occupancy(nx, ny), first(nx, ny), second(nx, ny)
    real :: flips(nx, ny)
    logical :: truths(nx, ny)
    type(tilelife_universe) :: life

    first = future(start, 1, .false.)
    second = future(start, 2, .false.)
    occupancy = 10
    flips = 0
    truths = .false.
    call life%from_array(start)
    call life%accumulate(2, truths, status=status)
    call check_failure(tilelife_bad_input, 'wider type')
    call life%accumulate(2, occupancy, flips)
    call life%accumulate(1, flips=flips)
    call check(all(occupancy == 10 + first + second), 'occupancy')
    call check(all(nint(flips) == ieor(start, first) + ieor(first, second) + &
                   ieor(second, expected)), 'flips')
  end subroutine

  subroutine a_time_loop_records_combines_and_counts()
    integer(int64) :: population(2), deaths(2)
    integer :: counts(nx, ny), rows(nx, ny)
    real :: blocks(7, 1)
    type(tilelife_box) :: bounds(2)
    type(tilelife_universe) :: life, first

    call life%from_array(start)
    call first%copy(life)
    call life%record(3, population=population, status=status)
    call check_failure(tilelife_bad_input, 'need 4 rows')
    call life%record(3, 3, population, deaths=deaths, bounds=bounds)
    call check(all(population == [sum(start), sum(expected)]), 'recorded populations')
    call check(all(deaths == [0, count(future(start, 2, .false.) > expected)]), 'recorded deaths')
    call check(bounds(1)%height == ny, 'recorded bounds')
    call check(life%distance(first) == count(start /= expected), 'distance')

    call life%count_neighbours(0, 0, counts)
    rows = expected + eoshift(expected, 1, 0, 1) + eoshift(expected, -1, 0, 1)
    call check(all(counts == rows + eoshift(rows, 1, 0, 2) + eoshift(rows, -1, 0, 2) - expected), &
               'neighbours')
    call life%count_blocks(0, 1, 10, blocks)
    call check(nint(blocks(2, 1)) == sum(expected(11:20, 2:11)), 'blocks')

    call life%combine(tilelife_xor, first)
    call life%combine(tilelife_and, first, x=1)
    call life%read(0, 0, counts)
    call check(all(counts == ieor(start, expected) * eoshift(start, -1, 0, 1)), 'combining')
    call life%free()
    call first%free()
  end subroutine

  subroutine check_failure(wanted, cause)
    integer, intent(in) :: wanted
    character(*), intent(in) :: cause
    character(:), allocatable :: message

    message = tilelife_last_error()
    call check(status == wanted .and. index(message, cause) > 0, cause // ', not: ' // message)
  end subroutine

  subroutine every_kind_is_stepped()
    integer(int8) :: i8(nx, ny)
    integer(int16) :: i16(nx, ny)
    integer(int64) :: i64(nx, ny)
    real(real32) :: r32(nx, ny)
    real(real64) :: r64(nx, ny)
    logical :: flags(nx, ny)
    logical(1) :: small_flags(nx, ny)

    call tilelife_step(-5 * start, i8, 3)
    call tilelife_step(start == 1, i16, 3_int64)
    call tilelife_step(0.25 * real(start), i64, 3_int8)
    call check(all(i8 == expected .and. i16 == expected .and. i64 == expected), 'integers')
    call tilelife_step(start, r32)
    call tilelife_step(r32, r64)
    call tilelife_step_in_place(r64)
    call check(all(nint(r64) == expected), 'reals')
    flags = start == 1
    call tilelife_step_in_place(flags, generations=2)
    call tilelife_step(flags, small_flags)
    call check(all(small_flags .eqv. expected == 1), 'logicals')
  end subroutine

  subroutine sections_are_stepped_and_nothing_else()
    integer :: field(-3:2 * nx + 4, 0:2 * ny + 1), wanted(-3:2 * nx + 4, 0:2 * ny + 1)
    integer, allocatable :: cube(:, :, :)

    field = 7
    wanted = 7
    field(1:nx, 1:ny) = start
    wanted(1:nx, 1:ny) = expected
    call tilelife_step_in_place(field(1:nx, 1:ny), 3)
    call check(all(field == wanted), 'a window')

    field = 7
    wanted = 7
    wanted(2 * nx:1:-2, 2 * ny:1:-2) = expected
    call tilelife_step(start, field(2 * nx:1:-2, 2 * ny:1:-2), 3)
    call check(all(field == wanted), 'reversed, every other')

    allocate (cube(2, nx, ny))
    cube(1, :, :) = start
    call tilelife_step(cube(1, :, :), cube(2, :, :), 3)
    call check(all(cube(1, :, :) == start .and. cube(2, :, :) == expected), 'planes of a cube')

    call tilelife_step(start(5:5, :), field(1:1, 1:ny))
    call check(all(field(1:1, 1:ny) == future(start(5:5, :), 1, .false.)), 'one column')
    call tilelife_step(transpose(start(:ny, :)), field(1:ny, 1:ny))
    call check(all(field(1:ny, 1:ny) == transpose(future(start(:ny, :), 1, .false.))), 'transposed')
    call tilelife_step_in_place(field(1:0, :))
  end subroutine

  subroutine components_are_stepped_and_nothing_else()
    type :: site
      real(real64) :: heat = 2
      integer :: alive = 0
    end type
    type(site), target :: sites(nx, ny)
    integer, pointer :: alive(:, :)

    sites%alive = start
    call tilelife_step_in_place(sites%alive, 2)
    alive => sites%alive
    call tilelife_step_in_place(alive)
    call check(all(sites%alive == expected .and. nint(sites%heat) == 2), 'a component')
  end subroutine

  subroutine the_first_index_is_x()
    type(tilelife_options) :: options
    integer :: cells(nx, ny)

    ! A cell becomes what its west neighbour was: bit 5 of the table's index.
    call options%set('rule', 'MAP' // repeat('AAAAAP////8AAAAA/////wAAAAD/////', 2) // &
                     'AAAAAP////8AAAAA/////w')
    call options%set('boundary', 'torus   ')
    call options%set('threads', 1)
    call options%set('pinned', .false.)
    call tilelife_step(start, cells, 2, options)
    call check(all(cells == cshift(start, -2, 1)), 'an asymmetric rule')
    call options%free()

    call options%set('topology', ':T70,11')
    call options%set('max_memory', '8G')
    call tilelife_step(start, cells, 3, options)
    call check(all(cells == future(start, 3, torus=.true.)), 'the stated grid')
    call tilelife_step_in_place(cells(:8, :8), options=options, status=status)
    call check_failure(tilelife_bad_input, 'the board is 8x8')
  end subroutine

  subroutine a_stepper_steps_blocks()
    type(tilelife_stepper) :: stepper
    integer :: in(-2:nx + 3, -2:ny + 3), out(-2:nx + 3, -2:ny + 3), cells(nx, ny), x, y

    call stepper%create()
    call stepper%step(start, cells, 2)
    call stepper%step_in_place(cells)
    call check(all(cells == expected), 'a stepper')

    in = 1
    in(1:nx, 1:ny) = start
    call stepper%step_block(in, out, 3, ghosts=3, &
                            walls=tilelife_left + tilelife_right + tilelife_top + tilelife_bottom)
    call check(all(out(1:nx, 1:ny) == expected), 'walls')

    call stepper%step_block(in, out, 3, ghosts=3, region=tilelife_interior)
    in = start([(modulo(x - 1, nx) + 1, x = -2, nx + 3)], [(modulo(y - 1, ny) + 1, y = -2, ny + 3)])
    call stepper%step_block(in, out, 3, ghosts=3, region=tilelife_rim)
    call check(all(out(1:nx, 1:ny) == future(start, 3, torus=.true.)), 'interior and rim')

    call stepper%step_block(in, out, 4, ghosts=3, status=status)
    call check_failure(tilelife_bad_input, 'a step of 4')
    call stepper%free()
    call stepper%step_in_place(cells, status=status)
    call check_failure(tilelife_bad_input, 'stepper')
  end subroutine

  subroutine bad_arguments_are_refused_untouched()
    type(tilelife_options) :: options
    integer, target :: cells(nx, ny)
    complex :: waves(4, 4)

    cells = 3
    waves = 0
    call tilelife_step(cells(1:9, :), cells(2:10, :), status=status)
    call check_failure(tilelife_bad_input, 'overlap')
    call tilelife_step_in_place(cells, -1, status=status)
    call check_failure(tilelife_limit, '2^62')
    call tilelife_step(waves, cells(1:4, 1:4), status=status)
    call check_failure(tilelife_bad_input, 'cell type')
    call check(all(cells == 3), 'a refused array')
    call options%set('boundary', 'round', status)
    call check_failure(tilelife_bad_input, 'torus')
    call options%free()
  end subroutine

  subroutine a_universe_evolves()
    type(tilelife_universe) :: life, other
    type(tilelife_box) :: box
    integer :: window(3, 3)
    character(40) :: path

    call life%create()
    call life%write(0, 0, glider)
    call check(life%digest() == int(z'2131bb3951cba264', int64), 'the published digest')
    call life%step(40)
    path = 'glider.rle'
    call life%save(path)
    call other%load(path)
    call other%load('nowhere.rle', status=status)
    call check_failure(tilelife_bad_input, 'nowhere.rle')
    box = other%bounds()
    call other%read(box%x, box%y, window)
    call check(box%x == 10 .and. box%height == 3 .and. all(window == glider), 'a glider moves')
    call check(other%generation() == 40, 'the generation')

    call other%from_array(glider)
    call life%place(-20, -30, other)
    call life%set(2_int64**40, 1, .true.)
    call check(life%get(-19, -30), 'get')
    call check(life%population() == 11, 'the population')
    call check(other%describe('topology') == ':P3,3', 'describe')
    call other%soup(64, 64, 0.5d0)
    call check(other%digest() == int(z'3fd61a309fa1c194', int64), 'the published soup')
    call life%free()
    call other%free()
  end subroutine

  function universe_at(generation) result(life)
    integer, intent(in) :: generation
    type(tilelife_universe) :: life
    call life%from_array(start)
    call life%step(generation)
  end function

  logical function is_at(life, generation)
    type(tilelife_universe), intent(in) :: life
    integer, intent(in) :: generation
    integer :: cells(nx, ny)
    call life%read(0, 0, cells)
    is_at = all(cells == future(start, generation, torus=.false.))
  end function

  subroutine objects_are_values()
    type(tilelife_universe) :: a, b, empty, several(3)
    type(tilelife_universe), allocatable :: sourced
    type(tilelife_options) :: first, second
    type(tilelife_stepper) :: stepper, twin
    integer :: cells(nx, ny), same(nx, ny)

    a = universe_at(1)
    b = a
    call a%step(2)
    call check(is_at(a, 3), 'the original')
    call check(is_at(b, 1), 'a copy')
    several = b
    call several(2)%step()
    call check(is_at(several(3), 1), 'an array of copies')
    several(1) = (a)
    call check(is_at(several(1), 3), 'an expression')
    allocate (sourced, source=b)
    call sourced%step(4)
    call check(is_at(sourced, 5), 'a sourced copy')
    deallocate (sourced)
    allocate (sourced, source=b)
    deallocate (sourced)
    b = b
    call check(is_at(b, 1), 'the original of sourced copies')
    call a%free()
    call a%free()
    call b%free()
    several(1) = empty
    call several(1)%step(status=status)
    call check_failure(tilelife_bad_input, 'universe')

    call first%set('boundary', 'torus')
    second = first
    call second%set('flip_probability', 0.1d0)
    call tilelife_step(start, cells, options=first)
    call check(all(cells == future(start, 1, torus=.true.)), 'options')

    call stepper%create(second)
    call stepper%step_in_place(cells, 2)
    twin = stepper
    call stepper%step(cells, same)
    call stepper%free()
    call twin%step_in_place(cells)
    call check(all(cells == same), 'a stepper keeps its noise and generation')
  end subroutine

  subroutine an_outdated_copy_is_used()
    type(tilelife_universe) :: life
    type(tilelife_universe), allocatable :: sourced

    call life%from_array(start)
    allocate (sourced, source=life)
    call life%step()
    call sourced%step()
  end subroutine

  ! Eight cells in a leaf, and levels that each hold four of the level below: 2^61, 2^63 and 2^65.
  subroutine a_population_past_63_bits_fails()
    type(tilelife_universe) :: life
    integer(int64) :: population
    integer :: levels, n, unit

    do levels = 29, 31
      open (newunit=unit, file='rows.mc', status='replace')
      write (unit, '(a)') '[M2]', '********$'
      write (unit, '(5(i0, :, 1x))') (n + 3, n, n, n, n, n = 1, levels)
      flush (unit)
      call life%load('rows.mc')
      close (unit, status='delete')
      population = life%population(status)
      if (levels == 29) call check(status == tilelife_ok .and. population == 2_int64**61, '2^61')
      if (levels > 29) call check_failure(tilelife_limit, 'does not fit')
    end do
  end subroutine

  subroutine noise_and_fixed_cells_reach_universes_and_blocks()
    type(tilelife_options) :: options
    type(tilelife_universe) :: life
    type(tilelife_stepper) :: stepper
    integer :: block(nx, ny), whole(nx, ny)
    logical :: wall(nx, ny)

    wall = .false.
    wall(30, :) = .true.
    call options%set('update_probability', 0.7)
    call options%set('flip_probability', 1d-1)
    call options%set_mask('keep_alive', wall)
    call life%from_array(start)
    call life%step(2)
    call life%set_perturbation(options)
    call life%read(0, 0, block)
    call life%step()
    call life%read(0, 0, whole)
    call check(all(whole(30, :) == 1), 'fixed cells')
    call check(count(whole /= future(block, 1, torus=.false.)) > 2 * ny, 'noise')

    call stepper%create()
    call stepper%set_perturbation(options)
    call stepper%set_generation(2)
    call stepper%set_position(1, 1, nx, ny)
    call stepper%step_block((block), block, 1, 1)
    call check(all(block(2:nx - 1, 2:ny - 1) == whole(2:nx - 1, 2:ny - 1)), 'a noisy block')
    call options%set('birth_probability', 1.5, status)
    call check_failure(tilelife_bad_input, 'from 0 to 1')
    call stepper%free()
    call life%free()
    call options%free()
  end subroutine

  subroutine a_file_goes_on_as_its_run_did()
    type(tilelife_options) :: options
    type(tilelife_universe) :: life, back
    integer :: unit

    call options%set('flip_probability', 0.1d0)
    call options%set('birth_probability', 0.9876543)
    call options%set('update_probability', 0.9)
    call life%from_array(start, options)
    call check(life%describe('birth_probability') == '0.9876543', 'every digit that was typed')
    call check(life%describe('update_probability') == '0.9', 'no digit that was not typed')
    call life%set_rule('B36/S23')
    call life%set_generation(50)
    call life%save('noisy.rle')
    call back%load('noisy.rle')
    call life%step(3)
    call back%step(3)
    call check(back%distance(life) == 0, 'the noise of a file')
    call check(back%generation() == 53, 'a generation that was set')
    call check(back%describe('rule') == 'B36/S23', 'a rule that was set')

    call options%set_mask('keep_dead', start)
    call life%set_perturbation(options)
    call life%save('noisy.rle')
    call back%load('noisy.rle')
    call back%step(status=status)
    call check_failure(tilelife_bad_input, 'dead')

    open (newunit=unit, file='noisy.rle', status='replace')
    write (unit, '(a)') 'x = 3, y = 3', 'bo$2bo$'
    flush (unit)
    call back%load('noisy.rle', status=status)
    close (unit, status='delete')
    call check_failure(tilelife_bad_input, 'cut')
  end subroutine

  subroutine the_verifier_tells_right_from_wrong()
    type(tilelife_options) :: options

    call options%set('max_size', 12)
    call options%set('max_generations', 4)
    call tilelife_verify(dead_edged_kernel, options)
    call options%set('boundary', 'torus')
    call tilelife_verify(dead_edged_kernel, options, status)
    call check_failure(tilelife_mismatch, 'Wrong cell')
    call options%free()
  end subroutine
end program
