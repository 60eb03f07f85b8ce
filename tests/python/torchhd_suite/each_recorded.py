"""A pytest plugin that records each test's body, simulates it and requires its check to pass.

For torchhd's own tests; docs/developing.md says how. One that runs no operation is skipped.
"""

import pytest

import hdcsim


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call():
    with hdcsim.record() as program:
        outcome = yield
    try:
        result = program.run()
    except hdcsim.Error as error:
        if "no operation" in str(error):
            pytest.skip(str(error))
        raise
    assert result.passed, result.json["check"]["mismatches"]
    return outcome
