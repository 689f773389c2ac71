cmake_minimum_required(VERSION 3.22)
project(schedsim VERSION 1.0.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(SCHEDSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Assertions stay on: a wrong answer costs more than a crash.
set(CMAKE_C_FLAGS_RELEASE "-O2")
# Fused multiply-adds would round scores otherwise than upstream does.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers -ffp-contract=off)
if(SCHEDSIM_SANITIZE)
  add_compile_options(-g -fsanitize=${SCHEDSIM_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SCHEDSIM_SANITIZE})
endif()
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/Embed.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(XXHASH REQUIRED libxxhash)
pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

# One target for each layer, so that a call against the direction of the layers fails to link.
add_subdirectory(core)
add_subdirectory(results)
add_subdirectory(sim)

pkg_check_modules(CHECK IMPORTED_TARGET check)
if(CHECK_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
