# Finds the libraries, each as the target PkgConfig::NAME, and names all that are missing at once.
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  message(FATAL_ERROR "pkg-config is missing. On Debian or Ubuntu, scripts/setup installs it and "
                      "the libraries; docs/install.md lists them.")
endif()
find_package(Threads REQUIRED)

macro(require_library name module debian_package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  if(NOT ${name}_FOUND)
    string(APPEND missing_modules " ${module}")
    string(APPEND missing_packages " ${debian_package}")
  endif()
endmacro()

# The first release with format(), ->> and the JSON functions always built in.
set(LEAST_SQLITE 3.38)

require_library(ARCHIVE libarchive libarchive-dev)
require_library(GSL gsl libgsl-dev)
require_library(ICU icu-i18n libicu-dev)
require_library(ICU_COMMON icu-uc libicu-dev)
require_library(SQLITE sqlite3>=${LEAST_SQLITE} libsqlite3-dev)
require_library(XXHASH libxxhash libxxhash-dev)
require_library(YAJL yajl libyajl-dev)
require_library(YAML yaml-0.1 libyaml-dev)
require_library(ZLIB zlib zlib1g-dev)

if(missing_modules)
  message(FATAL_ERROR "pkg-config cannot find:${missing_modules}\n"
                      "On Debian 12, Ubuntu 24.04 or later, run scripts/setup, or:\n"
                      "  apt-get install${missing_packages}\n"
                      "Elsewhere, install their development files, or set PKG_CONFIG_PATH.")
endif()
