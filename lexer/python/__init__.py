"""Gram: a fast C lexer, proven against a Python reference by differential fuzzing."""

__version__ = "0.1.0"

# Every command runs this file, so it imports nothing, not even `typing`, until a name is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gram._native import Diagnostic, Location, Token, Tokens
    from gram.callbacks import Action, Match
    from gram.documents import Change, Document
    from gram.export import export_session_tables
    from gram.flags import Flag
    from gram.language import LanguageError
    from gram.sessions import Session
    from gram.streams import Stream, Verdict

__all__ = [
    "Action",
    "Change",
    "Diagnostic",
    "Document",
    "Flag",
    "LanguageError",
    "Location",
    "Match",
    "Session",
    "Stream",
    "Token",
    "Tokens",
    "Verdict",
    "export_session_tables",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in (*__all__, "sessions"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module("gram.export" if name == "export_session_tables" else "gram.sessions")
        return module if name == "sessions" else getattr(module, name)
