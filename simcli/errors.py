"""The ways in which simcli fails."""


class InputError(ValueError):
    """Something that the user typed or supplied is wrong. The command line exits with status 2."""


class SetUpError(InputError):
    """A run folder or a cluster cannot be used. A search skips rules that are invalid, but it stops at this error."""


class PlayError(RuntimeError):
    """A game could not be played to its end. The command line exits with status 1."""


class RulesError(PlayError):
    """A user's rules did something after which the game cannot continue. The message names the line of their code."""
