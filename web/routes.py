"""Declaring routes whose requests and replies are typed values, checked and encoded by msgspec."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import TypeVar

import msgspec
from flask import Blueprint, Response, abort, request
from msgspec import Struct, inspect
from werkzeug.routing import IntegerConverter

from referee.errors import InputError
from web.guards import only_on_this_computer

_MOST_DIGITS = 18  # SQLite's integers hold no more
_LONGEST_QUOTE = 160  # characters of a refusal that may repeat what was sent
_PLAIN_WORDS = {
    r"^Expected str matching regex.*": "has characters that cannot be used",
    r"^Expected": "must be",
    r"^Invalid (enum )?value": "cannot be",
    r"^Invalid.*": "cannot be read",
    r"^Object missing required field": "lacks",
    r"^Object contains unknown field": "has no use for",
    r", got .*| \| null": "",
    r"\bfloat\b": "a number",
    r"\bint\b": "a whole number",
    r"\bstr\b": "text",
    r"\bbool\b": "true or false",
    r"\barray\b": "a list",
    r"\bobject\b": "an object",
    r"\|": "or",
    r"(of (length) )?>=": r"of \2 at least",
    r"(of (length) )?<=": r"of \2 at most",
    r"  ": " ",
}

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., Struct | Response])


class Routes:
    """Only this computer may use a route that changes things, unless it is for ``phones`` too."""

    def __init__(self, name: str) -> None:
        self.blueprint = Blueprint(name, __name__, url_prefix="/api")

    def get(self, rule: str, phones: bool = True) -> Callable[[View], View]:
        return self._route("GET", rule, phones)

    def post(self, rule: str, phones: bool = False) -> Callable[[View], View]:
        return self._route("POST", rule, phones)

    def delete(self, rule: str, phones: bool = False) -> Callable[[View], View]:
        return self._route("DELETE", rule, phones)

    def _route(self, method: str, rule: str, phones: bool) -> Callable[[View], View]:
        def register(view: View) -> View:
            @functools.wraps(view)
            def serve(**arguments: object) -> Response:
                if not phones:
                    only_on_this_computer()
                answer = view(**arguments)
                return reply(answer) if isinstance(answer, Struct) else answer

            self.blueprint.add_url_rule(rule, view_func=serve, methods=[method])
            return view

        return register


class IdConverter(IntegerConverter):
    """Stands in for ``<int:...>``, which takes numbers that no database or file name can."""

    def to_python(self, value: str) -> int:
        if len(value) > _MOST_DIGITS:
            abort(400, "That number is too large.")
        return int(value)


def reply(value: Struct, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def nothing() -> Response:
    return Response(status=204)


def body(kind: type[T]) -> T:
    if not request.is_json:
        raise InputError("Send a JSON object, with Content-Type: application/json.")
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (ValueError, RecursionError) as error:
        raise _misunderstood(error, kind) from error


def query(kind: type[T]) -> T:
    """A parameter that is left empty counts as left out."""
    sent = {key: value for key, value in request.args.items() if value}
    try:
        return msgspec.convert(sent, kind, strict=False)
    except ValueError as error:
        raise _misunderstood(error, kind) from error


def _misunderstood(error: Exception, kind: type) -> InputError:
    """msgspec says "Expected `float` >= 1 - at `$.size`", which is no sentence for a page."""
    if not isinstance(error, msgspec.ValidationError):
        return InputError("That request cannot be used: it is not a JSON object.")
    problem, _, field = str(error)[:_LONGEST_QUOTE].replace("`", "").partition(" - at $.")
    choices = _choices(inspect.type_info(kind), field)
    for pattern, words in _PLAIN_WORDS.items():
        problem = re.sub(pattern, words, problem)
    if choices:
        problem += f"; choose from {', '.join(choices)}"
    return InputError(f"That request cannot be used: {field or 'it'} {problem}.")


def _choices(kind: inspect.Type, path: str) -> list[str]:
    """The words that the field at a dotted ``path`` takes, if it takes only some."""
    name, _, rest = path.partition(".")
    match kind:
        case inspect.EnumType():
            return [str(member.value) for member in kind.cls]
        case inspect.LiteralType():
            return [str(value) for value in kind.values]
        case inspect.UnionType():
            return [choice for each in kind.types for choice in _choices(each, path)]
        case inspect.StructType() | inspect.DataclassType():
            fields = {field.encode_name: field.type for field in kind.fields}
            return _choices(fields[name], rest) if name in fields else []
    return []
