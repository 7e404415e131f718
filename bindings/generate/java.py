"""Javadoc, names in camel case, and `with` methods."""

from collections.abc import Iterable, Iterator

from .api import Api, Class, Type
from .managed import CLASS_NAMES, Language, camel, pascal

BOXED = {"string": "String", "double": "Double", "size_t": "Long", "int": "Integer", "bool": "Boolean"}


class Java(Language):
    def member_name(self, name: str) -> str:
        return camel(name)

    def enumerator_name(self, name: str) -> str:
        return name.upper()

    def type_name(self, of: Type) -> str:
        if of.element:
            return "double[]" if of.element.name == "double" else f"List<{self.type_name(of.element)}>"
        return BOXED.get(of.name) or CLASS_NAMES.get(of.name, of.name)

    def code(self, text: str) -> str:
        return f"<code>{text}</code>"

    def document(self, target: str, doc: str, *, is_type: bool = False) -> str:
        if is_type:
            return f"%typemap(javaclassmodifiers) {target} %{{/** {doc} */\npublic final class%}}"
        return f"%javamethodmodifiers {target} %{{/** {doc} */\n  public%}}"

    def hide(self, target: str) -> str:
        return f'%javamethodmodifiers {target} " ";'

    def extras(self, of: Class) -> Iterator[str]:
        target = f"albedo::{of.name}"
        for field in of.fields if of.name in self.inputs else ():
            name = f"with{pascal(field.name)}"
            yield self.document(f"{target}::{name}", f"A copy with that value. {self.prose(field.doc)}")
            yield f"""%extend {target} {{ {target} {name}({self.argument(field.type)} {field.name}) const {{
                {target} copy = *$self; copy.{field.name} = {field.name}; return copy; }} }}"""
        if of.is_record:
            shown = ' + ", '.join(f'{camel(each.name)}=" + get{pascal(each.name)}()' for each in self.shown_fields(of))
            text = f'"{of.name}[{shown} + "]"' if shown else f'"{of.name}"'
            yield f"%extend {target} {{ %proxycode %{{@Override public String toString() {{ return {text}; }}%}} }}"


def errors(api: Api) -> Iterator[str]:
    codes = api.enums["ErrorCode"].items
    yield """package albedo;

/** Every failure. The message says what happened, to which device or file, and what to do. */
@SuppressWarnings("serial")
public abstract sealed class AlbedoException extends RuntimeException {
  private final ErrorCode code;

  private AlbedoException(ErrorCode code, String message) { super(message); this.code = code; }

  /** The kind of failure. */
  public ErrorCode getCode() { return code; }

  /** The code's number, which is the same in every language. */
  public int getNumber() { return code.ordinal() + 1; }

  static Throwable of(int number, byte[] text) {
    String message = new String(text, java.nio.charset.StandardCharsets.UTF_8);
    return switch (number) {"""
    yield from (f"      case {number} -> new {pascal(each.name)}(message);" for number, each in enumerate(codes, 1))
    yield "      case -1 -> new OutOfMemoryError(message);"
    yield "      default -> new IllegalStateException(message);\n    };\n  }"
    for each in codes:
        name = pascal(each.name)
        yield f"""
  /** {each.doc} */
  public static final class {name} extends AlbedoException {{
    {name}(String message) {{ super(ErrorCode.{each.name.upper()}, message); }}
  }}"""
    yield "}"


def enums(api: Api) -> Iterator[tuple[str, list[str]]]:
    """SWIG has no place for the comment of an enumerator."""
    java = Java(api)
    for enum in api.enums.values():
        items = [f"  /** {java.summary(each)} */\n  {each.name.upper()}," for each in enum.items]
        yield enum.name, ["package albedo;", f"/** {java.summary(enum)} */", f"public enum {enum.name} {{", *items, "}"]


def files(api: Api) -> dict[str, Iterable[str]]:
    classes = {"AlbedoException": errors(api), **dict(enums(api))}
    return {"generated.i": Java(api).lines()} | {f"own/{name}.java": lines for name, lines in classes.items()}
