file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(schedsim_core STATIC ${sources})
target_link_libraries(schedsim_core PUBLIC m)
