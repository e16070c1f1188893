# find_package(CLBlast) gives the target clblast, which has the C interface alone.
# Paths start from this file, so the unpacked tree can be moved.

include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

if(NOT TARGET clblast)
  get_filename_component(_clblast_tree "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
  add_library(clblast SHARED IMPORTED)
  set_target_properties(clblast PROPERTIES
    IMPORTED_LOCATION "${_clblast_tree}/bin/clblast.dll"
    IMPORTED_IMPLIB "${_clblast_tree}/lib64/import/clblast.lib"
    INTERFACE_INCLUDE_DIRECTORIES "${_clblast_tree}/include"
    INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
  unset(_clblast_tree)
endif()
