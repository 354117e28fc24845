! Making a rule from a function. The module tilelife passes these names on.
module tilelife_rules
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use tilelife_c_interface
  use tilelife_arguments
  implicit none
  private
  public :: tilelife_rule, tilelife_rule_function, tilelife_save_rule

  ! What a rule's function may ask, during its call.
  type, public :: tilelife_cell
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: state => cell_state, at => cell_at, chance => cell_chance
    procedure, private :: cell_count, cell_count_any
    generic :: count => cell_count, cell_count_any
    procedure :: x_odd => cell_x_odd, y_odd => cell_y_odd, generation_odd => cell_generation_odd
  end type

  abstract interface
    ! Returns the next state, or the result of cell%chance.
    integer function tilelife_rule_function(cell)
      import :: tilelife_cell
      type(tilelife_cell), intent(in) :: cell
    end function
  end interface

  type :: function_holder
    procedure(tilelife_rule_function), pointer, nopass :: next
  end type

  abstract interface
    integer(c_int) function c_question(cell) bind(c)
      import
      type(c_ptr), value :: cell
    end function
  end interface
  procedure(c_question), bind(c, name='tilelife_cell_x_odd') :: c_x_odd
  procedure(c_question), bind(c, name='tilelife_cell_y_odd') :: c_y_odd
  procedure(c_question), bind(c, name='tilelife_cell_generation_odd') :: c_generation_odd

  interface
    integer(c_int) function c_at(cell, dx, dy) bind(c, name='tilelife_cell_at')
      import
      type(c_ptr), value :: cell
      integer(c_int), value :: dx, dy
    end function

    integer(c_int) function c_count(cell, states, length) bind(c, name='tilelife_cell_count_any')
      import
      type(c_ptr), value :: cell
      integer(c_int), intent(in) :: states(*)
      integer(c_size_t), value :: length
    end function

    integer(c_int) function c_chance(cell, state, probability) bind(c, name='tilelife_cell_chance')
      import
      type(c_ptr), value :: cell
      integer(c_int), value :: state
      real(c_double), value :: probability
    end function

    integer(c_int) function c_chance_field(cell, state, name) &
        bind(c, name='tilelife_cell_chance_field')
      import
      type(c_ptr), value :: cell
      integer(c_int), value :: state
      character(kind=c_char), intent(in) :: name(*)
    end function

    integer(c_int) function c_rule_create(rule, next, context, states, neighbourhood, radius) &
        bind(c, name='tilelife_rule_create')
      import
      type(c_ptr), intent(out) :: rule
      type(c_funptr), value :: next
      type(c_ptr), value :: context
      integer(c_int), value :: states, radius
      character(kind=c_char), intent(in) :: neighbourhood(*)
    end function

    subroutine c_rule_free(rule) bind(c, name='tilelife_rule_free')
      import
      type(c_ptr), value :: rule
    end subroutine

    integer(c_int) function c_save_rule(rule, path) bind(c, name='tilelife_save_rule')
      import
      character(kind=c_char), intent(in) :: rule(*), path(*)
    end function
  end interface

contains

  ! The text of the rule that `next` computes. It is empty after a failure.
  function tilelife_rule(next, states, neighbourhood, radius, status) result(rule)
    procedure(tilelife_rule_function) :: next
    integer, intent(in) :: states
    character(*), intent(in), optional :: neighbourhood
    integer, intent(in), optional :: radius
    integer, intent(out), optional :: status
    character(:), allocatable :: rule, around
    type(function_holder), target :: holder
    type(c_ptr) :: text
    integer(c_int) :: reach

    holder%next => next
    around = 'moore'
    reach = 1
    if (present(neighbourhood)) around = neighbourhood
    if (present(radius)) reach = radius
    call finish(c_rule_create(text, c_funloc(run_function), c_loc(holder), states, &
                              c_string(around), reach), status)
    rule = ''
    if (c_associated(text)) rule = fortran_string(text)
    call c_rule_free(text)
  end function

  integer(c_int) function run_function(cell, context) bind(c, name='')
    type(c_ptr), value :: cell, context
    type(function_holder), pointer :: holder

    call c_f_pointer(context, holder)
    run_function = holder%next(tilelife_cell(cell))
  end function

  subroutine tilelife_save_rule(rule, path, status)
    character(*), intent(in) :: rule, path
    integer, intent(out), optional :: status
    call finish(c_save_rule(c_string(rule), c_string(path)), status)
  end subroutine

  integer function cell_state(cell)
    class(tilelife_cell), intent(in) :: cell
    cell_state = cell%at(0, 0)
  end function

  integer function cell_at(cell, dx, dy)
    class(tilelife_cell), intent(in) :: cell
    integer, intent(in) :: dx, dy
    cell_at = c_at(cell%handle, dx, dy)
  end function

  integer function cell_count(cell, state)
    class(tilelife_cell), intent(in) :: cell
    integer, intent(in) :: state
    cell_count = cell_count_any(cell, [state])
  end function

  integer function cell_count_any(cell, states)
    class(tilelife_cell), intent(in) :: cell
    integer, intent(in) :: states(:)
    cell_count_any = c_count(cell%handle, states, size(states, kind=c_size_t))
  end function

  logical function cell_x_odd(cell)
    class(tilelife_cell), intent(in) :: cell
    cell_x_odd = c_x_odd(cell%handle) /= 0
  end function

  logical function cell_y_odd(cell)
    class(tilelife_cell), intent(in) :: cell
    cell_y_odd = c_y_odd(cell%handle) /= 0
  end function

  logical function cell_generation_odd(cell)
    class(tilelife_cell), intent(in) :: cell
    cell_generation_odd = c_generation_odd(cell%handle) /= 0
  end function

  ! The probability is a number or the name of a field. Each call adds a chance.
  integer function cell_chance(cell, state, probability) result(next)
    class(tilelife_cell), intent(in) :: cell
    integer, intent(in) :: state
    class(*), intent(in) :: probability
    character(25) :: digits
    real(real64) :: number

    select type (probability)
    type is (character(*))
      next = c_chance_field(cell%handle, state, c_string(probability))
      return
    type is (real(real64))
      number = probability
    type is (real(real32))
      digits = as_typed(probability)
      read (digits, *) number
    class default
      number = real(whole(probability), real64)
    end select
    next = c_chance(cell%handle, state, number)
  end function
end module
