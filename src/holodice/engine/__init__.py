"""Commands, open rolls, offers and views: what every rule set shares. No I/O, and no rule of either game."""
