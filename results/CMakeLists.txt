file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(schedsim_results STATIC ${sources})
target_link_libraries(schedsim_results PUBLIC schedsim_core PkgConfig::SQLITE PkgConfig::GSL
                                              PkgConfig::YAJL Threads::Threads)
embed_text(schedsim_results schema_sql database/schema.sql)
foreach(file chart.css chart.svg page.css page.html page.js queries.sql)
  string(MAKE_C_IDENTIFIER report_${file} name)
  embed_text(schedsim_results ${name} report/templates/${file})
endforeach()
