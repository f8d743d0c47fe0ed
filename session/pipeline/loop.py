"""The one thread that may touch live play. Other threads send it requests."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from referee.errors import InputError

_ANSWER = 30.0  # seconds that a request waits for the loop; opening a camera can take twelve

T = TypeVar("T")


class Loop:
    """Takes one ``step`` after another, serves requests in between, and outlives any fault."""

    def __init__(self, step: Callable[[], None], recover: Callable[[Exception], None]) -> None:
        self._step, self._recover = step, recover
        self._requests: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]]
        self._requests = queue.SimpleQueue()
        self._stopping = threading.Event()

    def ask(self, request: Callable[[], T]) -> T:
        """Run ``request`` on the loop's thread, and return or raise what it does."""
        answer: Future[T] = Future()
        self._requests.put((request, answer))
        try:
            return answer.result(_ANSWER)
        except TimeoutError as error:
            if not answer.cancel():
                return answer.result()  # it has begun, so a refusal would be untrue
            raise InputError(
                "The referee is not answering; try again, or restart speedref."
            ) from error

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._serve_requests()
                self._step()
            except Exception as error:
                self._recover(error)

    def stop(self) -> None:
        self._stopping.set()

    def _serve_requests(self) -> None:
        while not self._requests.empty():
            request, answer = self._requests.get()
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(request())
                except Exception as error:
                    answer.set_exception(error)
