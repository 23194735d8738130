"""No claimed extension is forgotten, and what no CPU stack has is tested on a layer that adds it."""

import re
from fnmatch import fnmatchcase

import pytest
from conftest import ROOT

# Their tests do not spell the name out.
TESTED = "cl_khr_*_int32_*_atomics cl_khr_byte_addressable_store cl_khr_il_program"
# docs/suites.md tells users of these.
LEFT_OUT = (
    "cl_exp_* cl_pocl_* cl_nv_* cl_khr_external_* cl_khr_gl_* cl_khr_spir cl_khr_spirv_linkonce_odr "
    "cl_intel_spirv_subgroups cl_intel_bfloat16 cl_intel_sigmoid cl_intel_concurrent_dispatch "
    "cl_intel_devicelib_assert cl_intel_exec_by_local_thread cl_intel_vec_len_hint "
    "cl_intel_device_partition_by_names cl_arm_shared_virtual_memory cl_khr_expect_assume "
    "cl_khr_spirv_no_integer_wrap_decoration cl_ext_image_unorm_int_2_101010 cl_ext_immutable_memory_objects"
)

# See tests/faults/api_features_offered.c.
RIGHT, FAULTY = "api_offers_semaphores", "api_offers_faulty_semaphores"
WRONG_CASES = {
    "api/semaphores/order": "late_signal",
    "api/semaphores/queries": "reference_count",
    "api/extension/pci_bus_info": "address",
}


def read(path):
    return path.read_text()


@pytest.mark.parametrize(("fault", "status"), [(None, "skip"), (RIGHT, "pass"), (FAULTY, "fail")])
def test_semaphores_and_the_pci_address_are_judged(clvet, fault, status):
    outcome = clvet.run(*WRONG_CASES, "--no-rerun", "-j", 1, fault=fault)
    assert outcome.statuses == dict.fromkeys(WRONG_CASES, status)
    if fault == FAULTY:
        assert all(outcome.cases(test)[case] == "wrong_result" for test, case in WRONG_CASES.items())


def test_a_wait_that_holds_nothing_back_has_a_reproducer(clvet):
    case = "api/semaphores/order:late_signal"
    clvet.run(case, "--no-rerun", fault=FAULTY)
    reproducer = clvet.reproducer(case, fault=FAULTY)
    assert (reproducer(fault=FAULTY).code, reproducer(fault=RIGHT).code, reproducer().code) == (1, 0, 2)


def test_every_claimed_extension_is_tested_or_left_out():
    """The baselines record what each stack claims. The tests of the claims name extensions but use none."""
    headers = re.findall(r"# clvet capabilities:(.*)", "".join(map(read, ROOT.glob("ci/baselines/*.csv"))))
    claimed = set(re.findall(r" (cl_\w+)", " ".join(headers)))
    files = [*ROOT.glob("suites/**/*.[ch]"), *ROOT.glob("harness/device/build*.c")]
    used = "".join(read(file) for file in files if file.name not in ("claims.c", "capabilities.c"))
    untested = claimed - set(re.findall(r"cl_\w+", used))
    assert "cl_khr_command_buffer" in claimed
    known = f"{TESTED} {LEFT_OUT}".split()
    assert sorted(e for e in untested if not any(fnmatchcase(e, pattern) for pattern in known)) == []
