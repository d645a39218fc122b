"""Random TeX that changes two macros and a switch, with the values that TeX gives them at each display."""

from layouts import display

_MACROS = [r"\gain", r"\rate"]
_SWITCH = r"\ifsharp"
_GROUPS = [
    ("{", "}"),
    (r"\begingroup", r"\endgroup"),
    (r"\bgroup", r"\egroup"),
    *((rf"\begin{{{name}}}", rf"\end{{{name}}}") for name in ("proof", "quote", "center")),
]


class _Writer:
    """A value is a whole number, or the name of the macro that it expands to. Only \\gain may name \\rate."""

    def __init__(self, random):
        self.random, self.lines, self.labels = random, [], []
        self.groups = [{r"\gain": 1, r"\rate": 2, _SWITCH: False}]

    def value(self, name):
        found = self.groups[-1][name]
        return self.value(found) if isinstance(found, str) else found

    def define(self, is_run):
        name, other = self.random.sample(_MACROS, 2)
        number, flag = self.random.randint(1, 5), self.random.random() < 0.5
        options = [
            (rf"\def{name}{{{number}}}", name, number),
            (rf"\renewcommand{{{name}}}{{{number}}}", name, number),
            (rf"\renewcommand*{name}{{{number}}}", name, number),
            (rf"\gdef{name}{{{number}}}", name, number),
            (rf"\global\def{name}{{{number}}}", name, number),
            (rf"\providecommand{{{name}}}{{{number}}}", name, self.groups[-1][name]),
            (rf"\edef{name}{{{other}}}", name, self.value(other)),
            (rf"\xdef{name}{{{other}}}", name, self.value(other)),
            (r"\def\gain{\rate}", r"\gain", r"\rate"),
            (r"\let\gain\rate", r"\gain", self.value(r"\rate")),
            (rf"\sharp{str(flag).lower()}", _SWITCH, flag),
            (rf"\global\sharp{str(flag).lower()}", _SWITCH, flag),
        ]
        line, target, value = self.random.choice(options)
        self.lines.append(line)
        if is_run:
            for group in self.groups if line.startswith((r"\g", r"\xdef")) else self.groups[-1:]:
                group[target] = value

    def show(self, is_run):
        name = self.random.choice(_MACROS)
        value, local = self.value(name), ""
        if self.random.random() < 0.15:  # a display is a group too
            value = self.random.randint(1, 5)
            local = rf"\def{name}{{{value}}} "
        claimed = self.random.choice([value, value, self.random.randint(1, 5), self.groups[0][r"\rate"], 1])
        self.lines.append(display(self.random, f"{local}{name} a = {claimed} a"))
        if is_run:
            self.labels.append("true" if claimed == value else "false")

    def conditional(self, depth, is_run):
        name, number = self.random.choice(_MACROS), self.random.randint(1, 3)
        test, holds = self.random.choice(
            [
                (r"\iftrue", True),
                (r"\iffalse", False),
                (_SWITCH, self.value(_SWITCH)),
                (r"\unless" + _SWITCH, not self.value(_SWITCH)),
                (rf"\ifnum{name}={number}\relax", self.value(name) == number),
                (rf"\ifnum{name}>{number}\relax", self.value(name) > number),
                (rf"\ifdefined{name}", True),
                (r"\ifx\gain\rate", self.groups[-1][r"\gain"] == self.groups[-1][r"\rate"]),
            ][: 7 if any("newcommand{" in line for line in self.lines) else 8]  # \ifx tells \long macros apart
        )
        self.lines.append(test)
        self.block(depth, is_run and holds)
        if self.random.random() < 0.6:
            self.lines.append(r"\else")
            self.block(depth, is_run and not holds)
        self.lines.append(r"\fi")

    def group(self, depth, is_run):
        opening, closing = self.random.choice(_GROUPS)
        self.lines.append(opening)
        self.groups.append(dict(self.groups[-1]))
        self.block(depth, is_run)
        self.groups.pop()
        self.lines.append(closing)

    def block(self, depth, is_run):
        for _ in range(self.random.randint(1, 3)):
            if depth and self.random.random() < 0.6:
                self.random.choice([self.group, self.conditional])(depth - 1, is_run)
            else:
                self.random.choice([self.define, self.define, self.define, self.show])(is_run)


def scoped_macros(random):
    writer = _Writer(random)
    writer.block(2, is_run=True)
    writer.show(is_run=True)
    return ["% pc: scalar a", r"\def\gain{1} \def\rate{2} \newif\ifsharp", *writer.lines], writer.labels
