"""What no CPU stack has is tested on a layer that adds it (tests/faults/api_features_offered.c)."""

import pytest

RIGHT, FAULTY = "api_offers_semaphores", "api_offers_faulty_semaphores"
WRONG_CASES = {
    "api/semaphores/order": "late_signal",
    "api/semaphores/queries": "reference_count",
    "api/extension/pci_bus_info": "address",
}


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
