"""The `simcli` command, and its exit statuses."""

from __future__ import annotations

import contextlib
import io
import os
import signal
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

import click

from simcli.cli import browsing, options, playing, stored
from simcli.errors import InputError, PlayError
from simcli.version import __version__

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        # Threads of numpy's would take the workers' cores, and could round a sum differently on another machine.
        for library in ("OMP", "OPENBLAS", "MKL"):
            os.environ.setdefault(f"{library}_NUM_THREADS", "1")
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")  # a console may lack a letter of somebody's name
        try:
            with _interruptible():
                return super().invoke(ctx)
        except InputError as error:
            _stop(f"Error: {error}", error, BAD_INPUT)
        except PlayError as error:
            _stop(f"Error: {error}", error, FAILED)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except OSError as error:
            _stop(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.", error, FAILED)
        except KeyboardInterrupt as error:
            from simcli.supervision.tracebacks import last_line

            _stop(f"Interrupted.{last_line(error)}", error, INTERRUPTED)


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """A request to end, or a closed terminal, stops a command as Ctrl-C does. Under `nohup` the latter does not."""
    wanted = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    taken = []
    with contextlib.suppress(ValueError):  # only the main thread may set handlers
        for number in wanted:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                taken.append(number)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _stop(message: str, error: BaseException, status: int) -> NoReturn:
    click.echo("\n".join([message, *getattr(error, "__notes__", [])]), err=True)
    raise SystemExit(status)


@click.group(
    cls=Commands,
    commands=[
        command
        for module in (playing, stored, browsing)
        for name, command in vars(module).items()
        if isinstance(command, click.Command) and not name.startswith("_")
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=options.examples("run", "list", "new strategy hoarder", "run -p hoarder.py --against default", "run --help"),
)
@click.version_option(__version__, prog_name="simcli", message="%(prog)s %(version)s")
def main() -> None:
    """Balance a tabletop game by playing it thousands of times."""
