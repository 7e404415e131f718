// Between C++ values and Java's arrays and exceptions.
#pragma once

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
    auto* const first =
        static_cast<typename Values::value_type*>(java->GetPrimitiveArrayCritical(array, nullptr));
    if (first == nullptr) throw std::bad_alloc();
    const auto release = [&](void* held) { java->ReleasePrimitiveArrayCritical(array, held, JNI_ABORT); };
    const std::unique_ptr<void, decltype(release)> held(first, release);
    return Values(first, first + size);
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
