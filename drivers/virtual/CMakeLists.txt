albedo_module(virtual
    SOURCES ftnir.cpp head.cpp instrument.cpp samples.cpp scene.cpp sensor.cpp
    PUBLIC albedo_core albedo_wire
    PRIVATE albedo_eigen)
