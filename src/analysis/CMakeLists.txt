add_subdirectory(bench)
add_subdirectory(verify)
