"""The marks in Markdown prose that the reader acts on."""

from __future__ import annotations

import re

from proofcheck.read.files.tex.defining import DEFINERS
from proofcheck.read.files.tex.macros import DISPLAYS

_ENVIRONMENTS = "|".join(sorted(DISPLAYS | {"aligned", "alignedat", "array", "split", "gathered"}))
_DEFINERS = "|".join(map(re.escape, sorted(DEFINERS, key=len, reverse=True)))
_PARAGRAPH = r"(?:[^\n{stop}]|\n(?![ \t]*\n))"

DEFINITION = re.compile(rf"(?P<physics>\\(?:require|usepackage)\{{physics\}})|(?:{_DEFINERS})(?![A-Za-z])")
MARKUP = re.compile(
    rf"""(?P<comment><!--)
      | (?P<script><script[^>\n]*math/tex;\s*mode=display[^>\n]*>)
      | (?P<shortcode>\{{%-?\s*katex\s+display\s*-?%\}}|\{{\{{<\s*katex\s+display[^>\n]*>\}}\}})
      | <(?P<code>pre|code|script|style|textarea)[\s>]
      | (?P<element></?(?:div|span|p|section|aside|details|template)(?:\s[^<>]{{0,2000}})?>)
      | (?P<liquid>\{{%-?\s*(?:highlight|comment)\b|\{{\{{<\s*highlight\b)
      | (?P<reference>^[ ]{{0,3}}\[[^\]\n^]{{1,100}}\]:[ \t]+(?:\#|<>)[ \t]+["'(][^\n]*)
      | (?P<percent>^[ \t>]*%)
      | (?<!\S)(?P<stray>%+[ \t]*(?i:pc)[ \t]*:)
      | (?P<span>\[(?:[^\[\]\n]|\[[^\[\]\n]{{0,100}}\]){{1,500}}\]\{{[^{{}}\n]{{0,200}}\}})
      | (?P<ticks>`+)
      | (?P<dollars>\$\$)
      | (?P<bracket>\\\\?\[)
      | \\begin\{{(?P<environment>(?:{_ENVIRONMENTS})(?:\\?\*)?)\}}
      | \\begin\{{(?P<verbatim>comment|verbatim|lstlisting|minted)\}}
      | \\(?P<boundary>(?:begin|end)\{{(?:proof|definition|assumption|theorem|lemma|proposition|corollary)\}})
      | (?<!\{{)\{{\{{<\s*include\s+(?P<include>"[^"\n]+"|\S+?)\s*>\}}\}}
      | \{{%-?\s*include(?:_relative|-markdown)\s+(?P<liquid_include>"[^"\n]+"|\S+)\s*-?%\}}
      | \{{\{{\#include\s+(?P<book_include>[^\s{{}}]+)\s*\}}\}}
      | \{{!\s*(?P<bang_include>[^\s!{{}}]+\.\w+)\s*!\}}
      | \{{%-?\s*include\s+"?(?P<site_include>[^\s"{{}}]+\.(?:md|markdown))"?[^%\n]*%\}}
      | \\input\{{(?P<input>[^{{}}\n]+)\}}
      | ^[ \t>]*(?P<snippet>-+8<-+(?:[ \t]+["'][^\n]+["'])?)[ \t]*$
      | (?P<definition>\\(?:require|usepackage)\{{physics\}}|(?:{_DEFINERS})(?![A-Za-z]))
      | (?P<inline>\$(?![\s$]){_PARAGRAPH.format(stop="$")}{{1,2000}}(?<![\s\\])\$(?!\d)
          | \$[ ][^\n$]{{1,500}}\$(?!\$)
          | \\\({_PARAGRAPH.format(stop="")}{{1,2000}}?\\\))
      | \\.""",
    re.VERBOSE | re.MULTILINE,
)
LONE_INCLUDE = re.compile(r'\s*\{\{<\s*include\s+"?([^"\n]+?)"?\s*>\}\}\s*')
# What shows that a stretch which is not read holds a display, in Markdown or reStructuredText.
DISPLAY = re.compile(rf"\$\$|\\\[|\\begin\{{(?:{_ENVIRONMENTS})|[`~:]{{3}} *\{{?math\b|\.\. math::")
DIRECTIVE = re.compile(r"(?:<!---?|%)\s*pc\s*:", re.IGNORECASE)
_FORMULA = re.compile(r"\\(?:[lg]eq?|neq?|frac|sum)(?![A-Za-z])|[≤≥≠]|\$[^$\n]*[=<>][^$\n]*\$|\{\w*math\w*\}")


def holds_mathematics(text: str) -> bool:
    return any(pattern.search(text) for pattern in (DISPLAY, DIRECTIVE, _FORMULA))


def end_of_code_span(text: str, ticks: re.Match[str]) -> int:
    """Backticks that nothing closes are text."""
    span = re.compile(rf"{_PARAGRAPH.format(stop='')}{{0,2000}}?(?<!`){ticks[0]}(?!`)").match(text, ticks.end())
    return span.end() if span else ticks.end()
