"""The hazards that depend most on the driver, again on iris and radeonsi over the simulated GPU.

pytest collects the tests that are imported here. With TEST_DRIVER=iris or radeonsi, all hazards
run on that driver instead.
"""

import pytest

import gpu_rig
from hazards.test_contexts import test_egl_teardown, test_glx  # noqa: F401
from hazards.test_gl_state import (  # noqa: F401
    test_errors, test_program_takes_over_the_elapsed_query)
from hazards.test_process import (  # noqa: F401
    test_no_thread_or_signal_handler_is_added, test_record_survives_an_abrupt_end)


@pytest.fixture(params=gpu_rig.DRIVERS)
def rig_driver(request):
    return request.param
