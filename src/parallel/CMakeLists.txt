target_sources(tilelife_objects PRIVATE executor.cpp)
