"""What C# and Java have alike."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from .api import Api, Class, Enum, Member, Type

# Their C++ names belong to the languages' own libraries.
CLASS_NAMES = {"Stream": "CaptureStream"}


def pascal(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


def container_name(container: Type) -> str:
    parts = [pascal(each.name.replace("size_t", "count")) for each in container.nested()]
    return "".join(parts).replace("Vector", "List")


class Language(ABC):
    """Writes generated.i."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.inputs = api.inputs()
        self.enumerators = {item.name for each in api.enums.values() for item in each.items}

    @abstractmethod
    def member_name(self, name: str) -> str: ...

    @abstractmethod
    def enumerator_name(self, name: str) -> str: ...

    @abstractmethod
    def type_name(self, of: Type) -> str: ...

    @abstractmethod
    def code(self, text: str) -> str:
        """The markup of a name in a comment."""

    @abstractmethod
    def document(self, target: str, doc: str, *, is_type: bool = False) -> str: ...

    @abstractmethod
    def hide(self, target: str) -> str: ...

    @abstractmethod
    def extras(self, of: Class) -> Iterator[str]: ...

    def prose(self, doc: str) -> str:
        def name(match: re.Match[str]) -> str:
            *scope, word = match[1].split("::")
            if word in self.enumerators:
                word = self.enumerator_name(word)
            elif re.fullmatch(r"[a-z_]+(\(\))?", word):
                word = self.member_name(word)
            return self.code(".".join(CLASS_NAMES.get(each, each) for each in [*scope, word]))

        return re.sub(r"`([^`]+)`", name, html.escape(doc, quote=False).replace("$", "&#36;"))

    def summary(self, member: Member | Class | Enum) -> str:
        """Where the name says it all, the headers have no comment."""
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", member.name).lower()
        return self.prose(member.doc) or f"{words.capitalize()}."

    def shown_fields(self, record: Class) -> list[Member]:
        """Those that `toString` gives."""
        return [each for each in record.fields if not each.type.element and each.type.name not in self.api.classes]

    def member(self, member: Member) -> Iterator[str]:
        yield f"%rename({self.member_name(member.name)}) {member.target};"
        yield self.hide(member.target) if member.is_internal else self.document(member.target, self.summary(member))

    def constructors(self, record: Class) -> Iterator[str]:
        """One for the defaults, and for a plain value one with all fields."""
        target = f"albedo::{record.name}"
        yield self.document(f"{target}::{record.name}", "What is not given has its default.")
        yield f"%extend {target} {{ {record.name}() {{ return new {target}(); }} }}"
        if not record.name.endswith("Options") and all(each.type.name != "Spectrum" for each in record.fields):
            parameters = ", ".join(f"{self.argument(each.type)} {each.name}" for each in record.fields)
            values = ", ".join(each.name for each in record.fields)
            yield f"%extend {target} {{ {record.name}({parameters}) {{ return new {target}{{{values}}}; }} }}"

    def argument(self, of: Type) -> str:
        return f"const {of.cpp}&" if of.element or of.name == "string" or of.name in self.api.classes else of.cpp

    def weights(self) -> Iterator[str]:
        """A capture weighs its raw data and what was derived from them."""
        sums = {
            each.name: [f"weight(value.{field.name})" for field in each.fields]
            for each in self.api.classes.values()
            if each.is_record
        }
        sums["Capture"] = ["value.raw_bytes()", "weight(value.seeds())", "weight(value.table())"]
        yield "%{\nnamespace albedo::bindings {"
        yield from (f"template <> std::size_t weight(const {name}& value);" for name in sums)
        for name, terms in sums.items():
            yield f"template <> std::size_t weight(const {name}& value) {{ return {' + '.join(terms)}; }}"
        yield "}\n%}"

    def lines(self) -> Iterator[str]:
        yield from self.weights()
        for enum in self.api.enums.values():
            yield self.document(f"albedo::{enum.name}", self.summary(enum), is_type=True)
            for item in enum.items:
                yield f"%rename({self.enumerator_name(item.name)}) {item.target};"
                yield self.document(item.target, self.summary(item))
        for function in self.api.functions:
            yield from self.member(function)
        for each in self.api.classes.values():
            target = f"albedo::{each.name}"
            yield f"namespace albedo {{ class {each.name}; }}"
            yield f"%rename({CLASS_NAMES.get(each.name, each.name)}) {target};"
            yield self.document(target, self.summary(each), is_type=True)
            yield f"WEIGHED({target})"
            for member in each.fields + each.methods:
                yield from self.member(member)
            if each.constructor:
                yield self.document(each.constructor.target, self.summary(each.constructor))
            if each.name in self.inputs:
                yield from self.constructors(each)
            yield from self.extras(each)
        for container in self.api.containers():
            assert container.element
            element = container.element
            if container.name == "map":
                yield f"MAP({container_name(container)}, {element.cpp}, {self.type_name(element)})"
            elif element.name not in ("double", "uint8_t"):
                is_lent = element.element or element.name in self.api.classes
                given = f"const {element.cpp}*, &" if is_lent else f"{element.cpp}, "
                yield f"LIST({container_name(container)}, {element.cpp}, {self.type_name(element)}, {given})"
