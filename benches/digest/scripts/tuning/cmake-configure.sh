# shows: ^CMake Error at CMakeLists.txt:\d+ \(find_package
# shows: Could not find a package configuration file provided by "Ledger"
# shows: Configuring incomplete
{
  printf 'cmake_minimum_required(VERSION 3.20)\nproject(shop NONE)\n'
  each 'message(STATUS "Performing Test HAVE_@NAME - Failed")' 60
  each 'message(STATUS "Looking for @NAME.h - not found")' 60
  echo 'message(WARNING "No documentation will be built")'
  echo 'find_package(Ledger REQUIRED)'
} >CMakeLists.txt
cmake -Bbuild
