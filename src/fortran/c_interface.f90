! tilelife.h in Fortran. Only the module tilelife uses it.
module tilelife_c_interface
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: view
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: type = -1
    integer(c_size_t) :: width = 0, height = 0
    integer(c_intptr_t) :: x_stride = 0, y_stride = 0
  end type

  type, bind(c) :: tilelife_box
    integer(c_int64_t) :: x = 0, y = 0, width = 0, height = 0
  end type

  type, bind(c) :: series
    integer(c_size_t) :: rows = huge(0_c_size_t)
    type(c_ptr) :: population = c_null_ptr, births = c_null_ptr, deaths = c_null_ptr
    type(c_ptr) :: bounds = c_null_ptr
  end type

  interface
    type(view) function view_of(cells) bind(c, name='tilelife_fortran_view')
      import
      type(*), intent(in), target :: cells(:, :)
    end function

    type(view) function counters_of(counts) bind(c, name='tilelife_fortran_counters')
      import
      type(*), intent(in), target :: counts(:, :)
    end function

    type(c_ptr) function c_last_error() bind(c, name='tilelife_last_error')
      import
    end function

    integer(c_int) function c_report_failure(status, message) &
        bind(c, name='tilelife_report_failure')
      import
      integer(c_int), value :: status
      character(kind=c_char), intent(in) :: message(*)
    end function

    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function

    integer(c_int) function c_options_create(options) bind(c, name='tilelife_options_create')
      import
      type(c_ptr), intent(out) :: options
    end function

    integer(c_int) function c_options_set(options, key, text) bind(c, name='tilelife_options_set')
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: key(*), text(*)
    end function

    integer(c_int) function c_options_set_mask(options, key, mask) &
        bind(c, name='tilelife_options_set_mask')
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: key(*)
      type(view), value :: mask
    end function

    integer(c_int) function c_options_set_field(options, name, probabilities) &
        bind(c, name='tilelife_options_set_field')
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*)
      type(view), value :: probabilities
    end function

    integer(c_int) function c_step(in, out, generations, options) bind(c, name='tilelife_step')
      import
      type(view), value :: in, out
      integer(c_int64_t), value :: generations
      type(c_ptr), value :: options
    end function

    integer(c_int) function c_stepper_create(stepper, options) &
        bind(c, name='tilelife_stepper_create')
      import
      type(c_ptr), intent(out) :: stepper
      type(c_ptr), value :: options
    end function

    integer(c_int) function c_stepper_step(stepper, in, out, generations) &
        bind(c, name='tilelife_stepper_step')
      import
      type(c_ptr), value :: stepper
      type(view), value :: in, out
      integer(c_int64_t), value :: generations
    end function

    integer(c_int) function c_stepper_set_perturbation(stepper, options) &
        bind(c, name='tilelife_stepper_set_perturbation')
      import
      type(c_ptr), value :: stepper, options
    end function

    integer(c_int) function c_stepper_set_generation(stepper, generation) &
        bind(c, name='tilelife_stepper_set_generation')
      import
      type(c_ptr), value :: stepper
      integer(c_int64_t), value :: generation
    end function

    integer(c_int) function c_stepper_set_position(stepper, x, y, width, height) &
        bind(c, name='tilelife_stepper_set_position')
      import
      type(c_ptr), value :: stepper
      integer(c_int64_t), value :: x, y, width, height
    end function

    integer(c_int) function c_stepper_step_block(stepper, in, out, generations, ghosts, &
        walls, region) bind(c, name='tilelife_stepper_step_block')
      import
      type(c_ptr), value :: stepper
      type(view), value :: in, out
      integer(c_int64_t), value :: generations
      integer(c_size_t), value :: ghosts
      integer(c_int), value :: walls, region
    end function

    integer(c_int) function c_universe_create(life, options) &
        bind(c, name='tilelife_universe_create')
      import
      type(c_ptr), intent(out) :: life
      type(c_ptr), value :: options
    end function

    integer(c_int) function c_universe_from_array(life, cells, options) &
        bind(c, name='tilelife_universe_from_array')
      import
      type(c_ptr), intent(out) :: life
      type(view), value :: cells
      type(c_ptr), value :: options
    end function

    integer(c_int) function c_universe_soup(life, width, height, density, seed, options) &
        bind(c, name='tilelife_universe_soup')
      import
      type(c_ptr), intent(out) :: life
      integer(c_int64_t), value :: width, height, seed
      real(c_double), value :: density
      type(c_ptr), value :: options
    end function

    integer(c_int) function c_universe_load(life, path, options) &
        bind(c, name='tilelife_universe_load')
      import
      type(c_ptr), intent(out) :: life
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), value :: options
    end function

    integer(c_int) function c_universe_save(life, path, options) &
        bind(c, name='tilelife_universe_save')
      import
      type(c_ptr), value :: life, options
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function c_universe_set_perturbation(life, options) &
        bind(c, name='tilelife_universe_set_perturbation')
      import
      type(c_ptr), value :: life, options
    end function

    integer(c_int) function c_universe_set_field(life, name, probabilities) &
        bind(c, name='tilelife_universe_set_field')
      import
      type(c_ptr), value :: life
      character(kind=c_char), intent(in) :: name(*)
      type(view), value :: probabilities
    end function

    integer(c_int) function c_universe_set_rule(life, rule) &
        bind(c, name='tilelife_universe_set_rule')
      import
      type(c_ptr), value :: life
      character(kind=c_char), intent(in) :: rule(*)
    end function

    integer(c_int) function c_universe_set_generation(life, generation) &
        bind(c, name='tilelife_universe_set_generation')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: generation
    end function

    integer(c_int) function c_universe_step(life, generations) &
        bind(c, name='tilelife_universe_step')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: generations
    end function

    integer(c_int) function c_universe_generation(life, generation) &
        bind(c, name='tilelife_universe_generation')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), intent(out) :: generation
    end function

    integer(c_int) function c_universe_population(life, low, high) &
        bind(c, name='tilelife_universe_population')
      import
      type(c_ptr), value :: life, high
      integer(c_int64_t), intent(inout) :: low
    end function

    integer(c_int) function c_universe_state_counts(life, counts, capacity) &
        bind(c, name='tilelife_universe_state_counts')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), intent(inout) :: counts(*)
      integer(c_size_t), value :: capacity
    end function

    integer(c_int) function c_universe_bounds(life, bounds) bind(c, name='tilelife_universe_bounds')
      import
      type(c_ptr), value :: life
      type(tilelife_box), intent(out) :: bounds
    end function

    integer(c_int) function c_universe_digest(life, digest) bind(c, name='tilelife_universe_digest')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), intent(out) :: digest
    end function

    integer(c_int) function c_universe_describe(life, key, text, capacity) &
        bind(c, name='tilelife_universe_describe')
      import
      type(c_ptr), value :: life
      character(kind=c_char), intent(in) :: key(*)
      character(kind=c_char), intent(out) :: text(*)
      integer(c_size_t), value :: capacity
    end function

    integer(c_int) function c_universe_get(life, x, y, state) bind(c, name='tilelife_universe_get')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: x, y
      integer(c_int), intent(out) :: state
    end function

    integer(c_int) function c_universe_read(life, x, y, out) bind(c, name='tilelife_universe_read')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: x, y
      type(view), value :: out
    end function

    integer(c_int) function c_universe_write(life, x, y, cells) &
        bind(c, name='tilelife_universe_write')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: x, y
      type(view), value :: cells
    end function

    integer(c_int) function c_universe_place(life, x, y, pattern) &
        bind(c, name='tilelife_universe_place')
      import
      type(c_ptr), value :: life, pattern
      integer(c_int64_t), value :: x, y
    end function

    integer(c_int) function c_universe_copy(copy, life) bind(c, name='tilelife_universe_copy')
      import
      type(c_ptr), intent(out) :: copy
      type(c_ptr), value :: life
    end function

    integer(c_int) function c_universe_record(life, generations, every, arrays) &
        bind(c, name='tilelife_universe_record')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: generations, every
      type(series), value :: arrays
    end function

    integer(c_int) function c_universe_record_states(life, generations, every, arrays, counts, &
        states) bind(c, name='tilelife_universe_record_states')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: generations, every
      type(series), value :: arrays
      integer(c_int64_t), intent(inout) :: counts(*)
      integer(c_size_t), value :: states
    end function

    integer(c_int) function c_universe_accumulate(life, generations, occupancy, flips) &
        bind(c, name='tilelife_universe_accumulate')
      import
      type(c_ptr), value :: life, occupancy, flips
      integer(c_int64_t), value :: generations
    end function

    integer(c_int) function c_universe_combine(life, operation, other, offset) &
        bind(c, name='tilelife_universe_combine')
      import
      type(c_ptr), value :: life, other, offset
      integer(c_int), value :: operation
    end function

    integer(c_int) function c_universe_distance(life, other, distance) &
        bind(c, name='tilelife_universe_distance')
      import
      type(c_ptr), value :: life, other
      integer(c_int64_t), intent(inout) :: distance
    end function

    integer(c_int) function c_universe_count_blocks(life, x, y, side, out) &
        bind(c, name='tilelife_universe_count_blocks')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: x, y, side
      type(view), value :: out
    end function

    integer(c_int) function c_universe_count_neighbours(life, x, y, out) &
        bind(c, name='tilelife_universe_count_neighbours')
      import
      type(c_ptr), value :: life
      integer(c_int64_t), value :: x, y
      type(view), value :: out
    end function

    integer(c_int) function c_verify(verdict, kernel, context, options) &
        bind(c, name='tilelife_verify')
      import
      type(c_ptr), value :: verdict, context, options
      type(c_funptr), value :: kernel
    end function
  end interface
end module
