cmake_minimum_required(VERSION 3.16)
project(latentstream_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(sensor_msgs REQUIRED)

file(GLOB interfaces RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES builtin_interfaces geometry_msgs sensor_msgs)

# CMake refuses to export an include folder inside the sources, which is where .venv keeps NumPy's.
set(python_support ${PROJECT_NAME}__rosidl_generator_py)
get_target_property(includes ${python_support} INTERFACE_INCLUDE_DIRECTORIES)
if(includes)
  set_property(TARGET ${python_support}
    PROPERTY INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${includes}>")
endif()

install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
install(PROGRAMS scripts/bin/camera_node scripts/bin/server DESTINATION lib/${PROJECT_NAME})
install(FILES scripts/bin/node_starter.py DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS scripts/bin/latentstream DESTINATION bin)

if(BUILD_TESTING)
  find_package(ament_cmake_test REQUIRED)
  set(results ${AMENT_TEST_RESULTS_DIR}/${PROJECT_NAME}/pytest.xunit.xml)
  # Through the installed set-up script, since the tests start the installed nodes.
  ament_add_test(pytest
    COMMAND sh -c ". '${CMAKE_INSTALL_PREFIX}/share/${PROJECT_NAME}/package.sh' && python3 -m pytest --junit-xml='${results}'"
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    RESULT_FILE ${results}
    TIMEOUT 3600)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()

# ament_python_install_package would clash with the generated package of the same name. Coming
# last, the sources' __init__.py replaces the generated one.
ament_get_python_install_dir(python_dir)
install(DIRECTORY ${PROJECT_NAME} DESTINATION ${python_dir} PATTERN "*.pyc" EXCLUDE)
