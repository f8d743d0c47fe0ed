"""Declare the API's replies for TypeScript's checker: python -m scripts.declare_replies

With --check it writes nothing, and fails if the declarations are out of date.
"""

from __future__ import annotations

import contextlib
import json
import re
import sys
import tempfile
import typing
from pathlib import Path

from flask import Flask, Response
from msgspec import inspect

from session.live import Live
from session.storage.store import Store
from speedref.options import shipped_networks
from web.app import Refusal, create_app
from web.pairing import Pairing

TARGET = Path(__file__).parents[1] / "web" / "static" / "lib" / "replies.d.ts"
_PLAIN = {
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.DateTimeType: "string",
}


class Declarations:
    def __init__(self) -> None:
        self._classes: dict[str, type] = {}
        self._texts: dict[str, str] = {}

    def name_of(self, kind: inspect.Type) -> str:
        """How TypeScript writes a type. Classes and enums are declared on the way."""
        match kind:
            case inspect.Metadata():
                return self.name_of(kind.type)
            case inspect.UnionType():
                return " | ".join(map(self.name_of, kind.types))
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, kind.values))
            case inspect.ListType() | inspect.VarTupleType():
                item = self.name_of(kind.item_type)
                return f"({item})[]" if "|" in item else f"{item}[]"
            case inspect.TupleType():
                return f"[{', '.join(map(self.name_of, kind.item_types))}]"
            case inspect.DictType():
                return f"Record<{self.name_of(kind.key_type)}, {self.name_of(kind.value_type)}>"
            case inspect.EnumType() | inspect.StructType() | inspect.DataclassType():
                return self._declare(kind)
        return _PLAIN[type(kind)]

    def _declare(self, kind: inspect.EnumType | inspect.StructType | inspect.DataclassType) -> str:
        name = kind.cls.__name__
        if name in self._classes:
            if self._classes[name] is not kind.cls:
                sys.exit(f"Two replies are called {name}; rename one.")
            return name
        self._classes[name] = kind.cls
        if isinstance(kind, inspect.EnumType):
            values = " | ".join(json.dumps(each.value) for each in kind.cls)
            self._texts[name] = f"  type {name} = {values};"
        else:
            fields = {field.encode_name: self.name_of(field.type) for field in kind.fields}
            self._texts[name] = _interface(name, fields)
        return name

    def text(self) -> str:
        return "\n".join(text for _, text in sorted(self._texts.items()))


def _interface(name: str, fields: dict[str, str]) -> str:
    lines = "".join(f"    {field}: {kind};\n" for field, kind in fields.items())
    return f"  interface {name} {{\n{lines}  }}"


def declarations(app: Flask) -> str:
    declared, routes = Declarations(), {}
    declared.name_of(inspect.type_info(Refusal))
    for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.rule):
        if not rule.rule.startswith("/api/"):
            continue
        reply = typing.get_type_hints(app.view_functions[rule.endpoint])["return"]
        path = re.sub(r"<.*?>", "{}", rule.rule.removeprefix("/api"))
        for method in (rule.methods or set()) - {"HEAD", "OPTIONS"}:
            if reply is not Response:
                kinds = map(inspect.type_info, typing.get_args(reply) or [reply])
                routes[f'"{method} {path}"'] = " | ".join(map(declared.name_of, kinds))
    return (
        "// Made from the server's own types by `python -m scripts.declare_replies`.\n"
        f"declare namespace Api {{\n{_interface('Routes', routes)}\n{declared.text()}\n}}\n"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Store(Path(folder))) as store:
        text = declarations(create_app(Live(store, shipped_networks()), Pairing(store.folder)))
    if "--check" not in sys.argv:
        TARGET.write_text(text, "utf-8", newline="\n")
    elif TARGET.read_text("utf-8") != text:
        sys.exit(f"{TARGET.name} is out of date; run python -m scripts.declare_replies.")


if __name__ == "__main__":
    main()
