# The components are sdk (albedo::albedo), predict (albedo::predict) and plugin (albedo::plugin). None needs another
# package. All that are installed are loaded; naming one makes sure of it.
foreach(_albedo_component sdk predict plugin)
    include("${CMAKE_CURRENT_LIST_DIR}/albedo-${_albedo_component}-targets.cmake" OPTIONAL RESULT_VARIABLE _albedo_loaded)
    if(_albedo_loaded)
        set(albedo_${_albedo_component}_FOUND TRUE)
    endif()
endforeach()

foreach(_albedo_component IN LISTS albedo_FIND_COMPONENTS)
    if(albedo_FIND_REQUIRED_${_albedo_component} AND NOT albedo_${_albedo_component}_FOUND)
        set(albedo_FOUND FALSE)
        set(albedo_NOT_FOUND_MESSAGE "The component ${_albedo_component} is not installed. Albedo has sdk, predict and plugin.")
    endif()
endforeach()
unset(_albedo_component)
unset(_albedo_loaded)
