file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER sources EXCLUDE REGEX "/sim/cli/")

add_library(schedsim_sim STATIC ${sources})
target_link_libraries(schedsim_sim PUBLIC schedsim_results PkgConfig::YAML PkgConfig::YAJL
                                          PkgConfig::ARCHIVE PkgConfig::GSL PkgConfig::SQLITE
                                          PkgConfig::ICU PkgConfig::ICU_COMMON PkgConfig::ZLIB
                                          Threads::Threads ${CMAKE_DL_LIBS} m)
embed_text(schedsim_sim hunt_themes hunt/themes.yaml)

add_executable(schedsim ${command_sources})
target_link_libraries(schedsim PRIVATE schedsim_sim)
target_compile_definitions(schedsim PRIVATE SCHEDSIM_VERSION="${PROJECT_VERSION}")
embed_text(schedsim starting_scenario cli/templates/scenario.yaml)
embed_text(schedsim completion_bash cli/templates/completion.bash)
embed_text(schedsim manual_ending cli/templates/manual_ending.roff)
embed_text(schedsim slurm_template cli/templates/slurm.sh.in)
embed_text(schedsim export_script_start cli/templates/export.sh)
embed_text(schedsim indexed_job_template cli/templates/indexed_job.yaml.in)
# Loaded plugins call the functions of include/schedsim/plugin.h, and can reach no others. Naming
# one of each file draws that file from the library.
target_link_options(schedsim PRIVATE LINKER:-u,schedsim_state,-u,schedsim_name,-u,schedsim_field
                    LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/extensions/exported.list)
set_target_properties(schedsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
