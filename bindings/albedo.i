// The public API for C#, Java and Python.
//
// SWIG reads this twice. With DESCRIBE it only lists the API, from which `generate` writes the names, the
// comments and the containers of each language into generated.i.
//
// Values are immutable in every language, and only the collector frees a wrapped object. So no thread can
// pull anything from under another.
%module albedo

%{
#include "support.hpp"
%}

%ignore albedo::Error;
%ignore albedo::Axis::operator==;
%ignore albedo::Table::append;
%ignore albedo::Cube::Cube;
%ignore albedo::Model::Model;
%rename(in_unit) albedo::Axis::in;
%rename(as_quantity) albedo::Table::as;
%rename(compute_single_beam) albedo::single_beam;
%nodefaultctor;
%feature("valuewrapper");

#ifndef DESCRIBE
namespace std {
typedef unsigned long size_t;
typedef unsigned char uint8_t;
}

// Each language says how to raise the exception in flight, and how to leave a wrapper.
%define GUARDED(STATEMENT...)
    try {
        STATEMENT;
    } catch (...) {
        RAISE(std::current_exception());
    }
%enddef

%include "language.i"

// A call works on its own copy of the handle, so a close from another thread cannot disturb it.
%define RELEASABLE(Class)
%typemap(check, canthrow=1) const albedo::Class& (std::optional<albedo::Class> copy),
                            const albedo::Class* self (std::optional<albedo::Class> copy) {
    GUARDED($1 = &copy.emplace(albedo::bindings::held(*$1)))
}
%enddef
RELEASABLE(Capture)
RELEASABLE(Cube)

%typemap(check, canthrow=1) const albedo::Table& { GUARDED($1->rows()) }
%typemap(check, canthrow=1) const std::string& { GUARDED(albedo::bindings::check_text(*$1)) }

%include "generated.i"
#endif

// What follows serves the hand-written layers, and is not public in any language.

namespace albedo::bindings {
class Monitor {
public:
    Monitor();
    double share() const;
    void cancel();
};
}

%define WATCHED(Options, PROGRESS)
%extend albedo::Options {
    albedo::Options watched(const albedo::bindings::Monitor& monitor) const {
        albedo::Options copy = *$self;
        copy.PROGRESS = monitor.progress();
        return copy;
    }
}
%enddef
WATCHED(CalibrationOptions, progress)
WATCHED(CheckOptions, progress)
WATCHED(ImageOptions, progress)
WATCHED(QualificationOptions, calibration.progress)
WATCHED(TrainOptions, progress)

%extend albedo::Capture {
    void fill(const albedo::Cube& target) const { albedo::bindings::fill(*$self, target); }
    void release() { albedo::bindings::release(*$self); }
}

%extend albedo::Cube {
    static albedo::Cube zeros(const albedo::CubeInfo& info) { return albedo::Cube(info); }
    albedo::Cube shared() const { return *$self; }
    std::size_t address() const { return reinterpret_cast<std::size_t>($self->values().data()); }
    void release() { albedo::bindings::release(*$self); }
}

%include "albedo/albedo.hpp"
