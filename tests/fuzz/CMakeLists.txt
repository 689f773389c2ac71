# Each NAME_fuzz.c is one libFuzzer program. scripts/fuzz builds and runs them.
add_library(fuzz_support OBJECT files.c mutator.c play.c)
target_link_libraries(fuzz_support PUBLIC schedsim_sim)
target_link_options(fuzz_support PUBLIC -fsanitize=fuzzer LINKER:--wrap=path_beside)

file(GLOB fuzz_sources CONFIGURE_DEPENDS *_fuzz.c)
add_custom_target(fuzzers)
foreach(source ${fuzz_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support)
  add_dependencies(fuzzers ${name})
endforeach()
