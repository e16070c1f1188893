# A project that uses the installed library, as one written for CLBlast would.
cmake_minimum_required(VERSION 3.10)
project(consumer CXX)

find_package(CLBlast REQUIRED)
add_definitions(-Wall -Wextra -Werror)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer clblast)
