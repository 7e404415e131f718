albedo_module(wire SOURCES device.cpp packet.cpp)
target_compile_options(albedo_wire PRIVATE -ffreestanding -fno-exceptions -fno-rtti)
