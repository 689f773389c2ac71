file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(sources)
  add_library(schedsim_results STATIC ${sources})
  target_link_libraries(schedsim_results PUBLIC schedsim_core PkgConfig::SQLITE PkgConfig::GSL
                                                Threads::Threads)
endif()
