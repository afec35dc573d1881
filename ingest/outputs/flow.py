"""Lays out the report's picture: rows run from their files through the checks, and rejects fall out below."""

from dataclasses import dataclass, field

WIDTH, TOP, TRUNK = 1060, 44, 130
FILES_X, JOIN_X, FORK_X, ENDS_X = 190, 280, 880, 945
# One row among a million must still show, and every label needs its lines.
THINNEST, PITCH, FALL = 2.0, 40, 56


@dataclass
class Band:
    """A ribbon, and where its label stands."""

    label: str
    count: int
    outline: str
    x: float
    y: float


@dataclass
class Flow:
    files: list[Band] = field(default_factory=list)
    checks: list[Band] = field(default_factory=list)
    ends: list[Band] = field(default_factory=list)
    trunk: str = ""
    floor: float = 0
    height: float = 0


def lay_out(files: list[tuple[str, int]], checks: list[tuple[str, int]], ends: list[tuple[str, int]]) -> Flow:
    """Each list has labels and counts. The files' rows equal those that the checks stop and those that reach an end."""
    scale, flow = TRUNK / max(sum(count for _, count in files), 1), Flow()
    flow.files = _fan(files, scale, JOIN_X, FILES_X)
    flow.ends = _fan(ends, scale, FORK_X, ENDS_X)
    flow.floor = TOP + TRUNK + FALL
    flow.height = max([flow.floor + 50, *(band.y + PITCH for band in flow.files + flow.ends)])
    step, bottom = (FORK_X - JOIN_X) / len(checks), float(TOP + TRUNK)
    flow.trunk = f"M{FORK_X},{TOP}H{JOIN_X}V{bottom}"
    for position, (label, count) in enumerate(checks):
        x, size = JOIN_X + step * (position + 0.4), max(count * scale, THINNEST)
        top, reach = bottom - size, 10 + min(size, step * 0.5)
        outline = (
            f"M{x:.1f},{top:.1f}q{reach:.1f},0 {reach:.1f},{size + 10:.1f}V{flow.floor}"
            f"H{x + 10:.1f}V{bottom + 10:.1f}q0,-10 -10,-10Z"
        )
        flow.checks.append(Band(label, count, outline if count else "", round(x, 1), round(bottom, 1)))
        bottom -= count * scale
        flow.trunk += f"H{x:.1f}V{bottom:.1f}"
    flow.trunk += f"H{FORK_X}Z"
    return flow


def _fan(counts: list[tuple[str, int]], scale: float, packed_x: float, spread_x: float) -> list[Band]:
    """Ribbons that lie side by side at the trunk, and apart at their labels."""
    bands, packed, spread, middle = [], float(TOP), TOP - 14.0, (packed_x + spread_x) / 2
    for label, count in counts:
        size = max(count * scale, THINNEST)
        room = max(size + 20, PITCH)
        top = spread + (room - size) / 2
        outline = (
            f"M{packed_x},{packed:.1f}C{middle},{packed:.1f} {middle},{top:.1f} {spread_x},{top:.1f}v{size:.1f}"
            f"C{middle},{top + size:.1f} {middle},{packed + size:.1f} {packed_x},{packed + size:.1f}Z"
        )
        bands.append(Band(label, count, outline if count else "", spread_x, round(spread + room / 2, 1)))
        packed, spread = packed + count * scale, spread + room
    return bands
