target_sources(tilelife_objects PRIVATE arena_lease.cpp executor.cpp)

# ThreadSanitizer cannot see libtbb hand a task from one thread to another, so it would report races
# in the half of oneTBB that is in headers. That half is hidden from it too; see ordering.hpp.
if(TILELIFE_SANITIZE MATCHES "thread")
  set_property(SOURCE executor.cpp TARGET_DIRECTORY tilelife_objects
    PROPERTY COMPILE_OPTIONS -fno-sanitize=thread -DTILELIFE_THREAD_SANITIZER)
  set_property(SOURCE executor.cpp TARGET_DIRECTORY tilelife_objects
    PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endif()
