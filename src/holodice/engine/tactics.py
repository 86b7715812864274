"""How a forecast plays a fight."""


class Tactics:
    pass
