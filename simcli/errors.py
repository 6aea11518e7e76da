"""The two ways in which simcli fails."""


class InputError(ValueError):
    """Something that the user typed or supplied is wrong. The command line exits with status 2."""


class PlayError(RuntimeError):
    """A game could not be played to its end. The command line exits with status 1."""
