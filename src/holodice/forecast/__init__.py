"""How a fight is likely to go, found by playing it many times over, and tuning it to go as the GM wants."""

from holodice.forecast.forecasting import DEFAULT_FIGHTS, MOST_FIGHTS, MOST_WORK, forecast
from holodice.forecast.knobs import Knob, adjustment, knobs
from holodice.forecast.report import Forecast, Risk
from holodice.forecast.tuning import Tuning, tune

__all__ = [
    "DEFAULT_FIGHTS",
    "MOST_FIGHTS",
    "MOST_WORK",
    "Forecast",
    "Knob",
    "Risk",
    "Tuning",
    "adjustment",
    "forecast",
    "knobs",
    "tune",
]
