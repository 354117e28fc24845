target_sources(tilelife_objects PRIVATE arrays.cpp options.cpp status.cpp universe.cpp verify.cpp)
