"""The commands that every system has. A system's own command of the same name takes its place."""

from holodice.engine import accepting, cast, groups, history, prep, rounds, talk

SHARED_COMMANDS = (
    *(cast.Add, cast.Join, cast.Set, cast.Rename, cast.Reveal, cast.Remove),
    *(rounds.Start, rounds.Next, rounds.Round, rounds.End, rounds.Order, rounds.Move, groups.Each),
    *(accepting.Accept, talk.Roll, talk.Say, talk.Narrate),
    *(prep.Keep, prep.Prepare, prep.Deploy, prep.Discard, prep.Sweep),
    *(talk.Option, history.Undo, history.Redo),
)
