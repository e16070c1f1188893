cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(clBLAS 2.12 REQUIRED)

set(examples ../../../examples-c)
add_executable(sgemm ${examples}/sgemm.c ${examples}/support/example.c)
target_compile_definitions(sgemm PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(sgemm clBLAS)
