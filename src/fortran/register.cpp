// The C handles that Fortran's objects hold.
//
// Fortran also copies an object without calling its assignment: for source=, firstprivate, array
// constructors and the compiler's own temporaries. Each such copy is finalised too, so an object
// cannot simply hold a pointer. It holds a ticket for this register, and an allocatable anchor. A
// copy gets a new anchor, so only the original owns the handle. Each change renews the ticket, so a
// copy reads the value that it was made from, or nothing.

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "tilelife/tilelife.h"

namespace {

using Ticket = std::int64_t;

/// As in handles.f90.
enum Kind : int { kOptions, kStepper, kUniverse };

struct Entry {
  void* handle;
  Kind kind;
  const void* anchor;
};

class Register {
 public:
  Ticket add(const Entry& entry) {
    const std::lock_guard lock(mutex_);
    entries_.emplace(++last_, entry);
    return last_;
  }

  std::optional<Entry> find(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(ticket);
    return found == entries_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Allocates nothing.
  Ticket renew(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    auto node = entries_.extract(ticket);
    node.key() = ++last_;
    entries_.insert(std::move(node));
    return last_;
  }

  void remove(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    entries_.erase(ticket);
  }

 private:
  std::mutex mutex_;
  std::map<Ticket, Entry> entries_;
  Ticket last_ = 0;
};

/// Never destroyed, since an object may be finalised while the program exits.
Register& the_register() {
  static auto* const instance = new Register;
  return *instance;
}

template <class T>
tilelife_status copy_as(tilelife_status (*copy)(T**, const T*), void** to, const void* from) {
  T* made = nullptr;
  const tilelife_status status = copy(&made, static_cast<const T*>(from));
  *to = made;
  return status;
}

}  // namespace

extern "C" {

Ticket tilelife_fortran_register(void* handle, Kind kind, const void* anchor) noexcept {
  return the_register().add({handle, kind, anchor});
}

/// Null if the ticket is no longer good.
void* tilelife_fortran_find(Ticket ticket) noexcept {
  return the_register().find(ticket).value_or(Entry{}).handle;
}

/// Null unless the anchor owns the handle.
void* tilelife_fortran_renew(Ticket* ticket, const void* anchor) noexcept {
  const std::optional<Entry> entry = the_register().find(*ticket);
  if (!entry || entry->anchor != anchor) return nullptr;
  *ticket = the_register().renew(*ticket);
  return entry->handle;
}

/// Frees the handle if the anchor owns it.
void tilelife_fortran_release(Ticket ticket, const void* anchor) noexcept {
  const std::optional<Entry> entry = the_register().find(ticket);
  if (!entry || entry->anchor != anchor) return;
  the_register().remove(ticket);
  switch (entry->kind) {
    case kOptions: return tilelife_options_free(static_cast<tilelife_options*>(entry->handle));
    case kStepper: return tilelife_stepper_free(static_cast<tilelife_stepper*>(entry->handle));
    case kUniverse: return tilelife_universe_free(static_cast<tilelife_universe*>(entry->handle));
  }
}

tilelife_status tilelife_fortran_copy(void** copy, const void* handle, Kind kind) noexcept {
  switch (kind) {
    case kOptions: return copy_as(tilelife_options_copy, copy, handle);
    case kStepper: return copy_as(tilelife_stepper_copy, copy, handle);
    default: return copy_as(tilelife_universe_copy, copy, handle);
  }
}

}  // extern "C"
