cmake_minimum_required(VERSION 3.22)
project(schedsim VERSION 1.1.0 LANGUAGES C
        DESCRIPTION "Discrete-event simulator of the Kubernetes scheduler")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(SCHEDSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(SCHEDSIM_FUZZ "Build the libFuzzer targets in tests/fuzz; needs clang" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Assertions stay on: a wrong answer costs more than a crash.
set(CMAKE_C_FLAGS_RELEASE "-O2")
# Fused multiply-adds would round scores otherwise than upstream does.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers -ffp-contract=off)
if(SCHEDSIM_SANITIZE)
  # Lines are enough for a report, and the build is much quicker.
  add_compile_options(-g1 -fsanitize=${SCHEDSIM_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SCHEDSIM_SANITIZE})
endif()
if(SCHEDSIM_FUZZ)
  # Tracing comparisons costs most of the speed, and the dictionary has the words that they'd find.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

include(scripts/cmake/Embed.cmake)
include(scripts/cmake/Libraries.cmake)

# One target for each layer. scripts/lint checks the direction of includes.
add_subdirectory(core)
add_subdirectory(results)
add_subdirectory(sim)
add_subdirectory(scripts/packaging)

pkg_check_modules(CHECK IMPORTED_TARGET check)
if(CHECK_FOUND)
  enable_testing()
  add_subdirectory(tests)
else()
  message(STATUS "The tests are left out: they need Check (on Debian, the package `check`)")
endif()
# Also where they cannot be built, since clang-tidy needs their compile commands.
add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
