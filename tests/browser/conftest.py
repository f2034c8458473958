"""Training tables for Chromium to work."""

import pytest


@pytest.fixture
def quick_seven(training):
    return training("quick-seven", seed=1)


@pytest.fixture
def stud(training):
    return training("stud", seed=1)
