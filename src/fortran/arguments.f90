! Between Fortran's integers, strings and optional statuses, and what the C interface takes.
module tilelife_arguments
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  use tilelife_c_interface
  implicit none
  private
  public :: whole, bits_of, as_typed, decimal, c_string, fortran_string, finish, tilelife_last_error

contains

  ! An integer of any kind, so that callers can write 5 as well as 5_int64.
  integer(int64) function whole(number, default)
    class(*), intent(in), optional :: number
    integer, intent(in), optional :: default

    whole = 0
    if (present(default)) whole = default
    if (.not. present(number)) return
    select type (number)
    type is (integer(int8)); whole = number
    type is (integer(int16)); whole = number
    type is (integer(int32)); whole = number
    type is (integer(int64)); whole = number
    class default
      error stop 'tilelife: a count or a coordinate must be an integer; pass options as options=...'
    end select
  end function

  ! An array of integers, as rows of `width` bits.
  type(view) function bits_of(words, width, big) result(bits)
    type(view), intent(in) :: words
    class(*), intent(in) :: width
    logical, intent(in), optional :: big
    integer, parameter :: bit_little = 6, bit_big = 7
    integer(int64) :: bytes, cells

    if (words%type < 0 .or. words%type > 3) error stop 'tilelife: bits must be held in integers'
    bytes = 2**words%type
    cells = whole(width)
    if (cells < 0 .or. cells > 8 * bytes * words%width) then
      error stop 'tilelife: the rows of the array do not hold as many bits as the width'
    end if
    bits = view(words%data, bit_little, cells, words%height, 1, words%y_stride)
    ! The library refuses any other stride.
    if (words%width > 1 .and. words%x_stride /= bytes) bits%x_stride = words%x_stride
    if (present(big)) bits%type = merge(bit_big, bit_little, big)
  end function

  ! The fewest digits that give this default real, so that 0.9 means what 0.9d0 does.
  function as_typed(number) result(text)
    real(real32), intent(in) :: number
    character(25) :: text
    real(real32) :: back
    integer :: digits

    do digits = 6, 9
      text = decimal(real(number, real64), digits)
      read (text, *) back
      if (transfer(back, 0) == transfer(number, 0)) return
    end do
  end function

  function decimal(number, digits) result(text)
    real(real64), intent(in) :: number
    integer, intent(in) :: digits
    character(25) :: text, form

    write (form, '(a, i0, a)') '(es25.', digits - 1, 'e3)'
    write (text, form) number
    text = adjustl(text)
  end function

  function c_string(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_string
    c_string = trim(text) // c_null_char
  end function

  function fortran_string(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(address, letters, [c_strlen(address)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function

  ! Why this thread's last failed call failed.
  function tilelife_last_error() result(message)
    character(:), allocatable :: message
    message = fortran_string(c_last_error())
  end function

  ! As with Fortran's own stat=, a failure that nobody asked to hear of stops the program.
  subroutine finish(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    character(:), allocatable :: message

    if (present(status)) then
      status = outcome
    else if (outcome /= 0) then
      message = 'tilelife: ' // tilelife_last_error()
      error stop message
    end if
  end subroutine
end module
