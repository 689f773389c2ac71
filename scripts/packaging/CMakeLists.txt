# What `cmake --install` and the Debian package hold. docs/install.md shows the layout.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS schedsim)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/schedsim TYPE INCLUDE)
set(leftovers PATTERN *.so EXCLUDE PATTERN *.db* EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios DESTINATION ${data}/schedsim ${leftovers})
# Users' scripts rely on this second, released path.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios/plugins DESTINATION ${data}/schedsim/examples ${leftovers})
install(FILES ${PROJECT_SOURCE_DIR}/sim/scenario/schedsim.schema.json DESTINATION ${data}/schedsim)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# The docs link to the examples, which lie outside doc/ because minimal systems drop that folder.
file(RELATIVE_PATH doc_to_data ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/schedsim)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/links)
foreach(folder scenarios examples)
  file(CREATE_LINK ${doc_to_data}/${folder} ${CMAKE_CURRENT_BINARY_DIR}/links/${folder} SYMBOLIC)
endforeach()
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/links/ TYPE DOC)

# Installs as FILE what schedsim prints when given the remaining arguments.
function(install_output destination file)
  add_custom_command(OUTPUT ${file} COMMAND schedsim ${ARGN} > ${file} DEPENDS schedsim VERBATIM)
  target_sources(printed_files PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${destination})
endfunction()

add_custom_target(printed_files ALL)
install_output(${CMAKE_INSTALL_MANDIR}/man1 schedsim.1 manual)
install_output(${data}/bash-completion/completions schedsim.bash completion bash)
install_output(${data}/zsh/site-functions _schedsim completion zsh)
install_output(${data}/fish/vendor_completions.d schedsim.fish completion fish)

# The installed file finds the header from its own place, so that the prefix can move. The other
# serves a build that is not installed: PKG_CONFIG_PATH=build.
file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(include_folder "\${pcfiledir}/${include_folder}")
configure_file(schedsim.pc.in schedsim.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/schedsim.pc DESTINATION ${data}/pkgconfig)
set(include_folder ${PROJECT_SOURCE_DIR}/include)
configure_file(schedsim.pc.in ${PROJECT_BINARY_DIR}/schedsim-uninstalled.pc @ONLY)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The schedsim authors" CACHE STRING "The package's Maintainer")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps sees the C functions that are called, but not the SQL.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= ${LEAST_SQLITE})")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "sqlite3, gcc, pkg-config")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "schedsim plays scenarios and cluster traces through a model of kube-scheduler,
stores the results in SQLite, and compares and explains them.")
include(CPack)
