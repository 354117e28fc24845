target_sources(tilelife_objects PRIVATE
  block_kernels.cpp
  kernel_rule.cpp
  kernels.cpp
  sliced_layout.cpp
)
tilelife_lighten_sanitizers(tilelife_objects block_kernels.cpp kernels.cpp)
