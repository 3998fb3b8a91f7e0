"""Reads signatures, types and tokens from Khronos registry files."""

import re
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    parameters: tuple[Parameter, ...]
    alias: str | None


@dataclass
class Registry:
    commands: dict[str, Command] = field(default_factory=dict)
    typedefs: list[str] = field(default_factory=list)
    tokens: dict[str, str] = field(default_factory=dict)
    vendors: set[str] = field(default_factory=set)
    core: set[str] = field(default_factory=set)  # the commands of any version of GL or GLES

    def read(self, path: Path) -> None:
        root = ElementTree.parse(path).getroot()
        for element in root.iterfind("commands/command"):
            proto = _declaration(element.findall("proto")[0])
            parameters = tuple(map(_declaration, element.findall("param")))
            alias = next((alias.get("name") for alias in element.findall("alias")), None)
            self.commands[proto.name] = Command(proto.name, proto.type, parameters, alias)
        for element in root.iterfind("extensions/extension"):
            self.vendors.add(element.attrib["name"].split("_")[1])
        if path.name == "gl.xml":
            self.core.update(element.attrib["name"]
                             for element in root.iterfind("feature/require/command"))
            self.typedefs += [_typedef(element) for element in root.iterfind("types/type")
                              if element.get("name") != "khrplatform"]
            self.tokens.update((element.attrib["name"], element.attrib["value"])
                               for element in root.iterfind("enums/enum"))

    def twins(self) -> dict[str, list[Command]]:
        """For each name, the other commands that are the same call."""
        suffix = re.compile("(" + "|".join(sorted(self.vendors)) + ")$")
        twins: dict[str, list[Command]] = {}
        for command in self.commands.values():
            # Many GLES extensions lack an alias in the registry.
            for name in {command.alias, suffix.sub("", command.name)} - {command.name}:
                original = self.commands.get(name or "")
                if original and len(original.parameters) == len(command.parameters):
                    twins.setdefault(original.name, []).append(command)
        return twins


def _declaration(element: ElementTree.Element) -> Parameter:
    name = element.findtext("name", "")
    before, _, after = "".join(element.itertext()).rpartition(name)
    return Parameter(before.strip() + (" *" if after.startswith("[") else ""), name)


def _typedef(element: ElementTree.Element) -> str:
    """In terms of <stdint.h>, so that a cross build needs no Khronos header."""
    text = "".join(element.itertext()).replace("khronos_float_t", "float")
    return text.replace("khronos_ssize_t", "intptr_t").replace("khronos_", "")
