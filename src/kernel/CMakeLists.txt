target_sources(tilelife_objects PRIVATE
  kernel_rule.cpp
  kernels.cpp
  sliced_layout.cpp
)
