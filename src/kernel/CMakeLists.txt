target_sources(tilelife_objects PRIVATE
  kernels.cpp
  sliced_layout.cpp
)
