// Java: proxies that a Cleaner frees, the JDK's collections, and text as real UTF-8.

%{
#include "java/convert.hpp"
%}

%define RAISE(THROWN)
    albedo::bindings::raise(jenv, THROWN);
    return $null
%enddef

#define OUTPUT(POINTER) $result = reinterpret_cast<jlong>(POINTER)

%include <enums.swg>
%javaconst(1);
%immutable;
%rename("%(lowercamelcase)s", match="parm") "";
%include "managed.i"

%pragma(java) jniclassclassmodifiers="final class"
%pragma(java) jniclasscode=%{
  static {
    Loader.load();
    Runtime.getRuntime().addShutdownHook(new Thread(Albedo::closeAll, "albedo exit"));
  }
%}
%pragma(java) moduleimports="import java.util.*;"
%pragma(java) moduleclassmodifiers="/** The functions that belong to no class. */\npublic final class"
%pragma(java) modulecode="  private Albedo() {}\n"

%typemap(javaimports) SWIGTYPE "import java.nio.*;\nimport java.util.*;\nimport java.util.function.*;"
%typemap(javaclassmodifiers) SWIGTYPE "final class"
%typemap(javafinalize) SWIGTYPE ""
%typemap(javadestruct, methodname="delete", methodmodifiers="private") SWIGTYPE ""
%typemap(javaconstruct) SWIGTYPE { this($imcall, null); }
%typemap(javabody) SWIGTYPE %{
  final long swigCPtr;

  // An object that is part of another keeps that alive. One that stands alone has its claim here.
  private final Object owner;

  $javaclassname(long pointer, Object lender) {
    swigCPtr = pointer;
    owner = lender != null ? lender : new Claim(this, weight(), () -> $imclassname.delete_$javaclassname(pointer));
  }
%}

%typemap(javain) SWIGTYPE, const SWIGTYPE& "$javainput.swigCPtr"
%typemap(javaout) SWIGTYPE { return new $&javaclassname($jnicall, null); }
%typemap(javaout) const SWIGTYPE& { return new $javaclassname($jnicall, null); }
%typemap(javaout) SWIGTYPE* { return new $javaclassname($jnicall, this); }

%typemap(javain) enum SWIGTYPE, const enum SWIGTYPE& "$javainput.ordinal()"
%typemap(javaout) enum SWIGTYPE { return $javaclassname.values()[$jnicall]; }

// What crosses as one Java array.
%define PACKED(Type, Jni, Wire, Java, TO_WIRE, FROM_WIRE)
%typemap(jni) Type, const Type&, Type* #Jni
%typemap(jtype) Type, const Type&, Type* #Wire
%typemap(jstype) Type, const Type&, Type* #Java
%typemap(javain) Type, const Type& TO_WIRE
%typemap(javaout) Type, const Type&, Type* { return FROM_WIRE; }
%typemap(in) Type { $1 = albedo::bindings::unpacked<Type>(jenv, $input); }
%typemap(in) const Type& (Type value) {
    value = albedo::bindings::unpacked<Type>(jenv, $input);
    $1 = &value;
}
%typemap(out) Type { $result = albedo::bindings::packed(jenv, *&$1); }
%typemap(out) const Type&, Type* { $result = albedo::bindings::packed(jenv, *$1); }
%enddef
PACKED(std::string, jbyteArray, byte[], String, "$javainput.getBytes(java.nio.charset.StandardCharsets.UTF_8)",
       new String($jnicall, java.nio.charset.StandardCharsets.UTF_8))
PACKED(std::vector<unsigned char>, jbyteArray, byte[], byte[], "Objects.requireNonNull($javainput)", $jnicall)
PACKED(std::vector<double>, jdoubleArray, double[], double[], "Objects.requireNonNull($javainput)", $jnicall)

%define COLLECTION(Name, Java, Type...)
%typemap(jstype) Type, const Type&, Type* Java
%typemap(jtype, nopgcpp="1") const Type& "long"
%typemap(javain) const Type& "Name.of($javainput)"
%typemap(javaout) Type, const Type& { return new Name($jnicall, null).view(); }
%typemap(javaout) Type* { return new Name($jnicall, this).view(); }
%typemap(javaconstruct) Type { this($imcall, Claim.NONE); }
%template(Name) Type;
%enddef

%define LIST(Name, Element, JavaElement, Given, LEND)
LIST_OF(Element, Given, LEND)
%typemap(javacode) std::vector<Element> %{
  static long of(List<JavaElement> values) {
    Name list = new Name();
    values.forEach(list::add);
    return list.swigCPtr;
  }

  List<JavaElement> view() { return new NativeList<>(count(), this::at); }
%}
COLLECTION(Name, "List<JavaElement>", std::vector<Element>)
%enddef

%define MAP(Name, Value, JavaValue)
MAP_OF(Value)
%typemap(javacode) std::map<std::string, Value> %{
  static long of(Map<String, JavaValue> entries) {
    Name map = new Name();
    entries.forEach(map::add);
    return map.swigCPtr;
  }

  Map<String, JavaValue> view() {
    Map<String, JavaValue> entries = new LinkedHashMap<>();
    for (String key : keys()) entries.put(key, at(key));
    return Collections.unmodifiableMap(entries);
  }
%}
COLLECTION(Name, "Map<String, JavaValue>", std::map<std::string, Value>)
%enddef

%javamethodmodifiers weight "private";
WEIGHED(albedo::bindings::Monitor)

// A Java interface needs its methods in the proxy itself. The work is in the hand-written classes.

%typemap(javainterfaces) albedo::Simulator, albedo::Capture, albedo::Cube, albedo::Instrument "AutoCloseable"
%typemap(javainterfaces) albedo::Stream "AutoCloseable, Iterable<Capture>"
%typemap(javabase) albedo::Instrument "GuidedInstrument"

%typemap(javacode) albedo::Stream %{
  /** Waits for each capture until it comes, or throws <code>Cancelled</code> when the thread is interrupted. */
  @Override public Iterator<Capture> iterator() { return new CaptureIterator(this); }
%}

%typemap(javacode) albedo::Model %{
  /** Tells <code>progress</code> the share that is done, on this thread. An interrupt ends the training. */
  public static Model train(Table table, TrainOptions options, DoubleConsumer progress) {
    return Jobs.watch(monitor -> train(table, options.watched(monitor)), progress);
  }
%}

%pragma(java) modulecode=%{
  /** Tells <code>progress</code> the share that is done, on this thread. An interrupt ends the reading. */
  public static Table readImages(List<String> paths, ImageOptions options, java.util.function.DoubleConsumer progress) {
    return Jobs.watch(monitor -> readImages(paths, options.watched(monitor)), progress);
  }

  /** Tells <code>progress</code> the share that is done, on this thread. An interrupt ends the checks. */
  public static List<CheckResult> checkDriver(String address, CheckOptions options,
                                              java.util.function.DoubleConsumer progress) {
    return Jobs.watch(monitor -> checkDriver(address, options.watched(monitor)), progress);
  }
%}

%typemap(javacode) albedo::Capture %{
  /** Lets go of the raw data now. What was taken from the capture stays. May be repeated. */
  @Override public void close() {
    release();
    ((Claim) owner).lighten();
  }
%}

%typemap(javacode) albedo::Cube %{
  private View view;

  /** Copies the values, which are band after band and row after row. */
  public static Cube of(CubeInfo info, FloatBuffer values) { return View.filled(zeros(info), values); }

  /** Direct and read-only; band after band, and row after row. It is no copy, and may be used until the cube is closed. */
  public synchronized FloatBuffer values() {
    if (view == null) view = new View(this);
    ((Claim) owner).lighten();
    return view.values();
  }

  /** The part of <code>values</code> that is one band. */
  public FloatBuffer band(int index) {
    int pixels = (int) frame().pixels();
    return values().slice(Objects.checkIndex(index, (int) bands()) * pixels, pixels);
  }

  /** Lets go of the values now; their buffers then throw. May be repeated. */
  @Override public synchronized void close() {
    release();
    if (view != null) view.close();
    view = null;
    ((Claim) owner).lighten();
  }
%}
