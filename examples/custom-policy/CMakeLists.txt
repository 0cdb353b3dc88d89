# A project of its own. It uses an installed fleetsim or, given -DFLEETSIM_URL=..., builds one from git.
cmake_minimum_required(VERSION 3.25)
project(lookahead LANGUAGES CXX)

if(FLEETSIM_URL)
  set(FLEETSIM_TAG main CACHE STRING "The branch, tag or commit to build")
  include(FetchContent)
  FetchContent_Declare(fleetsim GIT_REPOSITORY ${FLEETSIM_URL} GIT_TAG ${FLEETSIM_TAG})
  FetchContent_MakeAvailable(fleetsim)
else()
  find_package(fleetsim 1.0 REQUIRED)
endif()

add_executable(fleetsim-lookahead main.cpp)
target_link_libraries(fleetsim-lookahead PRIVATE fleetsim::fleetsim)
