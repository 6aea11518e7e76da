"""The ways in which simcli fails."""


class InputError(ValueError):
    """Something that the user typed or supplied is wrong. The command line exits with status 2."""


class SetUpError(InputError):
    """Stored games or a cluster are unfit to go on with. Unlike bad rules, this ends a search too."""


class PlayError(RuntimeError):
    """A game could not be played to its end. The command line exits with status 1."""


class RulesError(PlayError):
    """A user's rules did something that the engine cannot go on from. The message names their line."""
