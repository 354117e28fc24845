! The Fortran interface. docs/fortran.md is the manual, and tilelife.h has the contracts.
!
! An array is a(x, y), of any integer or logical kind or of single or double precision. Counts and
! coordinates are integers of any kind. Without `status`, a failure stops the program.
module tilelife
  use, intrinsic :: iso_fortran_env, only: int8, int64, real32, real64
  use tilelife_c_interface
  use tilelife_arguments
  use tilelife_handles
  use tilelife_rules
  implicit none
  private
  public :: tilelife_step, tilelife_step_in_place, tilelife_verify, tilelife_kernel
  public :: tilelife_box, tilelife_last_error
  public :: tilelife_rule, tilelife_rule_function, tilelife_cell, tilelife_save_rule

  integer, parameter, public :: tilelife_ok = 0, tilelife_bad_input = 1, tilelife_unsupported = 2, &
    tilelife_limit = 3, tilelife_out_of_memory = 4, tilelife_write_failed = 5, &
    tilelife_mismatch = 7, tilelife_unexpected = 8
  integer, parameter, public :: tilelife_left = 1, tilelife_right = 2, tilelife_top = 4, &
    tilelife_bottom = 8
  integer, parameter, public :: tilelife_all = 0, tilelife_interior = 1, tilelife_rim = 2
  integer, parameter, public :: tilelife_and = 0, tilelife_or = 1, tilelife_xor = 2, &
    tilelife_and_not = 3

  ! These three are values: assignment copies one, and it is freed when it goes out of scope.
  ! `free` does that earlier.

  type, public :: tilelife_options
    type(owned_handle), private :: handle
  contains
    procedure, private :: options_assign
    generic :: assignment(=) => options_assign
    procedure :: set => options_set, free => options_free
    procedure :: set_mask => options_set_mask, set_field => options_set_field
  end type

  type, public :: tilelife_stepper
    type(owned_handle), private :: handle
  contains
    procedure, private :: stepper_assign
    generic :: assignment(=) => stepper_assign
    procedure :: create => stepper_create, free => stepper_free
    procedure :: step => stepper_step, step_in_place => stepper_step_in_place
    procedure :: step_block => stepper_step_block, step_bits => stepper_step_bits
    procedure :: set_perturbation => stepper_set_perturbation
    procedure :: set_generation => stepper_set_generation
    procedure :: set_position => stepper_set_position
  end type

  type, public :: tilelife_universe
    type(owned_handle), private :: handle
  contains
    procedure, private :: universe_assign
    generic :: assignment(=) => universe_assign
    procedure :: create => universe_create, from_array => universe_from_array
    procedure :: soup => universe_soup, load => universe_load, save => universe_save
    procedure :: free => universe_free, step => universe_step
    procedure :: generation => universe_generation, population => universe_population
    procedure :: bounds => universe_bounds, digest => universe_digest
    procedure :: describe => universe_describe, state_counts => universe_state_counts
    procedure :: state => universe_state, set_field => universe_set_field
    procedure :: get => universe_get, set => universe_set, place => universe_place
    procedure :: read => universe_read, write => universe_write
    procedure :: read_bits => universe_read_bits, write_bits => universe_write_bits
    procedure :: record => universe_record, accumulate => universe_accumulate
    procedure :: copy => universe_copy
    procedure :: combine => universe_combine, distance => universe_distance
    procedure :: count_blocks => universe_count_blocks
    procedure :: count_neighbours => universe_count_neighbours
    procedure :: set_perturbation => universe_set_perturbation
    procedure :: set_rule => universe_set_rule, set_generation => universe_set_generation
  end type

  abstract interface
    ! Writes the generation after `in` to every cell of `out`.
    subroutine tilelife_kernel(in, out)
      import :: int8
      integer(int8), intent(in) :: in(:, :)
      integer(int8), intent(out) :: out(:, :)
    end subroutine
  end interface

  type :: kernel_holder
    procedure(tilelife_kernel), pointer, nopass :: kernel
  end type

contains

  ! Options ----------------------------------------------------------------------------------------

  ! The value is a string, an integer, a real or a logical.
  subroutine options_set(options, key, value, status)
    class(tilelife_options), intent(inout) :: options
    character(*), intent(in) :: key
    class(*), intent(in) :: value
    integer, intent(out), optional :: status
    character(:), allocatable :: text

    select type (value)
    type is (character(*)); text = value
    type is (logical); text = merge('1', '0', value)
    type is (real(real32)); text = as_typed(value)
    type is (real(real64)); text = decimal(value, 17)
    class default
      allocate (character(20) :: text)
      write (text, '(i0)') whole(value)
    end select
    call finish(c_options_set(options_to_change(options), c_string(key), c_string(text)), status)
  end subroutine

  ! The key is 'keep_dead' or 'keep_alive'. The mask is copied.
  subroutine options_set_mask(options, key, mask, status)
    class(tilelife_options), intent(inout) :: options
    character(*), intent(in) :: key
    type(*), intent(in), target :: mask(:, :)
    integer, intent(out), optional :: status
    call finish(c_options_set_mask(options_to_change(options), c_string(key), view_of(mask)), &
                status)
  end subroutine

  subroutine options_set_field(options, name, probabilities, status)
    class(tilelife_options), intent(inout) :: options
    character(*), intent(in) :: name
    type(*), intent(in), target :: probabilities(:, :)
    integer, intent(out), optional :: status
    call finish(c_options_set_field(options_to_change(options), c_string(name), &
                                    view_of(probabilities)), status)
  end subroutine

  ! Options need no `create`.
  type(c_ptr) function options_to_change(options) result(handle)
    class(tilelife_options), intent(inout) :: options
    integer(c_int) :: outcome

    if (is_empty(options%handle)) then
      outcome = c_options_create(handle)
      call hold(options%handle, handle, options_kind, outcome)
    end if
    handle = to_change(options%handle)
  end function

  subroutine options_free(options)
    class(tilelife_options), intent(inout) :: options
    call release(options%handle)
  end subroutine

  impure elemental subroutine options_assign(options, other)
    class(tilelife_options), intent(inout) :: options
    type(tilelife_options), intent(in) :: other
    call assign(options%handle, other%handle)
  end subroutine

  type(c_ptr) function handle_of(options)
    type(tilelife_options), intent(in), optional :: options
    handle_of = c_null_ptr
    if (present(options)) handle_of = to_read(options%handle)
  end function

  ! Arrays -----------------------------------------------------------------------------------------

  subroutine tilelife_step(in, out, generations, options, status)
    type(*), intent(in), target :: in(:, :)
    type(*), intent(inout), target :: out(:, :)
    class(*), intent(in), optional :: generations
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call finish(c_step(view_of(in), view_of(out), whole(generations, 1), handle_of(options)), &
                status)
  end subroutine

  subroutine tilelife_step_in_place(cells, generations, options, status)
    type(*), intent(inout), target :: cells(:, :)
    class(*), intent(in), optional :: generations
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(view) :: both

    both = view_of(cells)
    call finish(c_step(both, both, whole(generations, 1), handle_of(options)), status)
  end subroutine

  subroutine stepper_create(stepper, options, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_stepper_create(fresh, handle_of(options))
    call hold(stepper%handle, fresh, stepper_kind, outcome, status)
  end subroutine

  subroutine stepper_free(stepper)
    class(tilelife_stepper), intent(inout) :: stepper
    call release(stepper%handle)
  end subroutine

  impure elemental subroutine stepper_assign(stepper, other)
    class(tilelife_stepper), intent(inout) :: stepper
    type(tilelife_stepper), intent(in) :: other
    call assign(stepper%handle, other%handle)
  end subroutine

  subroutine stepper_step(stepper, in, out, generations, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(*), intent(in), target :: in(:, :)
    type(*), intent(inout), target :: out(:, :)
    class(*), intent(in), optional :: generations
    integer, intent(out), optional :: status
    call finish(c_stepper_step(to_change(stepper%handle), view_of(in), view_of(out), &
                               whole(generations, 1)), status)
  end subroutine

  subroutine stepper_step_in_place(stepper, cells, generations, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(*), intent(inout), target :: cells(:, :)
    class(*), intent(in), optional :: generations
    integer, intent(out), optional :: status
    type(view) :: both

    both = view_of(cells)
    call finish(c_stepper_step(to_change(stepper%handle), both, both, whole(generations, 1)), &
                status)
  end subroutine

  subroutine stepper_set_perturbation(stepper, options, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call finish(c_stepper_set_perturbation(to_change(stepper%handle), handle_of(options)), status)
  end subroutine

  subroutine stepper_set_generation(stepper, generation, status)
    class(tilelife_stepper), intent(inout) :: stepper
    class(*), intent(in) :: generation
    integer, intent(out), optional :: status
    call finish(c_stepper_set_generation(to_change(stepper%handle), whole(generation)), status)
  end subroutine

  ! As everywhere, the board's first cell is (0, 0).
  subroutine stepper_set_position(stepper, x, y, board_width, board_height, status)
    class(tilelife_stepper), intent(inout) :: stepper
    class(*), intent(in) :: x, y, board_width, board_height
    integer, intent(out), optional :: status
    call finish(c_stepper_set_position(to_change(stepper%handle), whole(x), whole(y), &
                                       whole(board_width), whole(board_height)), status)
  end subroutine

  ! `walls` is a sum of sides, by default none, and `region` is by default tilelife_all.
  subroutine stepper_step_block(stepper, in, out, generations, ghosts, walls, region, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(*), intent(in), target :: in(:, :)
    type(*), intent(inout), target :: out(:, :)
    class(*), intent(in) :: generations, ghosts
    integer, intent(in), optional :: walls, region
    integer, intent(out), optional :: status
    call finish(step_block(stepper, view_of(in), view_of(out), whole(generations), ghosts, walls, &
                           region), status)
  end subroutine

  ! Steps rows of `width` bits: as step_block does if there are `ghosts`, and else as step does.
  ! Without `out`, it steps in place.
  subroutine stepper_step_bits(stepper, width, in, out, generations, ghosts, walls, region, big, &
                               status)
    class(tilelife_stepper), intent(inout) :: stepper
    class(*), intent(in) :: width
    type(*), target :: in(:, :)
    type(*), intent(inout), target, optional :: out(:, :)
    class(*), intent(in), optional :: generations, ghosts
    integer, intent(in), optional :: walls, region
    logical, intent(in), optional :: big
    integer, intent(out), optional :: status
    type(view) :: from, to

    from = bits_of(view_of(in), width, big)
    to = from
    if (present(out)) to = bits_of(view_of(out), width, big)
    if (present(ghosts)) then
      call finish(step_block(stepper, from, to, whole(generations, 1), ghosts, walls, region), &
                  status)
    else if (present(walls) .or. present(region)) then
      call finish(c_report_failure(tilelife_bad_input, &
                                   c_string('walls and a region need ghosts')), status)
    else
      call finish(c_stepper_step(to_change(stepper%handle), from, to, whole(generations, 1)), &
                  status)
    end if
  end subroutine

  integer(c_int) function step_block(stepper, in, out, generations, ghosts, walls, region)
    class(tilelife_stepper), intent(inout) :: stepper
    type(view), intent(in) :: in, out
    integer(int64), intent(in) :: generations
    class(*), intent(in) :: ghosts
    integer, intent(in), optional :: walls, region
    integer(c_int) :: sides, part

    sides = 0
    part = tilelife_all
    if (present(walls)) sides = walls
    if (present(region)) part = region
    step_block = c_stepper_step_block(to_change(stepper%handle), in, out, generations, &
                                      whole(ghosts), sides, part)
  end function

  ! Universes --------------------------------------------------------------------------------------

  subroutine universe_create(life, options, status)
    class(tilelife_universe), intent(inout) :: life
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_create(fresh, handle_of(options))
    call hold(life%handle, fresh, universe_kind, outcome, status)
  end subroutine

  subroutine universe_from_array(life, cells, options, status)
    class(tilelife_universe), intent(inout) :: life
    type(*), intent(in), target :: cells(:, :)
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_from_array(fresh, view_of(cells), handle_of(options))
    call hold(life%handle, fresh, universe_kind, outcome, status)
  end subroutine

  subroutine universe_soup(life, width, height, density, seed, options, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: width, height
    real(c_double), intent(in) :: density
    class(*), intent(in), optional :: seed
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_soup(fresh, whole(width), whole(height), density, whole(seed), &
                              handle_of(options))
    call hold(life%handle, fresh, universe_kind, outcome, status)
  end subroutine

  subroutine universe_load(life, path, options, status)
    class(tilelife_universe), intent(inout) :: life
    character(*), intent(in) :: path
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_load(fresh, c_string(path), handle_of(options))
    call hold(life%handle, fresh, universe_kind, outcome, status)
  end subroutine

  subroutine universe_save(life, path, options, status)
    class(tilelife_universe), intent(in) :: life
    character(*), intent(in) :: path
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call finish(c_universe_save(to_read(life%handle), c_string(path), handle_of(options)), status)
  end subroutine

  subroutine universe_free(life)
    class(tilelife_universe), intent(inout) :: life
    call release(life%handle)
  end subroutine

  impure elemental subroutine universe_assign(life, other)
    class(tilelife_universe), intent(inout) :: life
    type(tilelife_universe), intent(in) :: other
    call assign(life%handle, other%handle)
  end subroutine

  subroutine universe_set_perturbation(life, options, status)
    class(tilelife_universe), intent(inout) :: life
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call finish(c_universe_set_perturbation(to_change(life%handle), handle_of(options)), status)
  end subroutine

  subroutine universe_set_field(life, name, probabilities, status)
    class(tilelife_universe), intent(inout) :: life
    character(*), intent(in) :: name
    type(*), intent(in), target :: probabilities(:, :)
    integer, intent(out), optional :: status
    call finish(c_universe_set_field(to_change(life%handle), c_string(name), &
                                     view_of(probabilities)), status)
  end subroutine

  subroutine universe_set_rule(life, rule, status)
    class(tilelife_universe), intent(inout) :: life
    character(*), intent(in) :: rule
    integer, intent(out), optional :: status
    call finish(c_universe_set_rule(to_change(life%handle), c_string(rule)), status)
  end subroutine

  subroutine universe_set_generation(life, generation, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: generation
    integer, intent(out), optional :: status
    call finish(c_universe_set_generation(to_change(life%handle), whole(generation)), status)
  end subroutine

  subroutine universe_step(life, generations, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in), optional :: generations
    integer, intent(out), optional :: status
    call finish(c_universe_step(to_change(life%handle), whole(generations, 1)), status)
  end subroutine

  integer(int64) function universe_generation(life) result(generation)
    class(tilelife_universe), intent(in) :: life
    call finish(c_universe_generation(to_read(life%handle), generation))
  end function

  ! It fails past huge(0_int64), where describe('population') still has every digit.
  integer(int64) function universe_population(life, status) result(population)
    class(tilelife_universe), intent(in) :: life
    integer, intent(out), optional :: status
    integer(c_int) :: outcome

    population = 0
    outcome = c_universe_population(to_read(life%handle), population, c_null_ptr)
    call finish_count(population, 'population', outcome, status)
  end function

  ! It has an element for each of the rule's states, and the first is for state 0.
  function universe_state_counts(life) result(counts)
    class(tilelife_universe), intent(in) :: life
    integer(int64), allocatable :: counts(:)
    integer(c_int) :: outcome

    allocate (counts(described_number(life, 'states')), source=0_int64)
    outcome = c_universe_state_counts(to_read(life%handle), counts, size(counts, kind=c_size_t))
    call finish(outcome)
    if (any(counts < 0)) error stop 'tilelife: a count does not fit in 63 bits'
  end function

  ! C's counts have no sign, so they can pass the largest of Fortran's.
  subroutine finish_count(number, what, outcome, status)
    integer(int64), intent(inout) :: number
    character(*), intent(in) :: what
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status

    if (number >= 0) then
      call finish(outcome, status)
    else
      number = 0
      call finish(c_report_failure(tilelife_limit, &
                                   c_string('the ' // what // ' does not fit in 63 bits')), status)
    end if
  end subroutine

  type(tilelife_box) function universe_bounds(life) result(bounds)
    class(tilelife_universe), intent(in) :: life
    call finish(c_universe_bounds(to_read(life%handle), bounds))
  end function

  ! All 64 bits, to be printed with z16.16.
  integer(int64) function universe_digest(life) result(digest)
    class(tilelife_universe), intent(in) :: life
    call finish(c_universe_digest(to_read(life%handle), digest))
  end function

  function universe_describe(life, key) result(text)
    class(tilelife_universe), intent(in) :: life
    character(*), intent(in) :: key
    character(:), allocatable :: text
    integer :: room

    room = 128
    if (scan(key, 'rR') == 1) room = room + described_number(life, 'rule_length')
    allocate (character(room) :: text)
    call finish(c_universe_describe(to_read(life%handle), c_string(key), text, len(text, c_size_t)))
    text = text(:index(text, c_null_char) - 1)
  end function

  integer function described_number(life, key) result(number)
    class(tilelife_universe), intent(in) :: life
    character(*), intent(in) :: key
    character(20, c_char) :: text

    call finish(c_universe_describe(to_read(life%handle), c_string(key), text, len(text, c_size_t)))
    read (text(:index(text, c_null_char) - 1), *) number
  end function

  integer function universe_state(life, x, y) result(state)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y
    call finish(c_universe_get(to_read(life%handle), whole(x), whole(y), state))
  end function

  ! Whether the cell's state is not 0.
  logical function universe_get(life, x, y) result(alive)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y
    alive = life%state(x, y) /= 0
  end function

  ! `alive` is a logical or a state.
  subroutine universe_set(life, x, y, alive, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: x, y, alive
    integer, intent(out), optional :: status
    integer(int64) :: state(1, 1)

    select type (alive)
    type is (logical); state = merge(1, 0, alive)
    class default; state = whole(alive)
    end select
    call life%write(x, y, state, status)
  end subroutine

  subroutine universe_place(life, x, y, pattern, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: x, y
    type(tilelife_universe), intent(in) :: pattern
    integer, intent(out), optional :: status
    type(c_ptr) :: cells

    cells = to_read(pattern%handle)  ! First, since it may be a copy of `life`.
    call finish(c_universe_place(to_change(life%handle), whole(x), whole(y), cells), status)
  end subroutine

  subroutine universe_read(life, x, y, out, status)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y
    type(*), intent(inout), target :: out(:, :)
    integer, intent(out), optional :: status
    call finish(c_universe_read(to_read(life%handle), whole(x), whole(y), view_of(out)), status)
  end subroutine

  subroutine universe_write(life, x, y, cells, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: x, y
    type(*), intent(in), target :: cells(:, :)
    integer, intent(out), optional :: status
    call finish(c_universe_write(to_change(life%handle), whole(x), whole(y), view_of(cells)), &
                status)
  end subroutine

  subroutine universe_read_bits(life, x, y, width, out, big, status)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y, width
    type(*), intent(inout), target :: out(:, :)
    logical, intent(in), optional :: big
    integer, intent(out), optional :: status
    call finish(c_universe_read(to_read(life%handle), whole(x), whole(y), &
                                bits_of(view_of(out), width, big)), status)
  end subroutine

  subroutine universe_write_bits(life, x, y, width, cells, big, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: x, y, width
    type(*), intent(in), target :: cells(:, :)
    logical, intent(in), optional :: big
    integer, intent(out), optional :: status
    call finish(c_universe_write(to_change(life%handle), whole(x), whole(y), &
                                 bits_of(view_of(cells), width, big)), status)
  end subroutine

  ! Each array that is given needs generations / every + 1 elements, and `state_counts` as many
  ! columns, with an element for each of the rule's states.
  subroutine universe_record(life, generations, every, population, births, deaths, bounds, status, &
                             state_counts)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: generations
    class(*), intent(in), optional :: every
    integer(int64), intent(inout), target, contiguous, optional :: population(:), births(:), &
      deaths(:)
    type(tilelife_box), intent(inout), target, contiguous, optional :: bounds(:)
    integer, intent(out), optional :: status
    integer(int64), intent(inout), contiguous, optional :: state_counts(:, :)
    type(series) :: arrays

    if (present(population)) call lend(arrays%population, c_loc(population), size(population))
    if (present(births)) call lend(arrays%births, c_loc(births), size(births))
    if (present(deaths)) call lend(arrays%deaths, c_loc(deaths), size(deaths))
    if (present(bounds)) call lend(arrays%bounds, c_loc(bounds), size(bounds))
    if (present(state_counts)) then
      arrays%rows = min(arrays%rows, size(state_counts, 2, c_size_t))
      call finish(c_universe_record_states(to_change(life%handle), whole(generations), &
                                           whole(every, 1), arrays, state_counts, &
                                           size(state_counts, 1, c_size_t)), status)
    else
      call finish(c_universe_record(to_change(life%handle), whole(generations), whole(every, 1), &
                                    arrays), status)
    end if
  contains
    subroutine lend(member, array, rows)
      type(c_ptr), intent(out) :: member
      type(c_ptr), intent(in) :: array
      integer, intent(in) :: rows
      member = array
      arrays%rows = min(arrays%rows, int(rows, c_size_t))
    end subroutine
  end subroutine

  ! Adds to each cell's element the new generations in which the cell was alive, or changed.
  subroutine universe_accumulate(life, generations, occupancy, flips, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: generations
    type(*), intent(inout), target, optional :: occupancy(:, :), flips(:, :)
    integer, intent(out), optional :: status
    type(view), target :: views(2)
    type(c_ptr) :: given(2)

    given = c_null_ptr
    if (present(occupancy)) then
      views(1) = counters_of(occupancy)
      given(1) = c_loc(views(1))
    end if
    if (present(flips)) then
      views(2) = counters_of(flips)
      given(2) = c_loc(views(2))
    end if
    call finish(c_universe_accumulate(to_change(life%handle), whole(generations), given(1), &
                                      given(2)), status)
  end subroutine

  ! Makes `life` a copy of `other`, as `load` makes it from a file.
  subroutine universe_copy(life, other, status)
    class(tilelife_universe), intent(inout) :: life
    type(tilelife_universe), intent(in) :: other
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_copy(fresh, to_read(other%handle))
    call hold(life%handle, fresh, universe_kind, outcome, status)
  end subroutine

  subroutine universe_combine(life, operation, other, x, y, status)
    class(tilelife_universe), intent(inout) :: life
    integer, intent(in) :: operation
    type(tilelife_universe), intent(in) :: other
    class(*), intent(in), optional :: x, y
    integer, intent(out), optional :: status
    integer(int64), target :: point(2)
    type(c_ptr) :: offset, cells

    point = [whole(x), whole(y)]
    offset = c_null_ptr
    if (present(x) .or. present(y)) offset = c_loc(point)
    cells = to_read(other%handle)
    call finish(c_universe_combine(to_change(life%handle), operation, cells, offset), status)
  end subroutine

  integer(int64) function universe_distance(life, other, status) result(distance)
    class(tilelife_universe), intent(in) :: life
    type(tilelife_universe), intent(in) :: other
    integer, intent(out), optional :: status
    integer(c_int) :: outcome

    distance = 0
    outcome = c_universe_distance(to_read(life%handle), to_read(other%handle), distance)
    call finish_count(distance, 'distance', outcome, status)
  end function

  subroutine universe_count_blocks(life, x, y, side, out, status)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y, side
    type(*), intent(inout), target :: out(:, :)
    integer, intent(out), optional :: status
    call finish(c_universe_count_blocks(to_read(life%handle), whole(x), whole(y), whole(side), &
                                        counters_of(out)), status)
  end subroutine

  subroutine universe_count_neighbours(life, x, y, out, status)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y
    type(*), intent(inout), target :: out(:, :)
    integer, intent(out), optional :: status
    call finish(c_universe_count_neighbours(to_read(life%handle), whole(x), whole(y), &
                                            counters_of(out)), status)
  end subroutine

  ! The verifier -----------------------------------------------------------------------------------

  ! With the status tilelife_mismatch, tilelife_last_error() is the report.
  subroutine tilelife_verify(kernel, options, status)
    procedure(tilelife_kernel) :: kernel
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(kernel_holder), target :: holder

    holder%kernel => kernel
    call finish(c_verify(c_null_ptr, c_funloc(run_kernel), c_loc(holder), handle_of(options)), &
                status)
  end subroutine

  subroutine run_kernel(in, out, width, height, generations, context) bind(c, name='')
    integer(c_size_t), value :: width, height
    integer(c_int8_t), intent(in) :: in(width, height)
    integer(c_int8_t), intent(inout) :: out(width, height)
    integer(c_int64_t), value :: generations
    type(c_ptr), value :: context
    type(kernel_holder), pointer :: holder
    integer(int8), allocatable :: old(:, :)
    integer(int64) :: done

    call c_f_pointer(context, holder)
    allocate (old, source=in)
    if (generations == 0) out = in
    do done = 1, generations
      call holder%kernel(old, out)
      old(:, :) = out
    end do
  end subroutine
end module
