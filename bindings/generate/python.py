"""The Python classes over SWIG's flat functions, with type hints and docstrings, and their stubs."""

import keyword
import re
import textwrap
from collections.abc import Iterable, Iterator

from .api import Api, Class, Enum, Member, Parameter, Type

# The hand-written layer derives the public class from NameBase.
EXTENDED = {"Capture", "Cube", "Instrument", "Model", "Simulator", "Stream", "Table"}

PLAIN = {"void": "None", "bool": "bool", "double": "float", "int": "int", "long long": "int", "size_t": "int"}
DEFAULTS = {"false": "False", "true": "True"}
PATHS = {"address", "folder", "from", "out", "path", "paths", "portraits", "profile", "recipe", "record", "replay"}
PATHS |= {"backbones", "dark", "raw", "report", "run", "source", "to", "white"}

HEADER = """from __future__ import annotations
import enum
from collections.abc import Callable, Iterable, Mapping
from typing import TypedDict, Unpack
import numpy
from numpy.typing import ArrayLike, NDArray
import albedo
from ._base import Handle, Record, Text"""
PRIVATE_HEADER = "from . import _native\nfrom ._base import kept\nfrom ._jobs import watch"


def identifier(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (textwrap.indent(line, "    ") for line in lines)


def docstring(text: str) -> Iterator[str]:
    if text:
        yield repr(re.sub(r"(?<=\w)::(?=\w)", ".", text))


class Module:
    def __init__(self, api: Api, *, is_stub: bool) -> None:
        self.api = api
        self.is_stub = is_stub
        self.inputs = api.inputs()

    def result(self, of: Type) -> str:
        if not of.element:
            return f"albedo.{of.name}" if of.is_ours else PLAIN.get(of.name, "str")
        if of.name == "map":
            return f"Mapping[str, {self.result(of.element)}]"
        packed = {"double": "NDArray[numpy.float64]", "uint8_t": "bytes"}
        return packed.get(of.element.name) or f"tuple[{self.result(of.element)}, ...]"

    def argument(self, of: Type, name: str) -> str:
        if of.name == "vector" and of.element:
            packed = {"double": "ArrayLike", "uint8_t": "bytes"}
            return packed.get(of.element.name) or f"Iterable[{self.argument(of.element, name)}]"
        if of.name in self.api.enums:
            return f"albedo.{of.name} | str"
        return "Text" if of.name == "string" and name in PATHS else self.result(of)

    def parameter(self, each: Parameter) -> str:
        text = f"{identifier(each.name)}: {self.argument(each.type, each.name)}"
        return text if each.default is None else f"{text} = {DEFAULTS.get(each.default, each.default)}"

    def define(self, head: str, doc: str, body: str) -> Iterator[str]:
        yield f"def {head}:"
        yield from indented([*docstring(doc), "..." if self.is_stub else body])

    def function(self, member: Member, owner: str = "", *, is_constructor: bool = False) -> Iterator[str]:
        """Options that come last are given as keywords."""
        parameters = list(member.parameters)
        options = self.api.classes[parameters.pop().type.name] if self.takes_options(member) else None
        own = ["self"] if owner and not member.is_static else []
        heads = own + [self.parameter(each) for each in parameters]
        values = ([] if is_constructor else own) + [identifier(each.name) for each in parameters]
        native = f"_native.new_{owner}" if is_constructor else f"_native.{f'{owner}_{member.name}'.lstrip('_')}"
        doc = member.doc
        call = f"{native}({', '.join(values)})"
        if options:
            # A procedure's progress comes with its steps.
            is_watched = options.is_watched and member.type.name != "Procedure"
            heads += ["*", "progress: Callable[[float], object] | None = None"] if is_watched else []
            heads += [f"**options: Unpack[{options.name}Keywords]"]
            doc = f"{doc}\n\nThe keywords are the fields of `{options.name}`.".lstrip()
            given = f"{options.name}(**options)" + ("._watched(monitor)" if is_watched else "")
            call = f"{native}({', '.join([*values, given])})"
            call = f"watch(lambda monitor: {call}, progress)" if is_watched else call
        name = "__init__" if is_constructor else f"_{member.name}" if member.is_internal else member.name
        yield from ["@staticmethod"] if member.is_static else []
        yield from self.define(
            f"{name}({', '.join(heads)}) -> {self.result(member.type)}".replace("albedo.Monitor", "object"),
            doc,
            f"self.this = {call}" if is_constructor else f"return {call}",
        )

    @staticmethod
    def takes_options(member: Member) -> bool:
        return bool(member.parameters) and member.parameters[-1].type.name.endswith("Options")

    def record_constructor(self, record: Class) -> Iterator[str]:
        fields = [f"{each.name}: {self.argument(each.type, each.name)} | None = None" for each in record.fields]
        values = ", ".join(f"{each.name}={each.name}" for each in record.fields)
        head = ", ".join(["self", *(["*"] if record.name.endswith("Options") else []), *fields])
        yield from self.define(f"__init__({head}) -> None", "None stands for the default.", f"self._fill({values})")

    def body(self, of: Class) -> Iterator[str]:
        yield from docstring(of.doc)
        if of.is_record and not self.is_stub:
            yield f"_fields = {tuple(field.name for field in of.fields)}"
        if of.name in self.inputs:
            yield from self.record_constructor(of)
        if of.constructor:
            yield from self.function(of.constructor, of.name, is_constructor=True)
        for field in of.fields:
            is_dear = field.type.element or field.type.name in self.api.classes
            yield "@kept" if is_dear and not self.is_stub else "@property"
            body = f"return _native.{of.name}_{field.name}_get(self)"
            yield from self.define(f"{field.name}(self) -> {self.result(field.type)}", field.doc, body)
        for method in of.methods:
            yield from self.function(method, of.name)

    def enum(self, of: Enum) -> Iterator[str]:
        is_numbered = of.name == "ErrorCode"
        yield f"class {of.name}(enum.{'IntEnum' if is_numbered else 'StrEnum'}):"
        yield from indented(docstring(of.doc))
        for number, item in enumerate(of.items, 1):
            yield from indented([f"{item.name.upper()} = {number if is_numbered else repr(item.name)}"])
            yield from indented(docstring(item.doc))

    def lines(self) -> Iterator[str]:
        yield HEADER if self.is_stub else f"{HEADER}\n{PRIVATE_HEADER}"
        names = [*self.api.enums, *(each.name for each in self.api.functions), *self.api.classes]
        yield f"__all__ = {sorted(set(names) - EXTENDED)}"
        for enum in self.api.enums.values():
            yield from self.enum(enum)
        for each in self.api.classes.values():
            suffix = "Base" if each.name in EXTENDED else ""
            yield f"class {each.name}{suffix}({'Record' if each.is_record else 'Handle'}):"
            yield from indented(self.body(each))
            if each.name.endswith("Options"):
                yield f"class {each.name}Keywords(TypedDict, total=False):"
                yield from indented(f"{one.name}: {self.argument(one.type, one.name)} | None" for one in each.fields)
        for function in self.api.functions:
            yield from self.function(function)


def interface(api: Api) -> Iterator[str]:
    yield from (f"NAMED({name})" for name in [*api.enums, *api.classes])
    yield from (f"CLASS({name})" for name in api.classes)
    yield from (f'%feature("nodefaultctor", "0") albedo::{name};' for name in api.classes if api.classes[name].fields)
    yield from (f"CONVERTED({each.cpp})" for each in api.containers())


def files(api: Api) -> dict[str, Iterable[str]]:
    return {
        "generated.i": interface(api),
        "albedo/_api.py": Module(api, is_stub=False).lines(),
        "albedo/_api.pyi": Module(api, is_stub=True).lines(),
    }
