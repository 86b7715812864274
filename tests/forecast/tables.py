import holodice


def no_dice(sides):
    raise AssertionError("The table's own dice were used")


def table_of(system, script, faces=()):
    """A table after some commands, separated by semicolons. Afterwards its dice must not be touched."""
    faces = list(faces)
    table = holodice.Table(system, dice=lambda sides: faces.pop(0))
    for line in script.split(";"):
        table.do(line.strip())
    assert not faces
    table.dice = no_dice
    return table


def raid():
    """Three players with traits, against a boss and a mob."""
    kinds = ("positive", "negative", "balanced")
    players = [
        f"add {name}; set {name} hp=6;" + "".join(f"trait {name} {kind} {kind};" for kind in kinds)
        for name in ("Kira", "Jace", "Ven")
    ]
    foes = 'add Droid kind=minion hp=2 count=4; add Vorn kind=boss hp=12 mod=+10; give Jace "kolto shot"'
    return table_of("stell", "".join(players) + foes)


def shootout():
    """Two players against three guards."""
    players = [
        f'add {name}; set {name} Dexterity=3D Blasters=4D Dodge=5D "First aid"=5D; give {name} Medpac;'
        f'give {name} "Blaster pistol";'
        for name in ("Rook", "Sable")
    ]
    return table_of("d6", "".join(players) + 'add Guard like="Dock guard" count=3')


def plain(table, fights=4000, **question):
    return table.forecast(fights=fights, seed=1, tactics="plain", workers=1, **question)


def near(share, exact, fights):
    """Within four standard errors."""
    return abs(share - exact) <= 4 * (exact * (1 - exact) / fights) ** 0.5 + 1e-9
