import pytest
from hypothesis import settings

from predictor import Predictor

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=120)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shipped_model():
    return Predictor.load().model


@pytest.fixture
def english(shipped_model):
    return Predictor(shipped_model)
