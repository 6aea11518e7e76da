"""Where a person reads and types: a terminal, with completion; or else plain lines."""

from __future__ import annotations

import io
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

import click

from simcli.report import text_width


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._input = sys.stdin or io.StringIO()  # Python has none if standard input is closed
        self.is_terminal = not self._input.closed and self._input.isatty() and stream.isatty()

    @property
    def width(self) -> int:
        return max(40, shutil.get_terminal_size((100, 24)).columns - 1)

    def show(self, lines: Iterable[str]) -> None:
        """Lines that are ready as they are, and may hold colours."""
        click.echo("\n".join(lines), self._stream)

    def say(self, text: str) -> None:
        """Any text, wrapped. A terminal obeys nothing in it."""
        self.show(self._wrapped(line) for line in text_width.visible(text).split("\n"))

    def _wrapped(self, line: str) -> str:
        indent = " " * (len(line) - len(line.lstrip()) + 4)
        return text_width.filled(line, self.width, subsequent_indent=indent, break_on_hyphens=False)

    def ask(self, prompt: str, words: Sequence[str] = ()) -> str:
        """Raises EOFError at the end of the input."""
        if not self.is_terminal:
            click.echo(prompt, self._stream, nl=False)
            try:
                line = "" if self._input.closed else self._input.readline()
            except OSError:  # it is not open for reading, as under `nohup`
                line = ""
            if not line:
                raise EOFError
            self.say(line := line.strip().lstrip("\ufeff"))
            return line
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.output import create_output

        completer = WordCompleter(list(words), ignore_case=True, sentence=True, match_middle=True)
        session: PromptSession[str] = PromptSession(
            completer=completer,
            complete_while_typing=False,
            reserve_space_for_menu=4,
            output=create_output(self._stream),
        )
        return session.prompt(prompt).strip()

    def hand_over(self, seat: int) -> None:
        """Hides what one person saw from the next."""
        if self.is_terminal:
            from prompt_toolkit.output import create_output

            output = create_output(self._stream)
            output.erase_screen()
            output.write_raw("\x1b[3J")  # erases what has scrolled away, for which prompt_toolkit has no call
            output.erase_screen()  # Windows' classic console prints that code
            output.cursor_goto(0, 0)
            output.flush()
            self.ask(f"Pass the keyboard to seat {seat + 1}, and press Enter. ")
