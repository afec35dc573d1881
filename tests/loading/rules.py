"""The rules of a load, one delivery and one row at a time. A row is (customer, day, units); None is an empty cell."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Delivery:
    path: str
    rows: list
    request: str | None
    state: str = "staged"
    paths: set = field(default_factory=set)
    sales: dict = field(default_factory=dict)  # position -> the sale that the row stands for
    rejects: dict = field(default_factory=dict)  # position -> reasons
    inserted: list = field(default_factory=list)
    old_values: dict = field(default_factory=dict)
    retired: dict = field(default_factory=dict)  # delivery -> its state before
    held_against: "Delivery | None" = None


class Rules:
    def __init__(self, customers, redelivery, repeats):
        self.customers, self.redelivery, self.repeats = customers, redelivery, repeats
        self.deliveries, self.sales, self.numbered = [], {}, 0

    def stage(self, path, rows, request):
        self.deliveries.append(Delivery(path, rows, request, paths={path}))

    def run(self):
        for delivery in self.with_state("loaded", "held")[::-1]:
            if delivery.request == "undo":
                self.undo(delivery)
        while any(self.step(delivery) for delivery in self.with_state("staged", "held", "loaded")):
            pass

    def step(self, delivery):
        """Return whether anything loaded, after which the earlier deliveries get another turn."""
        if delivery.state != "loaded":
            return self.decide(delivery)
        waiting, delivery.rejects = sorted(delivery.rejects), {}
        self.insert(delivery, self.screen(delivery, waiting))
        return len(delivery.rejects) < len(waiting)

    def with_state(self, *states):
        return [delivery for delivery in self.deliveries if delivery.state in states]

    def open_rejects(self):
        return [(d, position, why) for d in self.with_state("loaded", "held") for position, why in d.rejects.items()]

    def faults(self, row):
        return ["missing_value"] * (row[2] is None) + ["unknown_key"] * (row[0] not in self.customers)

    def sound(self, delivery):
        return [row for row in delivery.rows if not self.faults(row)]

    def decide(self, new):
        sound, how = self.sound(new), new.request or self.redelivery
        earlier, is_doubtful = self.predecessors(new, how)
        owned = [old.sales[position] for old in earlier for position in sorted(old.sales)]
        kept = {}
        for sale in sorted(owned):
            free = [at for at, row in enumerate(new.rows) if row == self.sales[sale] and at not in kept]
            kept |= {free[0]: sale} if free else {}
        lacking = [sale for sale in owned if sale not in kept.values()]

        if how == "append" and (lacking or not owned):
            earlier, kept, lacking = [], {}, []
        elif lacking and new.rows and not sound:
            return self.hold(new, earlier, rejects={at: self.faults(row) for at, row in enumerate(new.rows)})
        elif new.request != "replace" and (
            (lacking and (how == "hold" or not new.rows or is_doubtful))
            or any(self.deliveries.index(old) > self.deliveries.index(new) for old in earlier)
            or (not earlier and new.held_against and new.held_against.state != "undone")
        ):
            return self.hold(new, earlier, rejects={})

        new.state, new.sales, new.rejects = "loaded", kept, {}
        fresh = self.screen(new, [at for at in range(len(new.rows)) if at not in kept])
        for sale in lacking:
            new.old_values[sale] = self.sales.pop(sale)
            for at in [at for at in fresh if new.rows[at][:2] == new.old_values[sale][:2]][:1]:
                fresh.remove(at)
                new.sales[at], self.sales[sale] = sale, new.rows[at]
        self.insert(new, fresh)
        new.paths = new.paths.union(*(old.paths for old in earlier))
        for old in earlier + [held for held in self.with_state("held") if self.overtakes(new, held, how)]:
            new.retired[old], old.state = old.state, "retired"
        return True

    def predecessors(self, new, how):
        loaded = self.with_state("loaded") if new.request != "append" else []
        repeated = [
            old
            for old in loaded
            if 2 * sum(self.sales[sale] in new.rows for sale in old.sales.values()) > len(old.sales)
        ]
        namesakes = [old for old in loaded if new.path in old.paths]
        if not namesakes or set(namesakes) & set(repeated) or self.is_stranger(new, namesakes[-1], how):
            return repeated, False
        return [old for old in loaded if old in repeated or old is namesakes[-1]], namesakes[-1].path != new.path

    def is_stranger(self, new, old, how):
        """Whether a delivery that loaded nothing shares no more than its path with a new one."""

        def as_read(row):
            return row[0] if row[0] in self.customers else None, *row[1:]

        pairs = zip(map(as_read, old.rows), map(as_read, new.rows), strict=False)
        comes_back = any(all(was in (None, now) for was, now in zip(*pair, strict=True)) for pair in pairs)
        return not (old.sales or how == "replace" or comes_back or set(self.sound(old)) & set(new.rows))

    def overtakes(self, new, held, how):
        sound = self.sound(held)
        if new.request == "append" or self.deliveries.index(held) > self.deliveries.index(new):
            return False
        is_next_version = new.path == held.path and (how == "replace" or (how == "hold" and not sound))
        return is_next_version or 2 * sum(row in new.rows for row in sound) > len(sound)

    def hold(self, new, earlier, rejects):
        new.state, new.rejects, new.held_against = "held", rejects, earlier[-1] if earlier else new.held_against
        return False

    def screen(self, delivery, positions):
        """Reject what can't load, and return the other positions."""
        seen, fresh = list(self.sales.values()), []
        for at in positions:
            row = delivery.rows[at]
            if reasons := self.faults(row) or ["duplicate"] * (row in seen and self.repeats == "reject"):
                delivery.rejects[at] = reasons
            else:
                seen.append(row)
                fresh.append(at)
        return fresh

    def insert(self, delivery, positions):
        for at in positions:
            self.numbered += 1
            self.sales[self.numbered], delivery.sales[at] = delivery.rows[at], self.numbered
            delivery.inserted.append(self.numbered)

    def undo(self, delivery):
        delivery.state = "undone"
        others = [row for sale, row in self.sales.items() if sale not in delivery.sales.values()]
        for sale in [*delivery.inserted, *delivery.old_values]:
            self.sales.pop(sale, None)
        self.sales |= {
            sale: row for sale, row in delivery.old_values.items() if row not in others or self.repeats == "load"
        }
        for old, old.state in delivery.retired.items():
            for at in [at for at, sale in old.sales.items() if sale not in self.sales]:
                del old.sales[at]
                old.rejects[at] = ["duplicate"]
