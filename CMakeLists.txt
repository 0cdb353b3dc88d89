cmake_minimum_required(VERSION 3.25)
project(fleetsim VERSION 1.1.0 LANGUAGES CXX
        DESCRIPTION "offline simulator of AWS and Alibaba Cloud scaling groups and node pools")
include(GNUInstallDirs)

option(FLEETSIM_TESTS "Build the tests, benchmarks and examples" OFF)
option(FLEETSIM_PYTHON "Build the Python package" OFF)
option(FLEETSIM_WERROR "Treat compiler warnings as errors" OFF)
set(FLEETSIM_UNITY ON CACHE STRING
    "What to compile as one unit: each folder (ON), each file (OFF) or each target (TARGET)")
set(FLEETSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_SANITIZED -g1)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
# The library may be linked into a shared one, such as a Python module. Its symbols are hidden, so
# that the compiler need not allow for their being replaced at load time, which prevents inlining.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(cmake/dependencies.cmake)
include(cmake/units.cmake)
include(cmake/hcl.cmake)

# Fused multiply-adds would make results differ between processors. Nothing reads `errno` after a
# maths function, so the compiler may replace one by an instruction.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    -fno-math-errno -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 reports overlaps that are not there in "text" + std::string.
  add_compile_options(-Wno-restrict)
endif()
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wreserved-identifier>)
if(FLEETSIM_WERROR)
  add_compile_options(-Werror)
endif()
if(FLEETSIM_SANITIZE)
  add_compile_options(-fsanitize=${FLEETSIM_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${FLEETSIM_SANITIZE})
endif()

# The HTML report carries its chart library, and that library's licence.
file(GLOB_RECURSE html_parts CONFIGURE_DEPENDS sim/report/html/assets/*)
set(html_shell ${PROJECT_BINARY_DIR}/html_shell.cpp)
add_custom_command(OUTPUT ${html_shell} DEPENDS ${html_parts} ${DYGRAPHS_SCRIPT} ${DYGRAPHS_LICENCE}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${html_shell} -DDYGRAPHS_SCRIPT=${DYGRAPHS_SCRIPT}
          -DDYGRAPHS_LICENCE=${DYGRAPHS_LICENCE} -P ${PROJECT_SOURCE_DIR}/sim/report/html/assets/embed.cmake
  VERBATIM)

# The core is the folders that a run crosses for every event. The compiler sees them as one unit, so
# that it can inline between them. Those that only some runs need are left out while editing.
set(core_folders engine cloud fleet.* traffic scaling observe/metrics run providers/[^/]+/controller.*)
if(NOT small_units)
  list(APPEND core_folders kube.* observe/expressions)
endif()
list(JOIN core_folders | core_folders)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} sim/*.cpp tools/cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "^tools/cli/http/")
set(core_sources ${sources})
list(FILTER core_sources INCLUDE REGEX "^sim/(${core_folders})/[^/]+$")
list(REMOVE_ITEM sources ${core_sources})
# These are most of the code, yet a command spends little of its time in them. So they are optimised
# less, which shortens the first build.
set(outer_sources ${sources})
list(FILTER outer_sources INCLUDE REGEX "^(sim/(api|import|providers|report|run|study)|tools/cli)/")
list(REMOVE_ITEM sources ${outer_sources})

# Ninja starts the units in this order. The large ones come early, so that no core idles at the end.
set(study_sources ${outer_sources})
list(FILTER study_sources INCLUDE REGEX "^sim/study/")
list(PREPEND outer_sources ${study_sources})
list(REMOVE_DUPLICATES outer_sources)
add_library(fleetsim_core OBJECT ${core_sources})
fleetsim_gather_units(fleetsim_core core)
add_library(fleetsim_library STATIC ${sources})
fleetsim_gather_units(fleetsim_library)
add_library(fleetsim_outer OBJECT ${outer_sources})
fleetsim_gather_units(fleetsim_outer)
target_sources(fleetsim_outer PRIVATE ${html_shell})
target_compile_options(fleetsim_outer PRIVATE $<$<CONFIG:Release>:-O1>)
foreach(target fleetsim_core fleetsim_outer fleetsim_library)
  target_compile_definitions(${target} PRIVATE FLEETSIM_VERSION="${PROJECT_VERSION}")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fleetsim_dependencies>)
endforeach()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # The inner loop is many small calls, in a unit so large that g++ stops inlining early. Vector
  # loads would stall on the fields just stored, so events are copied field by field. Without the
  # alignment, where the linker happens to put the code changes the time by up to 5%. The two
  # warnings are false alarms: g++'s inside Boost.Graph, and clang-tidy's about `--param`.
  set(inner_loop_options -O3 -fno-tree-vectorize --param=sra-max-scalarization-size-Ospeed=96
      --param=inline-unit-growth=200 --param=large-function-growth=400
      --param=max-inline-insns-auto=250 --param=max-inline-insns-single=600
      -falign-functions=64 -falign-loops=32
      -Wno-array-bounds -Wno-unused-command-line-argument)
  target_compile_options(fleetsim_core PRIVATE "$<$<CONFIG:Release>:${inner_loop_options}>")
  # The passes that these turn off take a fifth of the compile time at -O1, and gain little here.
  target_compile_options(fleetsim_outer PRIVATE
    -fno-inline-functions-called-once -fno-ipa-modref -fno-tree-pta)
endif()

# The property tests spend their time in the core, so under sanitizers only it repays optimising. The
# tests of threads are too short for even that.
if(NOT FLEETSIM_SANITIZE STREQUAL "thread")
  target_compile_options(fleetsim_core PRIVATE $<$<CONFIG:Sanitized>:-Og>)
endif()

add_library(fleetsim::fleetsim ALIAS fleetsim_library)
set_target_properties(fleetsim_library PROPERTIES OUTPUT_NAME fleetsim EXPORT_NAME fleetsim)
target_sources(fleetsim_library PRIVATE $<TARGET_OBJECTS:fleetsim_core> $<TARGET_OBJECTS:fleetsim_outer>)
target_compile_features(fleetsim_library PUBLIC cxx_std_20)
target_include_directories(fleetsim_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# cmake/fleetsim-config.cmake.in defines this target for users of the installed library.
target_link_libraries(fleetsim_library INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:fleetsim::dependencies>>)

# The server of `explore` is a module that only that command loads; tools/cli/http/server.h says why.
add_library(fleetsim_http MODULE tools/cli/http/server.cpp)
set_target_properties(fleetsim_http PROPERTIES PREFIX "" OUTPUT_NAME fleetsim-http SUFFIX .so)
target_include_directories(fleetsim_http PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fleetsim_http PRIVATE fleetsim_httplib Threads::Threads)
set(modules_folder ${CMAKE_INSTALL_LIBDIR}/fleetsim)
file(RELATIVE_PATH modules_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/fleetsim)
file(CONFIGURE OUTPUT generated/module_folders.h CONTENT "#pragma once
#define FLEETSIM_MODULES \"@CMAKE_INSTALL_FULL_LIBDIR@/fleetsim\"
#define FLEETSIM_MODULES_FROM_BIN \"@modules_from_bin@\"
" @ONLY)
target_link_libraries(fleetsim_library PRIVATE ${CMAKE_DL_LIBS})

add_executable(fleetsim tools/main.cpp)
add_dependencies(fleetsim fleetsim_http)
target_link_libraries(fleetsim PRIVATE fleetsim::fleetsim)
fleetsim_start_quickly(fleetsim)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
else()
  set_target_properties(fleetsim PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(FLEETSIM_PYTHON)
  include(cmake/python.cmake)
endif()

if(FLEETSIM_TESTS)
  # The library with its private headers.
  add_library(fleetsim_internals INTERFACE)
  target_include_directories(fleetsim_internals INTERFACE ${PROJECT_SOURCE_DIR})
  target_link_libraries(fleetsim_internals INTERFACE fleetsim::fleetsim fmt::fmt)

  add_executable(fleetsim-lookahead examples/custom-policy/main.cpp)
  target_link_libraries(fleetsim-lookahead PRIVATE fleetsim::fleetsim)
  add_executable(fleetsim-operator examples/stepping/main.cpp)
  target_link_libraries(fleetsim-operator PRIVATE fleetsim::fleetsim)

  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
