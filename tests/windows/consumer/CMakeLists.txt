cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(clBLAS 2.12 REQUIRED)
find_package(CLBlast 1.5 REQUIRED)

set(examples ../../../examples-c)
add_executable(sgemm ${examples}/sgemm.c ${examples}/support/example.c)
target_compile_definitions(sgemm PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(sgemm clBLAS)

add_executable(clblast-dot clblast_dot.c)
target_compile_options(clblast-dot PRIVATE -Wall -Wextra -Werror)
target_link_libraries(clblast-dot clblast)
