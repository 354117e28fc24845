# Part of the program, so that the library needs no picture libraries.
add_library(tilelife_render STATIC
  camera.cpp gif.cpp image.cpp layout.cpp palette.cpp picture_file.cpp png.cpp text_art.cpp viewport.cpp)
target_include_directories(tilelife_render PUBLIC ..)
target_link_libraries(tilelife_render
  PUBLIC tilelife::tilelife fmt::fmt
  PRIVATE PNG::PNG GIF::GIF TBB::tbb)
tilelife_use_profile(hot tilelife_render)
