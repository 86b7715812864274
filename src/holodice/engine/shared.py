"""The commands that every system has. A system's own command of the same name takes its place."""

from holodice.engine import cast, prep, rounds, talk

SHARED_COMMANDS = (
    *(cast.Add, cast.Join, cast.Set, cast.Rename, cast.Reveal, cast.Remove),
    *(rounds.Start, rounds.Next, rounds.Round, rounds.End, rounds.Order, rounds.Move, prep.Each),
    *(rounds.Accept, talk.Roll, talk.Say, talk.Narrate),
    *(prep.Keep, prep.Prepare, prep.Deploy, prep.Discard, prep.Sweep),
    *(talk.Option, rounds.Undo, rounds.Redo),
)
