target_sources(tilelife_objects PRIVATE repeats.cpp replay.cpp search.cpp survey.cpp)
