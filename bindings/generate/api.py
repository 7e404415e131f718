"""The public API, as SWIG's XML describes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# They come back as arguments, but only the SDK makes them.
RESULTS = {"GeometryFit", "HistoryEntry", "LotSummary"}


@dataclass(frozen=True)
class Type:
    """`name` is without its namespace. A vector has its `element`, and a map its value's."""

    name: str
    element: Type | None = None

    @staticmethod
    def parse(text: str) -> Type:
        outer, _, inner = text.removeprefix("r.").removeprefix("q(const).").partition("<(")
        name = outer.rpartition("::")[2]
        if not inner:
            return Type(name)
        return Type(name, Type.parse(inner.removesuffix(")>").removeprefix("std::string," if name == "map" else "")))

    def nested(self) -> Iterator[Type]:
        """From the innermost to this one."""
        if self.element:
            yield from self.element.nested()
        yield self

    @property
    def is_ours(self) -> bool:
        return self.name[0].isupper()

    @property
    def cpp(self) -> str:
        if self.element:
            return f"std::{self.name}<{'std::string, ' if self.name == 'map' else ''}{self.element.cpp} >"
        if self.is_ours:
            return f"albedo::{self.name}"
        return f"std::{self.name}" if self.name in ("string", "size_t", "uint8_t") else self.name


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    default: str | None


@dataclass(frozen=True)
class Member:
    """A field, a function or an enumerator."""

    name: str
    target: str
    """Its name in C++, with its scope."""
    doc: str
    type: Type
    parameters: tuple[Parameter, ...]
    is_static: bool
    is_const: bool
    gives_reference: bool
    is_internal: bool


@dataclass(frozen=True)
class Class:
    name: str
    doc: str
    fields: tuple[Member, ...]
    methods: tuple[Member, ...]
    constructor: Member | None

    @property
    def is_record(self) -> bool:
        return bool(self.fields)

    @property
    def is_watched(self) -> bool:
        """Whether these are the options of a job that tells its progress."""
        return any(method.name == "watched" for method in self.methods)


@dataclass(frozen=True)
class Enum:
    name: str
    doc: str
    items: tuple[Member, ...]


@dataclass(frozen=True)
class Api:
    classes: dict[str, Class]
    enums: dict[str, Enum]
    functions: tuple[Member, ...]

    def callables(self) -> Iterator[Member]:
        yield from self.functions
        for each in self.classes.values():
            yield from each.methods
            yield from [each.constructor] if each.constructor else []

    def containers(self) -> list[Type]:
        """Each after those that it holds."""
        types = [field.type for each in self.classes.values() for field in each.fields]
        for function in self.callables():
            types += [function.type, *(parameter.type for parameter in function.parameters)]
        return list(dict.fromkeys(inner for each in types for inner in each.nested() if inner.element))

    def inputs(self) -> set[str]:
        """The records that users make."""
        found: set[str] = set()
        waiting = [parameter.type for function in self.callables() for parameter in function.parameters]
        while waiting:
            record = self.classes.get(next(waiting.pop().nested()).name)
            if record and record.is_record and record.name not in found | RESULTS:
                found.add(record.name)
                waiting += [field.type for field in record.fields]
        return found


def _attributes(node: Element) -> dict[str, str]:
    return {each.attrib["name"]: each.attrib["value"] for each in node.iterfind("attributelist/attribute")}


def _doc(node: Element) -> str:
    return " ".join(_attributes(node).get("doxygen", "").split())


def _member(node: Element, scope: str) -> Member:
    facts = _attributes(node)
    parameters = (_attributes(each) for each in node.iterfind("attributelist/parmlist/parm"))
    return Member(
        name=facts["sym_name"],
        target=f"{scope}::{facts['name'].rpartition('::')[2]}",
        doc=_doc(node),
        type=Type.parse(facts.get("type", "void")),
        parameters=tuple(Parameter(each["name"], Type.parse(each["type"]), each.get("value")) for each in parameters),
        is_static=facts.get("storage") == "static",
        is_const="qualifier" in facts,
        gives_reference=facts.get("decl", "").endswith(").r."),
        is_internal="isextendmember" in facts,
    )


def _wrapped(parent: Element, path: str, **wanted: str) -> Iterator[Element]:
    for node in parent.iterfind(path):
        facts = _attributes(node)
        if "sym_name" in facts and "feature_ignore" not in facts and wanted.items() <= facts.items():
            yield node


def _class(node: Element) -> Class:
    facts = _attributes(node)

    def members(path: str, **wanted: str) -> tuple[Member, ...]:
        return tuple(_member(each, facts["name"]) for each in _wrapped(node, path, **wanted))

    return Class(
        name=facts["sym_name"],
        doc=_doc(node),
        fields=members("cdecl", kind="variable"),
        methods=members(".//cdecl", kind="function"),
        constructor=next(iter(members("constructor")), None),
    )


def _enum(node: Element) -> Enum:
    facts = _attributes(node)
    return Enum(facts["sym_name"], _doc(node), tuple(_member(each, facts["name"]) for each in node.iter("enumitem")))


def read_api(path: Path) -> Api:
    spaces = [each for each in ElementTree.parse(path).iter("namespace") if _attributes(each)["name"] == "albedo"]
    classes = (_class(node) for space in spaces for node in _wrapped(space, "class"))
    enums = (_enum(node) for space in spaces for node in _wrapped(space, "enum"))
    functions = (_member(node, "albedo") for space in spaces for node in _wrapped(space, "cdecl", kind="function"))
    return Api({each.name: each for each in classes}, {each.name: each for each in enums}, tuple(functions))
