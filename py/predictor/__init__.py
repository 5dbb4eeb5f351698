"""Foreword: a next-word predictor for CPython and the browser."""

from predictor.editing import Edit, Suggestion
from predictor.engine import Predictor
from predictor.errors import ForewordError, ModelError
from predictor.learned import Learned

__all__ = ["Edit", "ForewordError", "Learned", "ModelError", "Predictor", "Suggestion"]
