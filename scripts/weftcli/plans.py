"""A plan's text as a list of steps whose numbers can be changed. The plugin judges the result."""

from dataclasses import dataclass

OFF = "off"


@dataclass(frozen=True)
class Step:
    name: str
    parameters: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        inside = ";".join(f"{key}={value}" for key, value in self.parameters)
        return f"{self.name}<{inside}>" if inside else self.name

    def values(self, key: str) -> list[str]:
        return [item for name, value in self.parameters if name == key for item in value.split(":")]

    def with_value(self, key: str, position: int, value: int) -> "Step":
        items = self.values(key)
        items[position] = str(value)
        return Step(self.name, tuple((dict(self.parameters) | {key: ":".join(items)}).items()))


# Empty for a nest that is left as it is.
Plan = tuple[Step, ...]


def parse(text: str) -> Plan:
    """Reads the form that the plugin prints."""
    steps = []
    for item in [] if text == OFF else text.split(","):
        name, _, inside = item.removesuffix(">").partition("<")
        pairs = (parameter.partition("=") for parameter in inside.split(";") if parameter)
        steps.append(Step(name, tuple((key, value) for key, _, value in pairs)))
    return tuple(steps)


def to_text(plan: Plan, separator: str = ",") -> str:
    return separator.join(map(str, plan)) or OFF
