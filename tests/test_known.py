"""Which files are skipped. Delivery 1 is a.csv, with the hash "a" and the stamp "1"."""

from dataclasses import replace

import pytest

from ingest.deliveries import Delivery
from ingest.known import Known, Offer

FIRST = Delivery(1, "units", "a.csv", "a.csv", "loaded", "a", "1", target_name="facts")
SECOND = Delivery(2, "units", "a.csv", "a.csv", "loaded", "b", "2", target_name="facts")
NAMED, LYING = Offer("a.csv", "a", "1", is_named=True), Offer("a.csv", "a", "1", is_named=False)
SAVED_AGAIN, MOVED = replace(LYING, stamp="3"), replace(LYING, path="done/a.csv")


def known(*deliveries, request=None, replacing=()):
    return Known({d.delivery_id: d for d in deliveries}, request, replacing, lambda table: table == "facts")


def after(state):
    return replace(FIRST, state=state, successor_id=2), SECOND


@pytest.mark.parametrize(
    ("log", "offer", "is_skipped"),
    [
        (known(FIRST), replace(NAMED, path="copy.csv", stamp="9"), True),
        (known(FIRST, request="replace"), NAMED, True),
        (known(replace(FIRST, state="trial")), LYING, False),
        (known(replace(FIRST, state="held")), NAMED, True),
        (known(replace(FIRST, state="held")), MOVED, True),
        (known(replace(FIRST, state="held")), replace(NAMED, path="copy.csv"), False),
        (known(replace(FIRST, state="undone")), LYING, True),
        (known(replace(FIRST, state="undone")), MOVED, True),
        (known(replace(FIRST, state="undone")), NAMED, False),
        (known(replace(FIRST, state="undone")), SAVED_AGAIN, False),
        (known(*after("replaced")), LYING, True),
        (known(*after("replaced")), NAMED, False),
        (known(*after("extended")), SAVED_AGAIN, True),
        (known(*after("extended"), request="replace"), NAMED, False),
        (known(*after("extended"), replacing=["units"]), SAVED_AGAIN, False),
        (known(*after("extended"), replacing=["units"]), MOVED, True),
        (known(FIRST, replace(SECOND, state="staged")), SAVED_AGAIN, False),
        (known(replace(FIRST, target_name="customers"), request="replace"), NAMED, False),
    ],
)
def test_bytes_are_skipped_while_a_delivery_stands_for_them(log, offer, is_skipped):
    assert bool(log.parts(offer).get("units")) == is_skipped


@pytest.mark.parametrize("state", ["replaced", "extended"])
def test_a_repeated_command_does_not_bring_back_the_file_that_it_corrected(state):
    assert known(*after(state), request="replace").parts(NAMED, offered_with={"a", "b"})["units"]


def test_each_part_of_a_file_stands_alone():
    customers = replace(FIRST, delivery_id=2, source_name="lists")
    assert known(replace(FIRST, state="undone"), customers).parts(NAMED) == {"units": None, "lists": customers}
