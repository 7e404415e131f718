// Between C++ values and Java's arrays and exceptions.
#pragma once

#include <climits>
#include <span>

#include <jni.h>

#include "support.hpp"

namespace albedo::bindings {

template <class Values>
auto packed(JNIEnv* java, const Values& values) {
    const auto size = static_cast<jsize>(values.size());
    if constexpr (std::is_same_v<typename Values::value_type, double>) {
        jdoubleArray array = java->NewDoubleArray(size);
        if (array != nullptr) java->SetDoubleArrayRegion(array, 0, size, values.data());
        return array;
    } else {
        jbyteArray array = java->NewByteArray(size);
        if (array != nullptr)
            java->SetByteArrayRegion(array, 0, size, reinterpret_cast<const jbyte*>(values.data()));
        return array;
    }
}

template <class Values, class Array>
Values unpacked(JNIEnv* java, Array array) {
    const jsize size = java->GetArrayLength(array);
    Values values(static_cast<std::size_t>(size), 0);
    if constexpr (std::is_same_v<Array, jdoubleArray>)
        java->GetDoubleArrayRegion(array, 0, size, values.data());
    else
        java->GetByteArrayRegion(array, 0, size, reinterpret_cast<jbyte*>(values.data()));
    return values;
}

using Bytes = std::span<std::byte>;

inline Bytes bytes_of(const Cube& cube) {
    if (cube.values().size_bytes() > INT_MAX)
        throw Error(ErrorCode::usage,
                    "a Java buffer cannot show a cube of over 2 GB; read it with spectrum()");
    return std::as_writable_bytes(cube.values());
}

inline void raise(JNIEnv* java, const std::exception_ptr& thrown) {
    const Failure failure(thrown);
    jbyteArray message = packed(java, failure.message);
    if (message == nullptr) return;
    jclass kind = java->FindClass("albedo/AlbedoException");
    jobject error = java->CallStaticObjectMethod(
        kind, java->GetStaticMethodID(kind, "of", "(I[B)Ljava/lang/Throwable;"), failure.code, message);
    if (java->ExceptionCheck() == JNI_FALSE) java->Throw(static_cast<jthrowable>(error));
}

}  // namespace albedo::bindings
