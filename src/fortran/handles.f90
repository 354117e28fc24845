! A C handle that belongs to one Fortran object, and is freed with it. register.cpp has the idea.
module tilelife_handles
  use tilelife_c_interface
  use tilelife_arguments
  implicit none
  private
  public :: hold, release, assign, to_read, to_change, is_empty

  integer(c_int), parameter, public :: options_kind = 0, stepper_kind = 1, universe_kind = 2

  type, public :: owned_handle
    private
    integer(c_int64_t) :: ticket = 0
    integer(c_int) :: kind = 0
    integer(c_int), allocatable :: anchor
  contains
    final :: release
  end type

  interface
    integer(c_int64_t) function c_register(handle, kind, anchor) &
        bind(c, name='tilelife_fortran_register')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: kind
      integer(c_int), intent(in), target :: anchor
    end function

    type(c_ptr) function c_find(ticket) bind(c, name='tilelife_fortran_find')
      import
      integer(c_int64_t), value :: ticket
    end function

    type(c_ptr) function c_renew(ticket, anchor) bind(c, name='tilelife_fortran_renew')
      import
      integer(c_int64_t), intent(inout) :: ticket
      integer(c_int), intent(in), target :: anchor
    end function

    subroutine c_release(ticket, anchor) bind(c, name='tilelife_fortran_release')
      import
      integer(c_int64_t), value :: ticket
      integer(c_int), intent(in), target :: anchor
    end subroutine

    integer(c_int) function c_copy(copy, handle, kind) bind(c, name='tilelife_fortran_copy')
      import
      type(c_ptr), intent(out) :: copy
      type(c_ptr), value :: handle
      integer(c_int), value :: kind
    end function
  end interface

contains

  logical function is_empty(held)
    type(owned_handle), intent(in) :: held
    is_empty = .not. allocated(held%anchor)
  end function

  impure elemental subroutine release(held)
    type(owned_handle), intent(inout) :: held

    if (is_empty(held)) return
    call c_release(held%ticket, held%anchor)
    deallocate (held%anchor)
  end subroutine

  ! Takes over the handle that a call of C has made. If that failed, the old one stays as it is.
  subroutine hold(held, fresh, kind, outcome, status)
    type(owned_handle), intent(inout) :: held
    type(c_ptr), intent(in) :: fresh
    integer(c_int), value :: kind
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status

    if (outcome == 0) then
      ! The anchor stays, since gfortran still reads it after `a = a`.
      if (is_empty(held)) allocate (held%anchor, source=0)
      call c_release(held%ticket, held%anchor)
      held%kind = kind
      held%ticket = c_register(fresh, kind, held%anchor)
    end if
    call finish(outcome, status)
  end subroutine

  ! The two may be the same object.
  subroutine assign(held, other)
    type(owned_handle), target :: held, other
    type(c_ptr) :: fresh
    integer(c_int) :: outcome

    if (is_empty(other)) then
      call release(held)
    else
      outcome = c_copy(fresh, to_read(other), other%kind)
      call hold(held, fresh, other%kind, outcome)
    end if
  end subroutine

  ! Null for an empty object.
  type(c_ptr) function to_read(held) result(handle)
    type(owned_handle), intent(in) :: held

    handle = c_null_ptr
    if (is_empty(held)) return
    handle = c_find(held%ticket)
    if (c_associated(handle)) return
    error stop 'tilelife: this object was copied without an assignment of its own, and the ' // &
      'original has since changed or been freed; copy each object with b = a'
  end function

  ! A copy that the compiler made gets its own handle now.
  type(c_ptr) function to_change(held) result(handle)
    type(owned_handle), intent(inout), target :: held

    handle = c_null_ptr
    if (is_empty(held)) return
    handle = c_renew(held%ticket, held%anchor)
    if (c_associated(handle)) return
    call assign(held, held)
    handle = to_read(held)
  end function
end module
