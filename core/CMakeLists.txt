file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(schedsim_core STATIC ${sources})
target_link_libraries(schedsim_core PUBLIC m)
# Wide vectors are passed only to functions that are always inlined, so their ABI does not matter.
target_compile_options(schedsim_core PRIVATE -Wno-psabi)
# Its plain loops over scores are vectorised only at this level.
set_source_files_properties(framework/scoring.c PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
