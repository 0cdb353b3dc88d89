cmake_minimum_required(VERSION 3.25)
project(fleetsim VERSION 0.1.0 LANGUAGES CXX)

option(FLEETSIM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FLEETSIM_WERROR "Treat compiler warnings as errors" OFF)
set(FLEETSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

# Fused multiply-adds would make results differ between processors.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(FLEETSIM_WERROR)
  add_compile_options(-Werror)
endif()
if(FLEETSIM_SANITIZE)
  add_compile_options(-fsanitize=${FLEETSIM_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${FLEETSIM_SANITIZE})
endif()

file(GLOB_RECURSE sim_sources CONFIGURE_DEPENDS sim/*.cpp)
add_library(fleetsim_core STATIC ${sim_sources})
target_include_directories(fleetsim_core PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(fleetsim_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
