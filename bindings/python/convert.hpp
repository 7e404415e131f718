// Between C++ values and Python's. It is part of SWIG's wrapper.
#pragma once

#include <cstring>
#include <utility>

#include "support.hpp"

namespace albedo::bindings {

template <class T>
constexpr const char* name_of = nullptr;

/// Python's own error is already set.
struct PythonError {};

using Object = std::unique_ptr<PyObject, decltype([](PyObject* object) { Py_DECREF(object); })>;

inline Object own(PyObject* object) {
    if (object == nullptr) throw PythonError();
    return Object(object);
}

/// Calls a function of albedo._base.
template <class... Arguments>
Object help(const char* function, const char* format, Arguments... arguments) {
    static PyObject* base = nullptr;  // The GIL guards it.
    if (base == nullptr) base = own(PyImport_ImportModule("albedo._base")).release();
    return own(PyObject_CallMethod(base, function, format, arguments...));
}

[[noreturn]] inline void refuse(PyObject* object, const char* wanted) {
    PyErr_Format(PyExc_TypeError, "expected %s, not %T", wanted, object);
    throw PythonError();
}

/// The attribute of a proxy that holds its capsule. SWIG's own proxies take a microsecond to make and to
/// free.
inline PyObject* this_name() {
    static PyObject* const name = PyUnicode_InternFromString("this");
    return name;
}

template <class T>
Object capsule_of(T* owned) {
    return own(PyCapsule_New(owned, name_of<T>, [](PyObject* capsule) {
        const auto* value = static_cast<T*>(PyCapsule_GetPointer(capsule, name_of<T>));
        // The end of a stream or an instrument waits for its threads.
        PyThreadState* thread = PyEval_SaveThread();
        delete value;
        PyEval_RestoreThread(thread);
    }));
}

template <class T>
Object wrapped(T value) {
    static PyObject* type = nullptr;
    if (type == nullptr) type = help("class_of", "s", name_of<T>).release();
    Object proxy = own(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type), 0));
    if (PyObject_SetAttr(proxy.get(), this_name(), capsule_of(new T(std::move(value))).get()) < 0)
        throw PythonError();
    return proxy;
}

template <class T>
T* unwrapped(PyObject* object) {
    PyObject* found = nullptr;
    if (PyObject_GetOptionalAttr(object, this_name(), &found) < 0) throw PythonError();
    const Object capsule(found);
    if (PyCapsule_IsValid(found, name_of<T>) == 0) refuse(object, name_of<T>);
    return static_cast<T*>(PyCapsule_GetPointer(found, name_of<T>));
}

template <class T>
constexpr bool is_vector = false;
template <class T>
constexpr bool is_vector<std::vector<T>> = true;
template <class T>
constexpr bool is_map = false;
template <class T>
constexpr bool is_map<std::map<std::string, T>> = true;

template <class T>
Object bytes_of(const std::vector<T>& values) {
    return own(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(values.data()),
                                         static_cast<Py_ssize_t>(values.size() * sizeof(T))));
}

template <class T>
Object to_python(T value) {
    if constexpr (std::is_same_v<T, bool>) {
        return own(PyBool_FromLong(value));
    } else if constexpr (std::is_integral_v<T>) {
        return own(PyLong_FromLongLong(static_cast<long long>(value)));
    } else if constexpr (std::is_floating_point_v<T>) {
        return own(PyFloat_FromDouble(value));
    } else if constexpr (std::is_enum_v<T>) {
        return help("enumerator", "si", name_of<T>, static_cast<int>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return own(PyUnicode_DecodeUTF8(value.data(), std::ssize(value), "surrogateescape"));
    } else if constexpr (std::is_same_v<T, std::vector<std::uint8_t>>) {
        return bytes_of(value);
    } else if constexpr (std::is_same_v<T, std::vector<double>>) {
        return help("numbers_in", "(O)", bytes_of(value).get());
    } else if constexpr (is_vector<T>) {
        Object tuple = own(PyTuple_New(std::ssize(value)));
        for (Py_ssize_t index = 0; auto& element : value)
            PyTuple_SetItem(tuple.get(), index++, to_python(std::move(element)).release());
        return tuple;
    } else if constexpr (is_map<T>) {
        Object entries = own(PyDict_New());
        for (const auto& [key, entry] : value)
            if (PyDict_SetItem(entries.get(), to_python(key).get(), to_python(entry).get()) < 0)
                throw PythonError();
        return entries;
    } else {
        return wrapped(std::move(value));
    }
}

/// Copies a buffer if it is a plain row of that format.
template <class T>
bool copied(PyObject* object, const char* format, std::vector<T>& values) {
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        return false;
    }
    const std::unique_ptr<Py_buffer, decltype(&PyBuffer_Release)> release(&view, PyBuffer_Release);
    if (view.ndim != 1 || std::strcmp(view.format, format) != 0) return false;
    values.assign(static_cast<const T*>(view.buf), static_cast<const T*>(view.buf) + view.shape[0]);
    return true;
}

template <class T>
T from_python(PyObject* object) {
    if constexpr (std::is_same_v<T, bool>) {
        if (!PyNumber_Check(object)) refuse(object, "True or False");
        const int truth = PyObject_IsTrue(object);
        if (truth < 0) throw PythonError();
        return truth > 0;
    } else if constexpr (std::is_integral_v<T>) {
        const long long number = PyLong_AsLongLong(object);
        if (PyErr_Occurred() != nullptr) throw PythonError();
        if (!std::in_range<T>(number))
            throw Error(ErrorCode::usage,
                        std::to_string(number) + " is out of range for a count or an index");
        return static_cast<T>(number);
    } else if constexpr (std::is_floating_point_v<T>) {
        const double number = PyFloat_AsDouble(object);
        if (PyErr_Occurred() != nullptr) throw PythonError();
        return number;
    } else if constexpr (std::is_enum_v<T>) {
        return static_cast<T>(from_python<int>(help("position", "sO", name_of<T>, object).get()));
    } else if constexpr (std::is_same_v<T, std::string>) {
        const Object text = own(PyOS_FSPath(object));
        const Object bytes = own(PyUnicode_AsEncodedString(text.get(), "utf-8", "surrogateescape"));
        std::string value(PyBytes_AsString(bytes.get()), static_cast<std::size_t>(PyBytes_Size(bytes.get())));
        check_text(value);
        return value;
    } else if constexpr (std::is_same_v<T, std::vector<std::uint8_t>>) {
        T bytes;
        if (!copied(object, "B", bytes)) refuse(object, "bytes");
        return bytes;
    } else if constexpr (std::is_same_v<T, std::vector<double>>) {
        T numbers;
        static PyObject* const mask = PyUnicode_InternFromString("mask");
        const bool plain = PyObject_HasAttr(object, mask) == 0;
        if (!(plain && copied(object, "d", numbers)) &&
            !copied(help("numbers_of", "(O)", object).get(), "d", numbers))
            refuse(object, "one row of numbers");
        return numbers;
    } else if constexpr (is_vector<T>) {
        if (PyUnicode_Check(object)) refuse(object, "a list");
        const Object elements = own(PySequence_Tuple(object));
        T values;
        for (Py_ssize_t index = 0; index < PyTuple_Size(elements.get()); ++index)
            values.push_back(from_python<typename T::value_type>(PyTuple_GetItem(elements.get(), index)));
        return values;
    } else if constexpr (is_map<T>) {
        const Object entries =
            own(PyObject_CallFunctionObjArgs(reinterpret_cast<PyObject*>(&PyDict_Type), object, nullptr));
        T values;
        PyObject* key = nullptr;
        PyObject* entry = nullptr;
        for (Py_ssize_t place = 0; PyDict_Next(entries.get(), &place, &key, &entry) != 0;)
            values[from_python<std::string>(key)] = from_python<typename T::mapped_type>(entry);
        return values;
    } else if constexpr (std::is_same_v<T, Cube> || std::is_same_v<T, Capture>) {
        return held(*unwrapped<T>(object));
    } else {
        return *unwrapped<T>(object);
    }
}

inline void raise(const std::exception_ptr& thrown) {
    try {
        const Failure failure(thrown);
        const Object error = help("error_of", "iO", failure.code, to_python(failure.message).get());
        PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error.get())), error.get());
    } catch (const PythonError&) {
        return;
    }
}

}  // namespace albedo::bindings
