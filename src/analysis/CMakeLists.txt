add_subdirectory(bench)
add_subdirectory(periods)
add_subdirectory(verify)
