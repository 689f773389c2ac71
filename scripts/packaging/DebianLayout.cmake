# Run by CPack on the staged files: what Debian lays out otherwise than `cmake --install` does.
find_program(SHLIBDEPS dpkg-shlibdeps)
if(NOT SHLIBDEPS)
  # CPack would go on, and write a package without dependencies.
  message(FATAL_ERROR "dpkg-shlibdeps is missing: run `scripts/setup --package`")
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(REMOVE ${share}/doc/schedsim/LICENSE)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${share}/doc/schedsim
     NO_SOURCE_PERMISSIONS)
execute_process(COMMAND gzip -9n ${share}/man/man1/schedsim.1 COMMAND_ERROR_IS_FATAL ANY)
