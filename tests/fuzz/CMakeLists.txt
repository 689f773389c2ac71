# Each NAME_fuzz.c is one libFuzzer program:
#
#   CC=clang cmake -S . -B build-fuzz -DSCHEDSIM_FUZZ=ON -DSCHEDSIM_SANITIZE=address,undefined
#   cmake --build build-fuzz --target fuzzers
#   mkdir corpus && build-fuzz/tests/fuzz/scenario_fuzz corpus tests/conformance/requeue
file(GLOB fuzz_sources CONFIGURE_DEPENDS *_fuzz.c)
add_custom_target(fuzzers)
foreach(source ${fuzz_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE schedsim_sim)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
