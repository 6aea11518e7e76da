"""The conversation with a Dask scheduler, written as coroutines so that each wait can be limited or cancelled.

Dask is sent `partial(eval, text)` and not a function of ours. Our function would be pickled by name, and the scheduler
would have to import simcli to unpickle it. `eval` unpickles anywhere, so the scheduler needs no simcli, and a worker
that lacks it answers with an ordinary `ModuleNotFoundError`. The text is fixed in this module. Users' values are passed
as data and never become part of it, and Dask runs any code that a client sends in any case.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Collection
from typing import Any

from distributed import Client, KilledWorker, Security, rpc

from simcli.errors import PlayError, SetUpError
from simcli.running.dask import versions
from simcli.running.local.worker import Task
from simcli.storage.chunk import Chunk

CONNECT_SECONDS = 4
ANSWER_SECONDS = 10
FIRST_WORKER_SECONDS = 20
NEXT_WORKER_SECONDS = 120  # when all have left in the middle of a run
SILENCE_SECONDS = 60
ATTEMPTS = 5  # per task; within each, Dask itself retries on up to `allowed-failures` further workers
_REMEDY = "Install the same on every machine, and start the cluster again."


def _remote(module: str, function: str, *arguments: object) -> Callable[[], Any]:
    """A call of a function in this package, in a form that any Python can unpickle."""
    text = f"__import__('importlib').import_module('simcli.running.dask.{module}').{function}(*arguments)"
    return functools.partial(eval, text, {"arguments": arguments})


class SchedulerClient:
    def __init__(self, address: str) -> None:
        self.address = address
        self.threads = 0
        self._run = uuid.uuid4().hex
        self._ours = versions.on_disk()
        self._checked: set[str] = set()
        self._client: Any = None

    async def open(self) -> None:
        try:
            await asyncio.wait_for(self._check_scheduler(), CONNECT_SECONDS)
            self._client = Client(self.address, asynchronous=True, set_as_default=False, timeout=ANSWER_SECONDS)
            await asyncio.wait_for(self._client, ANSWER_SECONDS)
        except SetUpError:
            raise
        except Exception as error:
            reason = f"no answer in {CONNECT_SECONDS} s" if isinstance(error, TimeoutError) else _root_cause(error)
            raise SetUpError(
                f"Cannot reach a Dask scheduler at {self.address}: {reason}. "
                "Give the address that `dask scheduler` prints after 'Scheduler at'."
            ) from None
        await self._find_workers(FIRST_WORKER_SECONDS, SetUpError)

    async def _check_scheduler(self) -> None:
        """Checks the scheduler's versions by plain messages, which a scheduler of another version understands too."""
        security = Security().get_connection_args("client")
        async with rpc(self.address, timeout=CONNECT_SECONDS / 2, connection_args=security) as peer:
            if (kind := (await peer.identity())["type"]) in ("Worker", "Nanny"):
                raise ConnectionError(f"that is a {kind.lower()}")
            self._compare(f"The scheduler {self.address}", await peer.versions())

    def _compare(self, who: str, reported: dict[str, Any]) -> None:
        packages = reported["packages"]
        theirs = {name: packages.get(name) or "of no known version" for name in ("dask", "distributed")}
        theirs["Python"] = ".".join(packages["python"].split(".")[:2])
        if mismatch := versions.difference(self._ours, theirs):
            raise SetUpError(f"{who} {mismatch}. {_REMEDY}")

    async def watch(self) -> None:
        """Follows the workers as they come and go. It ends only by raising."""
        while True:
            await asyncio.sleep(1)
            await self._find_workers(NEXT_WORKER_SECONDS, PlayError)

    async def _find_workers(self, timeout: float, failure: type[Exception]) -> None:
        start, said = time.monotonic(), False
        while not (threads := await self._threads()):
            if time.monotonic() - start > timeout:
                raise failure(f"The scheduler {self.address} has no workers. Start some: dask worker {self.address}")
            if not said:
                print(f"The scheduler {self.address} has no workers. Waiting up to {timeout} s.", file=sys.stderr)
                said = True
            await asyncio.sleep(0.25)
        await self._check_workers(threads.keys() - self._checked)
        self._checked = set(threads)
        self.threads = sum(threads.values())

    async def _threads(self) -> dict[str, int]:
        if self._client.status != "running":
            raise self._lost()
        try:
            return dict(await asyncio.wait_for(self._client.nthreads(), SILENCE_SECONDS))
        except (OSError, RuntimeError):
            raise self._lost() from None

    def _lost(self) -> PlayError:
        return PlayError(f"Lost the connection to the scheduler {self.address}.")

    async def _check_workers(self, workers: Collection[str]) -> None:
        """Checks the workers' versions. One that is too busy to answer is skipped: it checks itself before it plays."""
        if not workers:
            return
        with contextlib.suppress(OSError):
            async with asyncio.timeout(ANSWER_SECONDS):
                ask = self._client.scheduler.broadcast
                reported = await ask(msg={"op": "versions"}, workers=sorted(workers), on_error="ignore")
                for worker, answer in reported.items():
                    self._compare(f"The worker {worker}", answer)
                describe = _remote("versions", "of_worker")
                answers = await self._client.run(describe, workers=list(reported), on_error="return")
                for worker, answer in answers.items():
                    if mismatch := self._mismatch(answer):
                        raise SetUpError(f"The worker {worker} {mismatch}. {_REMEDY}")

    def _mismatch(self, answer: dict[str, str] | Exception) -> str | None:
        if isinstance(answer, dict):
            return versions.difference(self._ours, answer)
        if isinstance(answer, ModuleNotFoundError) and answer.name == "simcli":
            return f"has no simcli, but this machine has simcli {self._ours['simcli']}"
        return None if isinstance(answer, OSError) else f"has another simcli, or a broken one ({answer})"

    async def play(self, task: Task, due: asyncio.Event) -> Chunk:
        """Submits a task at once, but fetches its chunk only when `due` is set, to bound this process's memory."""
        call = _remote("worker", "play", self._run, self._ours, pickle.dumps(task))
        games = f"games {task.first} to {task.first + task.count - 1}"
        for _ in range(ATTEMPTS):
            if self._client.status != "running":
                raise self._lost()
            future = self._client.submit(call, key=f"simcli-{uuid.uuid4().hex}", fifo_timeout=0)
            try:
                await due.wait()
                kind, content = await future
            except KilledWorker:
                continue
            except Exception as error:
                await self._check_workers(await self._threads())
                raise PlayError(f"The cluster could not play {games}: {type(error).__name__}: {error}") from error
            finally:
                future.release()
            if kind == "unfit":
                raise SetUpError(f"{content} {_REMEDY}")
            if kind == "chunk":
                chunk: Chunk = pickle.loads(content)
                return chunk
        raise PlayError(f"Every worker that took {games} died. Their logs may say why, such as a lack of memory.")

    async def close(self) -> None:
        if self._client is None:
            return
        if self._client.status == "running" and self._checked:
            with contextlib.suppress(Exception):
                end_run = _remote("worker", "end_run", self._run)
                await asyncio.wait_for(self._client.run(end_run, on_error="ignore"), 2)
        with contextlib.suppress(Exception):
            await asyncio.wait_for(self._client.close(), 2)


def _root_cause(error: BaseException) -> str:
    while error.__cause__ is not None:
        error = error.__cause__
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    if type(error) in (ConnectionError, RuntimeError, TypeError):
        return str(error).rstrip(".")
    silent = isinstance(error, TimeoutError | asyncio.CancelledError)
    return "no answer" if silent else "what answers there is something else"
