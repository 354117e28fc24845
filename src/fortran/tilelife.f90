! The Fortran interface. docs/fortran.md is the manual, and tilelife.h has the contracts.
!
! An array is a(x, y), of any integer or logical kind or of single or double precision. Counts and
! coordinates are integers of any kind. Without `status`, a failure stops the program.
module tilelife
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use tilelife_c_interface
  use tilelife_arguments
  implicit none
  private
  public :: tilelife_step, tilelife_step_in_place, tilelife_verify, tilelife_kernel
  public :: tilelife_box, tilelife_last_error

  integer, parameter, public :: tilelife_ok = 0, tilelife_bad_input = 1, tilelife_unsupported = 2, &
    tilelife_limit = 3, tilelife_out_of_memory = 4, tilelife_write_failed = 5, &
    tilelife_mismatch = 7, tilelife_unexpected = 8
  integer, parameter, public :: tilelife_left = 1, tilelife_right = 2, tilelife_top = 4, &
    tilelife_bottom = 8
  integer, parameter, public :: tilelife_all = 0, tilelife_interior = 1, tilelife_rim = 2

  ! These three are handles: assignment does not copy what they stand for, and `free` releases it.

  type, public :: tilelife_options
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: set => options_set, free => options_free
  end type

  type, public :: tilelife_stepper
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: create => stepper_create, free => stepper_free
    procedure :: step => stepper_step, step_in_place => stepper_step_in_place
    procedure :: step_block => stepper_step_block
  end type

  type, public :: tilelife_universe
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: create => universe_create, from_array => universe_from_array
    procedure :: soup => universe_soup, load => universe_load, save => universe_save
    procedure :: free => universe_free, step => universe_step
    procedure :: generation => universe_generation, population => universe_population
    procedure :: bounds => universe_bounds, digest => universe_digest
    procedure :: describe => universe_describe
    procedure :: get => universe_get, set => universe_set, place => universe_place
    procedure :: read => universe_read, write => universe_write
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

  ! The value is a string, an integer or a logical.
  subroutine options_set(options, key, value, status)
    class(tilelife_options), intent(inout) :: options
    character(*), intent(in) :: key
    class(*), intent(in) :: value
    integer, intent(out), optional :: status
    character(:), allocatable :: text
    integer(c_int) :: outcome

    select type (value)
    type is (character(*)); text = value
    type is (logical); text = merge('1', '0', value)
    class default
      allocate (character(20) :: text)
      write (text, '(i0)') whole(value)
    end select
    outcome = tilelife_ok
    if (.not. c_associated(options%handle)) outcome = c_options_create(options%handle)
    if (outcome == tilelife_ok) then
      outcome = c_options_set(options%handle, c_string(key), c_string(text))
    end if
    call finish(outcome, status)
  end subroutine

  subroutine options_free(options)
    class(tilelife_options), intent(inout) :: options
    call c_options_free(options%handle)
    options%handle = c_null_ptr
  end subroutine

  type(c_ptr) function handle_of(options)
    type(tilelife_options), intent(in), optional :: options
    handle_of = c_null_ptr
    if (present(options)) handle_of = options%handle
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
    call stepper%free()
    call finish(c_stepper_create(stepper%handle, handle_of(options)), status)
  end subroutine

  subroutine stepper_free(stepper)
    class(tilelife_stepper), intent(inout) :: stepper
    call c_stepper_free(stepper%handle)
    stepper%handle = c_null_ptr
  end subroutine

  subroutine stepper_step(stepper, in, out, generations, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(*), intent(in), target :: in(:, :)
    type(*), intent(inout), target :: out(:, :)
    class(*), intent(in), optional :: generations
    integer, intent(out), optional :: status
    call finish(c_stepper_step(stepper%handle, view_of(in), view_of(out), whole(generations, 1)), &
                status)
  end subroutine

  subroutine stepper_step_in_place(stepper, cells, generations, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(*), intent(inout), target :: cells(:, :)
    class(*), intent(in), optional :: generations
    integer, intent(out), optional :: status
    type(view) :: both

    both = view_of(cells)
    call finish(c_stepper_step(stepper%handle, both, both, whole(generations, 1)), status)
  end subroutine

  ! `walls` is a sum of sides, by default none, and `region` is by default tilelife_all.
  subroutine stepper_step_block(stepper, in, out, generations, ghosts, walls, region, status)
    class(tilelife_stepper), intent(inout) :: stepper
    type(*), intent(in), target :: in(:, :)
    type(*), intent(inout), target :: out(:, :)
    class(*), intent(in) :: generations, ghosts
    integer, intent(in), optional :: walls, region
    integer, intent(out), optional :: status
    integer(c_int) :: sides, part

    sides = 0
    part = tilelife_all
    if (present(walls)) sides = walls
    if (present(region)) part = region
    call finish(c_stepper_step_block(stepper%handle, view_of(in), view_of(out), &
                                     whole(generations), whole(ghosts), sides, part), status)
  end subroutine

  ! Universes --------------------------------------------------------------------------------------

  ! A universe that cannot be made leaves the old one as it is.
  subroutine adopt(life, fresh, outcome, status)
    class(tilelife_universe), intent(inout) :: life
    type(c_ptr), intent(in) :: fresh
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status

    if (outcome == tilelife_ok) then
      call life%free()
      life%handle = fresh
    end if
    call finish(outcome, status)
  end subroutine

  subroutine universe_create(life, options, status)
    class(tilelife_universe), intent(inout) :: life
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_create(fresh, handle_of(options))
    call adopt(life, fresh, outcome, status)
  end subroutine

  subroutine universe_from_array(life, cells, options, status)
    class(tilelife_universe), intent(inout) :: life
    type(*), intent(in), target :: cells(:, :)
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_from_array(fresh, view_of(cells), handle_of(options))
    call adopt(life, fresh, outcome, status)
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
    call adopt(life, fresh, outcome, status)
  end subroutine

  subroutine universe_load(life, path, options, status)
    class(tilelife_universe), intent(inout) :: life
    character(*), intent(in) :: path
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    outcome = c_universe_load(fresh, c_string(path), handle_of(options))
    call adopt(life, fresh, outcome, status)
  end subroutine

  subroutine universe_save(life, path, options, status)
    class(tilelife_universe), intent(in) :: life
    character(*), intent(in) :: path
    type(tilelife_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call finish(c_universe_save(life%handle, c_string(path), handle_of(options)), status)
  end subroutine

  subroutine universe_free(life)
    class(tilelife_universe), intent(inout) :: life
    call c_universe_free(life%handle)
    life%handle = c_null_ptr
  end subroutine

  subroutine universe_step(life, generations, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in), optional :: generations
    integer, intent(out), optional :: status
    call finish(c_universe_step(life%handle, whole(generations, 1)), status)
  end subroutine

  integer(int64) function universe_generation(life) result(generation)
    class(tilelife_universe), intent(in) :: life
    call finish(c_universe_generation(life%handle, generation))
  end function

  ! -1 if it is past huge(0_int64); describe('population') has every digit.
  integer(int64) function universe_population(life) result(population)
    class(tilelife_universe), intent(in) :: life
    integer(int64) :: high

    call finish(c_universe_population(life%handle, population, high))
    if (high /= 0 .or. population < 0) population = -1
  end function

  type(tilelife_box) function universe_bounds(life) result(bounds)
    class(tilelife_universe), intent(in) :: life
    call finish(c_universe_bounds(life%handle, bounds))
  end function

  ! All 64 bits, to be printed with z16.16.
  integer(int64) function universe_digest(life) result(digest)
    class(tilelife_universe), intent(in) :: life
    call finish(c_universe_digest(life%handle, digest))
  end function

  function universe_describe(life, key) result(text)
    class(tilelife_universe), intent(in) :: life
    character(*), intent(in) :: key
    character(:), allocatable :: text
    character(128, c_char) :: buffer

    call finish(c_universe_describe(life%handle, c_string(key), buffer, len(buffer, c_size_t)))
    text = buffer(:index(buffer, c_null_char) - 1)
  end function

  logical function universe_get(life, x, y) result(alive)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y
    integer(c_int) :: state

    call finish(c_universe_get(life%handle, whole(x), whole(y), state))
    alive = state /= 0
  end function

  subroutine universe_set(life, x, y, alive, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: x, y
    logical, intent(in) :: alive
    integer, intent(out), optional :: status
    call finish(c_universe_set(life%handle, whole(x), whole(y), merge(1, 0, alive)), status)
  end subroutine

  subroutine universe_place(life, x, y, pattern, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: x, y
    type(tilelife_universe), intent(in) :: pattern
    integer, intent(out), optional :: status
    call finish(c_universe_place(life%handle, whole(x), whole(y), pattern%handle), status)
  end subroutine

  subroutine universe_read(life, x, y, out, status)
    class(tilelife_universe), intent(in) :: life
    class(*), intent(in) :: x, y
    type(*), intent(inout), target :: out(:, :)
    integer, intent(out), optional :: status
    call finish(c_universe_read(life%handle, whole(x), whole(y), view_of(out)), status)
  end subroutine

  subroutine universe_write(life, x, y, cells, status)
    class(tilelife_universe), intent(inout) :: life
    class(*), intent(in) :: x, y
    type(*), intent(in), target :: cells(:, :)
    integer, intent(out), optional :: status
    call finish(c_universe_write(life%handle, whole(x), whole(y), view_of(cells)), status)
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
