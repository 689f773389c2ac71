# Each NAME_test.c is one Check program and one ctest test, named after its path:
# core/base/map_test.c becomes core_base_map. A program takes from the libraries only what it calls.
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support_sources})
target_link_libraries(test_support PUBLIC schedsim_sim PkgConfig::CHECK)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               SCHEDSIM_PROGRAM="${PROJECT_BINARY_DIR}/schedsim")

# The default linker takes a second for each sanitized program.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=mold HAS_MOLD)
if(HAS_MOLD)
  target_link_options(test_support INTERFACE -fuse-ld=mold)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
add_custom_target(test_programs)
foreach(source ${test_sources})
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(test_programs ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
string(COMPARE NOTEQUAL "${SCHEDSIM_SANITIZE}" "" sanitized)
target_compile_definitions(end_to_end_limits PRIVATE SANITIZED=${sanitized})
target_link_libraries(end_to_end_limits PRIVATE PkgConfig::ARCHIVE)

# Each NAME_test.sh is given the program. It exits with 77 if a tool that it needs is missing.
file(GLOB_RECURSE test_scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.sh)
foreach(script ${test_scripts})
  string(REGEX REPLACE "_test\\.sh$" "" name ${script})
  string(REPLACE "/" "_" name ${name})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:schedsim>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

# Plugins, built as their users would: against a public header alone.
function(add_plugins test include_directory pattern)
  file(GLOB plugin_sources CONFIGURE_DEPENDS ${pattern})
  foreach(source ${plugin_sources})
    get_filename_component(name ${source} NAME_WE)
    add_library(${name} MODULE EXCLUDE_FROM_ALL ${source})
    set_target_properties(${name} PROPERTIES PREFIX "" INCLUDE_DIRECTORIES ${include_directory})
    add_dependencies(${test} ${name})
  endforeach()
  target_compile_definitions(${test} PRIVATE PLUGIN_DIR="${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
set(first_version ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/plugins/1.0.0)
add_plugins(end_to_end_plugins ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/scenarios/plugins/*.c)
add_plugins(end_to_end_plugin_interface ${PROJECT_SOURCE_DIR}/include end_to_end/plugins/*.c)
add_plugins(end_to_end_plugin_interface ${first_version} ${first_version}/*.c)
add_plugins(end_to_end_hunt ${PROJECT_SOURCE_DIR}/include end_to_end/hunt/*.c)
if(HAS_MOLD)
  add_library(planted_by_mold MODULE EXCLUDE_FROM_ALL end_to_end/hunt/planted.c)
  set_target_properties(planted_by_mold PROPERTIES PREFIX "" LINK_OPTIONS -fuse-ld=mold
                                                   INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
  add_dependencies(end_to_end_hunt planted_by_mold)
endif()

add_executable(bench_floor EXCLUDE_FROM_ALL bench/floor.c)
target_link_libraries(bench_floor PRIVATE schedsim_results PkgConfig::YAJL PkgConfig::YAML)
