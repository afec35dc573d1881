"""Random histories, played side by side in one warehouse and compared with the plain rules after every run.

For a longer run:
INGEST_TEST_HISTORIES=200 INGEST_TEST_RUNS=12 INGEST_TEST_SEED=2 pytest tests/loading/test_histories.py
"""

import os
import random
from collections import defaultdict

import pytest

from tests.loading.rules import Rules
from tests.support.site import HEADER, sale

HISTORIES = int(os.environ.get("INGEST_TEST_HISTORIES", 25))
RUNS = int(os.environ.get("INGEST_TEST_RUNS", 5))
SEED = int(os.environ.get("INGEST_TEST_SEED", 1))


class History:
    """Its files lie in a folder of its own, and its sales carry its number as their dollars."""

    def __init__(self, number, redelivery, repeats):
        self.number, self.random = number, random.Random(f"{SEED} {number} {redelivery}")
        self.late_customer = f"L{number}"
        self.rules = Rules({"C1", "C2"}, redelivery, repeats)
        self.sales_numbers = {}

    def new_row(self):
        pick = self.random.choice
        return pick(["C1"] * 4 + ["C2", self.late_customer]), pick([1, 2]), pick([None, *range(1, 9)])

    def next_file(self):
        pick, earlier = self.random.choice, self.rules.deliveries[-3:]
        path, rows = pick("abc"), [self.new_row() for _ in range(pick([0, 1, 2, 3, 4, 5, 6]))]
        if earlier and self.random.random() < 0.75:
            base = pick(earlier)
            path, rows = pick([base.path[-5]] * 3 + [path]), list(base.rows)
            for change in self.random.sample(["mend", "add", "reorder", "drop", "correct"], pick([1, 1, 2])):
                if change == "mend":
                    rows = [(customer, day, units or pick(range(1, 9))) for customer, day, units in rows]
                elif change == "add" or not rows:
                    rows.append(self.new_row())
                elif change == "reorder":
                    self.random.shuffle(rows)
                elif change == "drop":
                    rows.remove(pick(rows))
                else:
                    at = self.random.randrange(len(rows))
                    rows[at] = (*rows[at][:2], pick(range(1, 12)))
        return f"{self.number}/{path}.csv", rows, pick([None] * 4 + ["replace", "replace", "append"])

    def decide_something(self, ids):
        """What a person might do between runs. Returns the SQL for it."""
        roll, choices = self.random.random(), self.rules.with_state("loaded", "held")
        if roll < 0.15 and self.late_customer not in self.rules.customers:
            self.rules.customers.add(self.late_customer)
            return [f"insert into sscustomer values ('{self.late_customer}', 'n', 'p', 's', 'c', 's', 'z', 'n')"]
        if roll < 0.55 and choices:
            delivery = self.random.choice(choices)
            delivery.request = self.random.choice(["undo"] + ["replace", "append"] * 2 * (delivery.state == "held"))
            number = ids[self.number][self.rules.deliveries.index(delivery)]
            return [f"update ingest_deliveries set request = '{delivery.request}' where delivery_id = {number}"]
        return []

    def compare(self, sales, rejects, held, ids):
        story = [(d.path, d.rows, d.request, d.state) for d in self.rules.deliveries]
        numbers = dict(zip(self.rules.deliveries, ids, strict=True))
        assert sorted(sales.values()) == sorted(self.rules.sales.values()), story
        assert sorted(held) == [numbers[delivery] for delivery in self.rules.with_state("held")], story
        expected = [(numbers[d], at + 2, reason) for d, at, reasons in self.rules.open_rejects() for reason in reasons]
        assert sorted(rejects) == sorted(expected), story
        # A sale keeps its number for life, and no number is used twice.
        for identity, row in sorted(self.rules.sales.items()):
            if identity not in self.sales_numbers:
                unused = set(sales) - set(self.sales_numbers.values())
                self.sales_numbers[identity] = min(number for number in unused if sales[number] == row)
            assert sales.get(self.sales_numbers[identity]) == row, story


def by_history(site, query):
    found = defaultdict(list)
    for history, *rest in site.sql(query):
        found[int(str(history).split("/")[0].split(".")[0])].append(rest[0] if len(rest) == 1 else tuple(rest))
    return found


def deliver(site, histories):
    files = defaultdict(list)
    for history in histories:
        path, rows, request = history.next_file()
        history.rules.stage(path, rows, request)
        # The last header makes every version's bytes differ.
        cells = [[*sale(units, history.number, who, day=f"2024-01-0{day}"), ""] for who, day, units in rows]
        files[request].append(site.write(path, cells, [*HEADER, f"v{history.number}-{len(history.rules.deliveries)}"]))
    for request, paths in files.items():
        site.ingest(*paths, *([f"--{request}"] if request else []))


@pytest.mark.parametrize(
    ("database", "redelivery", "repeats"),
    [("duckdb", "hold", "reject"), ("postgres", "replace", "reject"), ("duckdb", "append", "load")],
)
def test_the_warehouse_follows_the_rules(site, redelivery, repeats):
    site.adopt().declare(redelivery=redelivery, repeats=repeats)
    histories = [History(number, redelivery, repeats) for number in range(1, HISTORIES + 1)]
    ids = {}
    for run in range(RUNS):
        site.sql("select 1", *(sql for history in histories for sql in history.decide_something(ids)))
        deliver(site, [history for history in histories if history.random.random() < 0.8])
        if run % 2 == 0:
            deliver(site, [history for history in histories if history.random.random() < 4 / HISTORIES])

        site.dbt("run", "--select", "+sales_rejects" if run == 0 else "sssales")

        ids = by_history(site, "select file_path, delivery_id from ingest_deliveries order by delivery_id")
        sales = by_history(site, "select salesdollar, salesno, custid, timeno, salesunits from sssales")
        rejects = by_history(site, "select file_path, delivery_id, source_row, reason from sales_rejects")
        held = by_history(site, "select file_path, delivery_id from ingest_deliveries where state = 'held'")
        for history in histories:
            history.rules.run()
            number = history.number
            history.compare({no: tuple(row) for no, *row in sales[number]}, rejects[number], held[number], ids[number])
    site.dbt("test", "--select", "every_row_is_accounted_for")
