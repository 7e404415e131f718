// Python takes only SWIG's flat functions. Its classes are generated, and values are converted in convert.hpp.

%{
#include "python/convert.hpp"
%}

%define RAISE(THROWN)
    albedo::bindings::raise(THROWN);
    SWIG_fail
%enddef

namespace std {
class string;
template <class T> class vector;
template <class Key, class Value> class map;
}

%naturalvar;
%nodefaultdtor;

// Python may end a thread when it takes the GIL back during an exit, so that happens outside any handler.
%exception {
    std::exception_ptr thrown;
    PyThreadState* thread = PyEval_SaveThread();
    try {
        $action
    } catch (const std::exception&) {
        thrown = std::current_exception();
    }
    PyEval_RestoreThread(thread);
    if (thrown) {
        RAISE(thrown);
    }
}

%define NAMED(Name)
%{
template <>
constexpr const char* albedo::bindings::name_of<albedo::Name> = #Name;
%}
%enddef

%define GIVEN(Type...)
%typemap(out) Type { GUARDED($result = albedo::bindings::to_python(std::move(*&$1)).release()) }
%typemap(out) const Type& { GUARDED($result = albedo::bindings::to_python($*1_ltype(*$1)).release()) }
%enddef

%define CLASS(Name)
GIVEN(albedo::Name)
%typemap(out) albedo::Name* { GUARDED($result = albedo::bindings::capsule_of($1).release()) }
%typemap(in) const albedo::Name&, albedo::Name* { GUARDED($1 = albedo::bindings::unwrapped<albedo::Name>($input)) }
%typemap(in) albedo::Name { GUARDED($1 = *albedo::bindings::unwrapped<albedo::Name>($input)) }
%enddef

%define CONVERTED(Type...)
GIVEN(Type)
%typemap(in) Type { GUARDED($1 = albedo::bindings::from_python<$1_ltype>($input)) }
%typemap(in) const Type& (Type value) {
    GUARDED(value = albedo::bindings::from_python<$*1_ltype>($input))
    $1 = &value;
}
%enddef

NAMED(bindings::Monitor)
CLASS(bindings::Monitor)

CONVERTED(bool)
CONVERTED(int)
CONVERTED(long long)
CONVERTED(unsigned long)
CONVERTED(std::size_t)
CONVERTED(double)
CONVERTED(std::string)

%typemap(in) enum SWIGTYPE { GUARDED($1 = albedo::bindings::from_python<$1_ltype>($input)) }
%typemap(in) const enum SWIGTYPE& ($*1_ltype value) {
    GUARDED(value = albedo::bindings::from_python<$*1_ltype>($input))
    $1 = &value;
}
%typemap(out) enum SWIGTYPE { GUARDED($result = albedo::bindings::to_python($1).release()) }

%rename("$ignore", %$isenumitem) "";
