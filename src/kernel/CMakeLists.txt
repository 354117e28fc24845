target_sources(tilelife_objects PRIVATE
  block_kernels.cpp
  kernel_rule.cpp
  kernels.cpp
  sliced_layout.cpp
)
