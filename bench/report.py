"""The result of a benchmark, as a table and as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

TFCPP = "tfcpp"


@dataclass(frozen=True)
class Race:
    name: str
    seconds: Mapping[str, Sequence[float]]
    """Each side's time in each round."""
    reference: str
    """The peer that is TensorFlow."""
    start_seconds: tuple[float, float] | None = None
    """From the file to the first result. Like the memory, it is ours and the reference's."""
    peak_bytes: tuple[int, int] | None = None
    share_of_peak: float | None = None

    def peers(self) -> list[str]:
        return [side for side in self.seconds if side != TFCPP]

    def speed_up(self, peer: str) -> float:
        return median(theirs / ours for ours, theirs in zip(self.seconds[TFCPP], self.seconds[peer], strict=True))

    def fastest_peer(self) -> str:
        return min(self.peers(), key=self.speed_up)

    def ratio(self) -> float:
        return self.speed_up(self.fastest_peer())

    def as_json(self) -> dict[str, object]:
        return {
            "workload": self.name,
            "ours_ms": median(self.seconds[TFCPP]) * 1e3,
            "peers_ms": {peer: median(self.seconds[peer]) * 1e3 for peer in self.peers()},
            "ratio": self.ratio(),
            "share_of_peak": self.share_of_peak,
        }


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.3g}" if seconds < 0.1 else f"{seconds * 1e3:.0f}"


def markdown(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (titles, ["---"] * len(titles), *rows))


def cells(race: Race) -> dict[str, str]:
    row = {f"{side}, ms": milliseconds(median(times)) for side, times in race.seconds.items()}
    row["Against the fastest"] = f"**{race.ratio():.2f}x**"
    if len(race.peers()) > 1:
        row[f"Against {race.reference}"] = f"{race.speed_up(race.reference):.2f}x"
    if race.share_of_peak is not None:
        row["Share of peak"] = f"{race.share_of_peak:.0%}"
    if race.start_seconds:
        row["First result, ms"] = " / ".join(map(milliseconds, race.start_seconds))
    if race.peak_bytes:
        row["Memory, MB"] = " / ".join(f"{size / 1e6:.0f}" for size in race.peak_bytes)
    return row


def table(title: str, races: Sequence[Race]) -> str:
    rows = {f"`{race.name}`": cells(race) for race in races}
    if len(races) > 1:
        rows["Geometric mean"] = {"Against the fastest": f"**{geometric_mean(map(Race.ratio, races)):.2f}x**"}
    columns = [column for row in rows.values() for column in row]
    sides = {side for race in races for side in race.seconds}
    titles = sorted(dict.fromkeys(columns), key=lambda column: column.removesuffix(", ms") not in sides)
    return markdown([title, *titles], ([name, *(row.get(t, "") for t in titles)] for name, row in rows.items()))
