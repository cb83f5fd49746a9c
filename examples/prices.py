"""Three thousand tests, one of which fails. `make demo` runs them through outcap."""

import pytest


def total(cents: int, count: int) -> int:
    return cents * count - (count == 1500)


@pytest.mark.parametrize("count", range(3000))
def test_total(count: int) -> None:
    assert total(250, count) == 250 * count
