# find_package(clBLAS) gives the target clBLAS, and the two variables below.
# Paths start from this file, so the unpacked tree can be moved.

include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

get_filename_component(CLBLAS_INCLUDE_DIRS "${CMAKE_CURRENT_LIST_DIR}/../include" ABSOLUTE)
set(CLBLAS_LIBRARIES clBLAS)

if(NOT TARGET clBLAS)
  add_library(clBLAS SHARED IMPORTED)
  set_target_properties(clBLAS PROPERTIES
    IMPORTED_LOCATION "${CMAKE_CURRENT_LIST_DIR}/../bin/clBLAS.dll"
    IMPORTED_IMPLIB "${CMAKE_CURRENT_LIST_DIR}/../lib64/import/clBLAS.lib"
    INTERFACE_INCLUDE_DIRECTORIES "${CLBLAS_INCLUDE_DIRS}"
    INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
endif()
