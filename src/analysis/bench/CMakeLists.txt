target_sources(tilelife_objects PRIVATE
  line_chart.cpp
  plot.cpp
  probes.cpp
  results.cpp
  settings.cpp
  study.cpp
  tables.cpp
)
