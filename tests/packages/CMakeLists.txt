# A project that uses the installed library, as one written for clBLAS would.
cmake_minimum_required(VERSION 3.10)
project(consumer C)

find_package(clBLAS ${WANTED} REQUIRED)
if(NOT EXISTS "${CLBLAS_INCLUDE_DIRS}/clBLAS.h")
  message(FATAL_ERROR "clBLAS.h is not in ${CLBLAS_INCLUDE_DIRS}")
endif()

add_definitions(-DCL_TARGET_OPENCL_VERSION=120 -Wall -Wextra -Werror)
add_executable(shared sgemm.c support/example.c)
target_link_libraries(shared ${CLBLAS_LIBRARIES})
add_executable(static sgemm.c support/example.c)
target_link_libraries(static clBLAS_static)
