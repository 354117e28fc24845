target_sources(tilelife_objects PRIVATE arena_lease.cpp executor.cpp)
