// C#: proxies that a finalizer frees, .NET's collections, and fields as init-only properties.

%{
#include "csharp/exports.hpp"
%}

%define RAISE(THROWN)
    albedo::bindings::raise(THROWN);
    return $null
%enddef

#define OUTPUT(POINTER) $result = (void*)(POINTER)

%csconst(1);
%rename("%(lowercamelcase)s", match="parm") "";
%include "managed.i"
%exception { /* SWIG_CSharpSetPendingException: the name makes SWIG look for one. */ GUARDED($action) }
%feature("except:canthrow", "1");

%pragma(csharp) imclassclassmodifiers="internal partial class"
%pragma(csharp) imclasscode="  private static readonly bool Started = Runtime.Start();\n"
%pragma(csharp) moduleimports="#nullable enable\nusing System.Collections.Generic;"
%pragma(csharp) moduleclassmodifiers="/// <summary>The functions that belong to no class.</summary>\npublic static partial class"

%typemap(csimports) SWIGTYPE "#nullable enable\nusing System.Collections.Generic;"
%typemap(csclassmodifiers) SWIGTYPE "public sealed partial class"
%typemap(csclassmodifiers) albedo::bindings::Monitor "internal sealed partial class"
%typemap(csbase) SWIGTYPE "NativeObject"
%typemap(csinterfaces) SWIGTYPE ""
%typemap(csdispose) SWIGTYPE ""
%typemap(csdisposing, methodname="Dispose", methodmodifiers="private") SWIGTYPE ""
%typemap(csconstruct, excode=SWIGEXCODE) SWIGTYPE %{: this($imcall, null) {$excode
  }
%}
%typemap(csbody) SWIGTYPE %{
  internal $csclassname(global::System.IntPtr pointer, object? lender) : base(pointer, lender) {}

  private protected override void Free() => $imclassname.delete_$csclassname(swigCPtr);
%}
%rename(Weight) weight;
%csmethodmodifiers weight "private protected override";
WEIGHED(albedo::bindings::Monitor)

// ARGUMENT is what is passed for $csinput, and RESULT what is made of `given`.
%define CROSSING(ARGUMENT, RESULT, Type...)
%typemap(csin) Type ARGUMENT
%typemap(csout, excode=SWIGEXCODE) Type {
    var given = $imcall;$excode
    return RESULT;
  }
%typemap(csvarout, excode=SWIGEXCODE2) Type %{
    get {
      var given = $imcall;$excode
      return RESULT;
    } %}
%enddef

%typemap(csvarin, excode=SWIGEXCODE2) SWIGTYPE, SWIGTYPE*, const SWIGTYPE& %{
    init {
      $imcall;$excode
    } %}

CROSSING("NativeObject.Of($csinput)", new $&csclassname(given, null), SWIGTYPE)
CROSSING("NativeObject.Of($csinput)", new $csclassname(given, null), const SWIGTYPE&)
CROSSING("NativeObject.Of($csinput)", new $csclassname(given, this), SWIGTYPE*)
CROSSING("Runtime.Checked($csinput)", ($csclassname)given, enum SWIGTYPE)

%typemap(ctype) unsigned long, const unsigned long& "long long"
%typemap(imtype) unsigned long, const unsigned long& "long"
%typemap(cstype) unsigned long, const unsigned long& "long"
%typemap(out) unsigned long { $result = static_cast<long long>($1); }
CROSSING("$csinput", given, unsigned long)

%typemap(ctype) std::string, const std::string& "const char*"
%typemap(imtype, inattributes="[global::System.Runtime.InteropServices.MarshalAs(global::System.Runtime.InteropServices.UnmanagedType.LPUTF8Str)]",
         out="global::System.IntPtr") std::string, const std::string& "string"
%typemap(cstype) std::string, const std::string& "string"
%typemap(in) std::string { $1 = $input; }
%typemap(in) const std::string& (std::string value) {
    value = $input;
    $1 = &value;
}
%typemap(out) std::string { $result = albedo::bindings::lent(*&$1); }
%typemap(out) const std::string& { $result = albedo::bindings::lent(*$1); }
CROSSING("Runtime.Checked($csinput)", Runtime.Text(given), std::string, const std::string&)

%define COLLECTION(Name, CSharp, Type...)
%typemap(cstype) Type, const Type&, Type* CSharp
%typemap(csclassmodifiers) Type "internal sealed partial class"
%typemap(csconstruct, excode=SWIGEXCODE) Type %{: this($imcall, Unowned) {$excode
  }
%}
CROSSING("Name.Of($csinput)", new Name(given, null).View(), Type, const Type&)
CROSSING("Name.Of($csinput)", new Name(given, this).View(), Type*)
%template(Name) Type;
%enddef

%define LIST(Name, Element, CSharpElement, Given, LEND)
LIST_OF(Element, Given, LEND)
%typemap(cscode) std::vector<Element> %{
  internal static global::System.Runtime.InteropServices.HandleRef Of(IReadOnlyList<CSharpElement> values) {
    var list = new Name();
    foreach (var value in Runtime.NotNull(values)) list.add(value);
    return list.swigCPtr;
  }

  internal IReadOnlyList<CSharpElement> View() => new NativeList<CSharpElement>(count(), at);
%}
COLLECTION(Name, "IReadOnlyList<CSharpElement>", std::vector<Element>)
%enddef

%define MAP(Name, Element, CSharpElement)
MAP_OF(Element)
%typemap(cscode) std::map<std::string, Element> %{
  internal static global::System.Runtime.InteropServices.HandleRef Of(IReadOnlyDictionary<string, CSharpElement> entries) {
    var map = new Name();
    foreach (var entry in Runtime.NotNull(entries)) map.add(entry.Key, entry.Value);
    return map.swigCPtr;
  }

  internal IReadOnlyDictionary<string, CSharpElement> View() => global::System.Linq.Enumerable.ToDictionary(keys(), key => key, at);
%}
COLLECTION(Name, "IReadOnlyDictionary<string, CSharpElement>", std::map<std::string, Element>)
%enddef

// Numbers and bytes cross in one piece. Collections.cs has their `Of` and `View`.
%define PACKED(Name, Element, CSharp)
LIST_OF(Element, Element, )
%extend std::vector<Element> {
    std::size_t address() const { return reinterpret_cast<std::size_t>($self->data()); }
    void assign(std::size_t address, int count) {
        const auto* first = reinterpret_cast<const Element*>(address);
        $self->assign(first, first + count);
    }
}
COLLECTION(Name, CSharp, std::vector<Element>)
%enddef
PACKED(DoubleList, double, "IReadOnlyList<double>")
PACKED(ByteList, unsigned char, "byte[]")

// A span keeps only managed memory alive, so that is where cubes are made.
%typemap(csout, excode=SWIGEXCODE) albedo::Cube {
    using var memory = new CubeMemory();
    var given = $imcall;$excode
    return memory.Adopt(new Cube(given, null));
  }
