set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/model_generated.h DEPENDS model.fbs
    COMMAND ${FLATC} --cpp --gen-object-api --scoped-enums -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/model.fbs)

albedo_module(predict
    SOURCES kernels.cpp operators.cpp predictor.cpp ${generated}/model_generated.h
    PRIVATE Boost::headers PkgConfig::highway)
target_include_directories(albedo_predict SYSTEM PUBLIC ${generated} ${flatbuffers_INCLUDE_DIRS})
