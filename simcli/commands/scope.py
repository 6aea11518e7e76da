"""What holds for the whole of a command, from before it loads a user's file."""

from __future__ import annotations

import contextlib
import functools
import pickle
from collections.abc import Iterator

from simcli.commands.options import RunOptions
from simcli.inputs import files
from simcli.plans import metadata
from simcli.plans.plan import Plan
from simcli.running.local.executors import Workers
from simcli.running.local.worker import MetadataTask
from simcli.supervision import data_files, global_state, hashing, watchdog


@contextlib.contextmanager
def scope(run_options: RunOptions) -> Iterator[None]:
    """Starts the time limit, the record of files that are read, and the watch for state that outlives a game."""
    global_state.forget()
    data_files.start_command()
    with contextlib.ExitStack() as stack:
        stack.enter_context(data_files.recording())
        stack.callback(files.INPUTS.reset, files.INPUTS.set([]))
        if run_options.uses_workers:
            stack.callback(watchdog.SECONDS.reset, watchdog.SECONDS.set(run_options.move_seconds()))
            if not hashing.is_fixed():
                worker = stack.enter_context(contextlib.closing(Workers(1)))
                describe = functools.partial(_described_by, worker)
                stack.callback(metadata.DESCRIBER.reset, metadata.DESCRIBER.set(describe))
        yield


def _described_by(worker: Workers, plan: Plan) -> metadata.RunMetadata | None:
    """This process may order a set otherwise than the workers do, and a user's columns and options may follow a set.

    None if the rules failed. Describing them here then gives the error.
    """
    (chunk,) = worker.run([MetadataTask(pickle.dumps(plan), 1, 0, False, watchdog.SECONDS.get())])
    described: metadata.RunMetadata | None = chunk.story
    return described
