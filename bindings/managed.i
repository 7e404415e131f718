// What C# and Java share: containers behind their own collections, and weights for their collectors.

%{
#include "weight.hpp"
%}

namespace std {
%naturalvar string;
class string;
template <class T> class vector {};
template <class Key, class Value> class map {};
}

%define COUNT(TARGET)
    GUARDED(if ($input < 0) throw albedo::Error(albedo::ErrorCode::usage, "a count or an index cannot be negative"))
    TARGET = static_cast<unsigned long>($input);
%enddef

%exception { GUARDED($action) }

%typemap(out) SWIGTYPE { OUTPUT(new $1_ltype(std::move(*&$1))); }

// A method gives a copy, which keeps nothing else alive. A field or an element is lent by its owner.
%typemap(out) const SWIGTYPE& { OUTPUT(new $*1_ltype(*$1)); }

%define WEIGHED(Type...)
%extend Type {
    std::size_t weight() const { return sizeof(*$self) + albedo::bindings::weight(*$self); }
}
%enddef

// An argument is a container that the proxy has just filled, and that the wrapper frees.
%define CONTAINER(Type...)
%feature("nodefaultctor", "0") Type;
%typemap(in) const Type& (std::unique_ptr<Type> taken), Type* (std::unique_ptr<Type> taken) {
    taken.reset(reinterpret_cast<Type*>($input));
    $1 = taken.get();
}
%typemap(in) Type* self, const Type* self = SWIGTYPE*;
WEIGHED(Type)
%enddef

// LEND is & for elements that are lent, and empty for those that are copied.
%define LIST_OF(Element, Given, LEND)
CONTAINER(std::vector<Element>)
%extend std::vector<Element> {
    int count() const { return static_cast<int>($self->size()); }
    Given at(int index) const { return LEND $self->at(static_cast<std::size_t>(index)); }
    void add(const Element& value) { $self->push_back(value); }
}
%enddef

%define MAP_OF(Value)
CONTAINER(std::map<std::string, Value>)
%extend std::map<std::string, Value> {
    std::vector<std::string> keys() const {
        std::vector<std::string> keys;
        for (const auto& entry : *$self) keys.push_back(entry.first);
        return keys;
    }
    Value at(const std::string& key) const { return $self->at(key); }
    void add(const std::string& key, Value value) { (*$self)[key] = value; }
}
%enddef

%typemap(in, canthrow=1) unsigned long { COUNT($1) }
%typemap(in, canthrow=1) const unsigned long& (unsigned long count) {
    COUNT(count)
    $1 = &count;
}
