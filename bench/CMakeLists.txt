find_package(benchmark REQUIRED)

add_executable(benchmarks benchmarks.cpp)
target_compile_definitions(benchmarks PRIVATE FLEETSIM_BENCH="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(benchmarks PRIVATE fleetsim_internals benchmark::benchmark_main)

add_executable(bare_loop bare_loop.cpp)
