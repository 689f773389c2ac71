add_library(schedsim_disk STATIC spool.c)
target_link_libraries(schedsim_disk PUBLIC schedsim_core)
