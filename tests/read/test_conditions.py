"""Conditions, premises and words in a display are read whole or not at all. Each row has its right verdicts."""

import pytest

from proofcheck.check import check_document
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_text

AB = "scalar a, b, c"
P, R, U, X = "proved", "refuted", "unknown", "unread"

ALTERNATIVES = [
    (AB, r"a b = 0 \quad \text{if } a = 0 \text{ or } b = 0", [P]),
    (AB, r"a = 0 \quad \text{if } a = 0 \text{ or } b = 0", [R]),
    (AB, r"a = 0 \quad \text{if $a = 0$ or if $b = 0$}", [R]),
    (AB, r"a = 0 \quad \text{when } a = 0 \lor b = 0", [R]),
    (AB, r"a = 0 \quad \text{if } (a = 0) \text{ or } (b = 0)", [R]),
    (AB, r"a = 0 \quad (a = 0 \text{ or } b = 0)", [R]),
    (AB, r"a &> 0 \quad \text{if } a > 1 \\ &\text{or } a < -1", [R]),
    (AB, r"a^2 = 1 \quad \text{for } a = 1 \text{ and } a = -1", [P]),
    (AB, r"a = 1 \quad \text{for } a = 1, \; a = -1", [R]),
    (AB, r"a = 1 \quad \text{for } a = 1 \text{ and for } a = -1", [R]),
    (AB, r"a = 1 \quad \text{for } a = \pm 1", [R]),
    (AB, r"a = 1 \quad \text{for } a = 1 \text{ or } -1", [R]),
    (AB, r"a^2 \le 4 \quad \text{for } a = 0, 1, 2", [P]),
    (AB, r"a \le 1, \quad a \in \{0, 1, 2\}", [R]),
    (AB, r"a^2 > 4 \quad \text{for } a > 1 \text{ and } a < -1", [R]),
    (AB, r"a^2 > 1 \quad \text{for } a > 1 \text{ and } a < -1", [P]),
    (AB, r"a = 0 \quad \text{for } a \ge 0 \text{ and } a \le 0", [U]),
    (AB, r"a = 7 \quad \text{for } a > b \text{ and } b > a", [U]),
    (AB, r"a > 0 \quad \text{if } a > 0 \text{ and } b > 0 \text{ or } c > 0", [U]),
    (AB, r"a > 0 \quad \text{if } a > 0 \text{ and } (b > 0 \text{ or } c > 0)", [P]),
    (AB, r"a \ge 0 \quad \forall a \in [0, 1] \cup [-2, -1]", [R]),
    (AB, r"a > 5 \quad \text{if $a > 0$, $b > 0$}", [R]),
    (AB, r"a = 0 \quad if \quad a = 0 \; or \; b = 0", [R]),
    (AB, r"a + b = 0 \text{ for } a = 0 \text{ and for } b = 0", [U]),
    (AB, r"a + b &= 0 && \text{if } a = 0 \\ & && \text{if } b = 0", [U]),
    (AB, r"a = 0 \text{ for } a = 0, b = 1 \text{ or } a = 1, b = 0", [U, U, U, U]),
    (AB, r"a \ge 1 \text{ for } a > 1 \text{ and otherwise}", [U]),
    (AB, r"a \ge 1 \text{ for } a \in [0, 2] \text{ and } a \in [1, 3]", [U]),
]
NEGATIONS = [
    (AB, r"a \ne 1 \quad \text{except for } 0 \le a < 2 \vee -2 \le b < 0", [U]),
    (AB, r"a \ne 0 \quad \text{unless } a = 1 \text{ and } a \le 3", [U]),
    (AB, r"a \le c \quad \text{for a constant } c > 0", [U]),
    (AB, r"|a| = -a \quad \text{if not } a \ge 0", [P]),
    (AB, r"|a| = a \quad \text{unless } a \ge 0", [R]),
    (AB, r"|a| = a \quad \text{unless } a < 0", [P]),
    (AB, r"a^2 > 0 \quad \text{except for } a = 0", [P]),
    (AB, r"a^2 \le a \quad \text{if } a \notin [0, 1]", [R]),
    (AB, r"a^2 > a \quad \text{if } a \not\in [0, 1]", [P]),
    (AB, r"|a| = a \quad \text{if } \neg (a \ge 0)", [R]),
    (AB, r"|a| = a \quad \text{if } a \ge 0 \text{ is false}", [U]),
    (AB, r"|a| = a \quad \text{if } a \text{ is not negative}", [P]),
    (AB, r"a^2 > 0 \quad \forall a \in \mathbb{R} \setminus \{0\}", [P]),
    (AB, r"a = a \quad \text{does not hold}", [U]),
    (AB, r"a \ge 0 \not\Rightarrow a \ge 1", [U, U]),
    (AB, r"a^2 \not\equiv a", [U]),
    (AB, r"|a| = a \text{ if } a \ge 0, \quad |a| = -a \text{ otherwise}", [P, U]),
    (AB, r"c \le a \quad \exists c \in (0, a]", [U]),
    (AB, r"a \le c \quad \text{for some } c > 0", [U]),
    (AB, r"c = c \quad \text{for some } c \text{ with } c^2 < 0", [U]),
    ("integer n", r"n \ne n + 2 \quad \pmod 2", [X]),
    ("integer n", r"n \ne n + 2 \quad \text{modulo } 2", [U]),
]
SETS = [
    ("scalar n", r"n < -1 \quad \forall n \in \mathbb{Z}, \; 1 = n", [R]),
    ("integer n", r"n^2 \ge n \quad \forall n \in [0, 1]", [U]),
    ("integer n", r"n \ge 1 \quad \forall n \in [-2, 1]", [R]),
    ("integer n", r"2^n \ge 1 \quad \forall n \in [0, 3]", [P]),
    (r"scalar n \in \mathbb{Z}_{>0}", r"n^2 \ge 1 \ge n", [P, R]),
    (r"index k \in \{1, \dots, N\}", r"1 \le k \le N < k", [P, P, R]),
    (r"scalar x \in \mathbb{R}_+", r"|x| = x > 0", [P, U]),
    (r"scalar q \in [0, 1]^c", r"q^2 \le q", [U]),
    ("integer n", r"n^2 \ge n \quad \forall n \in \{1/2, 2\}", [R]),
    ("dimension n", r"n \ge 1 \quad \forall n \in \mathbb{Z}", [U]),
    ("scalar x > 0", r"x > 0 \quad \text{for } -\infty < x < \infty", [U]),
    ("scalar x", r"x^2 \ge 0 \quad (x \text{ complex})", [U]),
    ("index k\ninteger N", r"k \ge 2 N \quad \text{for } k = 2 N, \dots, N", [R]),
    ("index k\ninteger N, j", r"k \ge N \quad \text{for } k = N, \dots, j + 1", [U]),
    ("index n", r"n \ge 0 \quad \forall n \in (-\infty, 2]", [R]),
    ("integer n", r"n \ge 0 \quad \text{for } -3 \le n \le 3", [U]),
    ("integer n", r"n \ge 1, \quad n = 1, 2, 3", [P]),
    ("index k\ninteger n", r"k \ge 1, \quad k = 1..n", [U, X]),
    ("scalar x > 0", r"\forall_{x \in \mathbb{R}} \; x > 0", [R]),
    ("scalar x > 0", r"x > 0 \quad \text{on } \mathbb{R}", [U]),
    ("integer n", r"n \ge 0 \quad \text{for all integers } n", [R]),
    ("integer n", r"n^2 \ge n \quad \forall n \in \mathbb{R}", [R]),
    ("integer n", r"n \ge 0 \quad \text{for every real } n", [R]),
    (r"integer n \ge 5", r"n \ge 5, \quad n \in \mathbb{N}", [R]),
    ("integer n", r"n \ge 1, \quad n \in \mathbb{N}", [U]),
    (r"integer n \ge 1", r"n \ge 1, \quad n \in \mathbb{N}", [P]),
    ("scalar n", r"n \ge 1 \quad \text{for all positive integers } n", [P]),
    ("scalar n", r"n^2 \ge n \quad \text{if $n$ is an integer}", [P]),
    ("scalar n", r"n \ge 1 \quad (n \in \mathbb{Z}^+)", [P]),
    ("scalar n", r"n \ge 2 \quad (n \in \mathbb{N}^*)", [R]),
    ("scalar x > 0", r"|x| = x \quad \forall x \in \mathbb{R}", [R]),
    ("scalar x > 0", r"|x| = x \quad \forall x", [P]),
    ("scalar x > 0", r"|x| = x \quad \text{for } x \in [-1, 1]", [R]),
    ("scalar x > 0", r"|x| = x \quad \text{for } x < 0", [U]),
    ("scalar x > 0", r"|x| = x \quad \forall x \in S", [U]),
    ("scalar 0 < x < 1", r"x^2 \le x \quad \forall x \ge 0", [R]),
    ("scalar x\nassume x \\ge 1", r"x \ge 0 \quad \forall x \in \mathbb{R}", [R]),
    ("scalar x, y\nassume x + y = 1", r"y \ge 0 \quad \text{if } x \in [0, 1]", [P]),
    ("scalar x", r"x^2 \ge 0 \quad \forall x \in \mathbb{C}", [U]),
    ("scalar x", r"x > 0 \quad \forall x \in \mathbb{R}_+", [U]),
    ("scalar x", r"x > 0 \quad \forall x \in \mathbb{R}_{++}", [P]),
    ("scalar x", r"x \le 0 \quad \forall x \in \mathbb{R}^{-}", [P]),
    ("scalar x", r"x \le 1 \quad \forall x \in \overline{[0, 1]}", [U]),
    ("scalar x", r"x \le 1 \quad \forall x \in [0, 1] + [0, 1]", [U]),
    ("scalar x, y", r"x y = y x \quad \forall x, y \in \mathbb{R}^{n \times n}", [U]),
    ("vector x", r"\|x\| \le \|x\|_1 \quad \forall x \in \mathbb{R}^n", [P]),
    ("vector x", r"\|x\|_1 \le \|x\| \quad \forall x \in \mathbb{R}^n", [R]),
    ("vector x", r"\|x\|_1 \le 2 \|x\| \quad \forall x \in \mathbb{R}^2", [U]),
    (r"small \epsilon", r"\epsilon \le 1 \quad \forall \epsilon > 0", [U]),
    ("index k \\ge 1\nscalar x_k\nassume x_k \\ge 0", r"x_k \ge 0, \quad k = 0, 1, 2, \dots", [R]),
    ("index k \\ge 1\nscalar x_k\nassume x_k \\ge 0", r"x_k \ge 0, \quad k = 2, 3, \dots", [P]),
    ("index 1 \\le k \\le N\nscalar x_k\nassume x_k \\ge 0", r"x_k \ge 0, \quad k = N, N - 1, \dots, 1", [P]),
    ("index 1 \\le k \\le N\nscalar x_k\nassume x_k \\ge 0", r"x_k \ge 0 \quad \forall k \in [N]", [P]),
    ("index 1 \\le k \\le 5", r"k \le 5 \quad \forall k \ge 1", [U]),
    ("index k", r"k \ne 4, \quad k = 1, 3, \dots, 9", [P]),
    ("index k\ninteger n", r"k \ne 2, \quad k = 1, 3, \dots, 2 n + 1", [U]),
    ("scalar t", r"t^2 \ge t, \quad t = 0, 0.1, \dots, 1", [U]),
    (r"scalar n \in \mathbb{Z}", r"n^2 \ge n \ge 0", [P, R]),
    ("scalar n\nassume n \\in \\mathbb{N}", r"n^2 \ge n \ge 0", [P, P]),
]
REACH = [
    (AB, r"\forall a \ge 0, \; a^2 \ge 4, \quad a \ge 2", [U, U]),
    (AB, r"a \ge 1, \quad \text{while for } a \ge 1, \ a^2 \ge 1", [R, P]),
    (AB, r"\text{If } a \ge 0: |a| = a, \quad |a| = a \text{ otherwise}", [P, U]),
    (AB, r"|a b| \le 1 \quad \text{if } |a|, |b| \le 1", [P]),
    (AB, r"a + b = 0 \quad \text{for both } a = 0 \text{ and } b = 0", [U]),
    ("index k, j\ninteger N", r"k + j \le 2 N, \quad 1 \le k, j \le N", [P, U, U]),
    (AB, r"a^2 &> 0 && (a \ne 0) \quad \text{by } \eqref{eq:a}", [P]),
    (AB, r"a^2 &> 0 && \text{by Lemma 2} \quad (a \ne 0)", [P]),
    (AB, r"a &> 0 && (\neg (a \le 1))", [P]),
    (AB, r"a &\le 1 \\ &\text{if } 0 \le a, b \le 1", [P]),
    (AB, r"&\text{if } a > 1, a > 0 \\ &\text{if } a < 0, a < -1", [P, R]),
    (AB, r"a b &\ge 0 && \text{if } a \ge 0, \\ & && b \ge 0", [P]),
    (AB, r"a &\ge 1 && \text{if } a \ge 1 \\ & && \quad - b^2", [U]),
    (AB, r"a + c &= b + 1 \\ \text{where } b &= a - 1, \\ c &= 0", [U, U]),
    (AB, r"a \le 1 \quad \text{for } 0 \le a \le b, c \le 1", [U]),
    (AB, r"a^2 \le 1, \quad |a| < 1", [U, R]),
    (AB, r"a b \ge 0, \quad a, b \ge 0", [U, U]),
    (AB, r"a \ge 1 \quad (\iff a - 1 \ge 0)", [R]),
    (AB, r"\forall a > 0: |a| = a, \quad |a| = a \quad \forall a \in \mathbb{R}", [P, U]),
    (AB, r"|a| &\ge a \\ \intertext{and for positive $a$ we get} a^3 &\ge 0", [P, U]),
    (AB, r"a \le a - 1 \quad \text{(drop the negative term)}", [R]),
    (AB, r"a = a + a^2 \quad \text{(neglecting higher-order terms)}", [U]),
    ("index k\nscalar x_k", r"\sum_{k=0}^2 x_k \ge 0 \text{ if } x_k \ge 0", [U]),
    (AB, r"a b > 0 \quad \text{if } 0 < a, b", [P]),
    (AB, r"a b c \le 1 \quad (0 \le a, b, c \le 1)", [P]),
    (AB, r"a b > 0 \quad \text{for positive } a, b", [P]),
    (AB, r"a b \le 1 \quad \text{if } 0 \le a, \quad b \le 1", [U, U]),
    (AB, r"a^2 \le a \quad \text{($0 \le a \le 1$)}", [P]),
    (AB, r"a^2 \le a \ (0 \le a \le 1)", [P]),
    (AB, r"a^2 &\le a && [0 \le a \le 1] \\ &\le 1", [P, P]),
    (AB, r"(a \ge 0) \quad |a| = a", [P]),
    (AB, r"|a| &= a && (a \ge 0) \\ &= 2 a && (a \le 0)", [U, U]),
    (AB, r"\text{If } a \ge 0, \text{ then } |a| = a; \quad \text{if } a < 0, \text{ then } |a| = a", [P, R]),
    (AB, r"\text{if } a \ge 0: |a| = a, \quad \text{if } a < 1: |a| = a", [P, R]),
    (AB, r"\text{if } a \ge 0, |b| \le a, \text{ then } b \le a", [P]),
    (AB, r"|a| = a \text{ if } a \ge 0, \quad |a| = a \text{ if } a \le 0", [P, R]),
    (AB, r"\forall a \ge 0: \quad |a| &= a \\ a^3 &\ge 0", [P, U]),
    (AB, r"|a| = a, \quad a^3 \ge 0 \quad \text{if } a \ge 0", [U, P]),
    (AB, r"|a| = 2 a, \quad a^3 \ge 0 \quad \text{if } a \ge 0", [R, P]),
    (AB, r"|a| &= a \\ &\text{if } a \ge 0, \\ a^3 &\ge 0", [U, U]),
    (AB, r"&\text{If } a \ge 0 \text{ then} \\ &|a| = a", [P]),
    (AB, r"|a| = a \quad \text{(by definition)} \quad \text{if } a \ge 0", [P]),
    (AB, r"|a| = a \quad \text{by definition, if } a \ge 0", [U]),
    (AB, r"|a| = a \tag{if $a \ge 0$}", [U]),
    (AB, r"|a| \overset{a \ge 0}{=} a", [U]),
    (AB, r"|a| = a \quad (a \text{ positive})", [P]),
    (AB, r"|a| = a \quad \text{($a$ positive)}", [U]),
    (AB, r"|a| = a \quad \text{(in the right half)}", [U]),
    (AB, r"|a| = a \quad \text{(gnarly regime)}", [U]),
    (AB, r"|a| = a \quad \text{(triangle inequality)}", [R]),
    ("matrix A, B\nsymmetric A", r"B^\top = B \quad \text{($B$ symmetric)}", [U]),
    ("matrix A, B\nsymmetric A", r"A^\top = B \quad \text{($A$ symmetric)}", [R]),
    ("scalar x, y\nmap f: scalar -> scalar", r"f(y) \ge 0 \quad \text{where } f(x) = x^2", [U]),
    ("index k\nscalar x_k", r"x_0 + x_1 \ge 0 \quad \text{if } x_k \ge 0", [U]),
    ("index k\nscalar x_k", r"x_k + x_{k+1} \ge 0 \quad \text{if } x_k \ge 0 \text{ for all } k", [U]),
]
ARROWS = [
    (AB, r"a \ge 1 \\ \Downarrow \\ a^2 \ge 1", [U, P]),
    (AB, r"a = 0 \text{ and/or } b = 0 \implies b = 0", [U, U, R]),
    (AB, r"a = 0 \quad (\text{or } b = 0) \implies a = 0", [U, U]),
    (AB, r"a = 0 \; \vee \; b = 0 \implies a b = 0", [U, U, P]),
    (AB, r"a = 0 \vee b = 0 \implies a = 0", [X, X, U]),
    (AB, r"a > 0 &\implies |a| = a \\ \text{otherwise} &\implies |a| = a", [U, P, U]),
    (AB, r"a > 1 \overset{b > 0}{\implies} a b > 0", [U, U]),
    (AB, r"a > 1 \implies & a > 0 \\ & a^2 > 1", [U, P, U]),
    (AB, r"a &\ge 1 \\ b > 0 &\implies a > 0", [U, U, U]),
    (AB, r"a \ge 0: \quad |a| = a", [U, U]),
    (AB, r"a = 0 \text{ or } b = 0 \implies a b = 0", [U, U, P]),
    (AB, r"a = 0 \lor b = 0 \Rightarrow b = 0", [U, U, R]),
    (AB, r"a &= 0 \\ \text{or} \quad b &= 0 \\ \implies b &= 0", [U, U, R]),
    (AB, r"a > 0, \quad b > 0 \quad \implies \quad a b > 0", [U, U, P]),
    (AB, r"0 \le a, b \le 1 \implies a b \le 1", [U, U, P]),
    (AB, r"0 < a < 1 \implies a^2 < a", [U, U, P]),
    (AB, r"a \in [0, 1] \implies a^2 \le a", [X, P]),
    (AB, r"a \ge 0 &\implies |a| = a \\ a \le 0 &\implies |a| = a", [U, P, U, R]),
    (AB, r"a \ge 0 \implies |a| = a, \quad a \le 0 \implies |a| = a", [U, P, U, R]),
    (AB, r"a &\ge 2 \\ \implies a &\ge 0 \\ \implies a^2 &\ge 2 a", [U, P, P]),
    (AB, r"a \ge 0 \implies |a| = a \text{ and } a^3 \ge 0", [U, P, U]),
    (AB, r"a \ge 0 \text{ if } b > 0 \implies a \ge 0", [U, U]),
    (AB, r"a b &= a c \quad (a \ne 0) \\ \implies b &= c", [U, P]),
    (AB, r"\text{not } a \ge 0 \implies |a| = a", [U, U]),
    (AB, r"\forall a \ge 0: \; b \ge a \implies b \ge 0", [U, P]),
    (AB, r"a = 0 \impliedby a = 0 \text{ or } b = 0", [U, U, U]),
    (AB, r"a \ge 1, \text{ so } a^2 \ge a", [R, U]),
    (AB, r"a \ge 1 \text{ implies that } a^2 \ge a", [U, P]),
    (AB, r"\text{Let } c = a + b. \text{ Then } c - a = b", [U, U]),
    (AB, r"c := a + b", [U]),
]
WORDS = [
    (AB, r"\text{(second term)} + a^2 \ge 0", [U]),
    (AB, r"0 &\le 1 \\ \text{Jensen gap} &\le 1", [P, U]),
    (AB, r"\text{step size} \; a^2 \ge 0", [X]),
    (AB, r"\text{total error} - a^2 \le 0", [U]),
    (AB, r"0 \le a^2 + \text{higher order terms}", [U]),
    (AB, r"0 \le a^2 + (\text{the rest})", [U]),
    (AB, r"\text{(I)} + \text{(II)} = \text{(II)} + \text{(I)}", [P]),
    (AB, r"(\ref{eq:a}) + a^2 \ge 0", [U]),
    (AB, r"2 \eqref{eq:a} \ge 0", [U]),
    (AB, r"\text{all errors} + a^2 \ge 0", [U]),
    (AB, r"\text{twice } a = a", [X]),
    (AB, r"\text{minus } a^2 \ge 0", [U]),
    (AB, r"a = a \text{ squared}", [U]),
    (AB, r"a = a \quad \text{plus a constant}", [U]),
    (AB, r"a = a \quad \text{(by Lemma 2)} + 1", [R]),
    (AB, r"a = a \quad (b + c)", [X]),
    (AB, r"a &\le a + 1 \\ \text{total error} &\le a + 1", [P, U]),
    (AB, r"a &\le a + 1 \\ \text{(II)} &\le a + 1", [P, U]),
    (AB, r"a &\le a + 1 \\ (*) &\le a + 1", [P, X]),
    (AB, r"a &\le a + 1 \\ \text{(Jensen)} &\le a + 2", [P, P]),
    (AB, r"a \le a + 1 \quad \eqref{eq:a}", [P]),
    (AB, r"a \le a + 1. \quad \Box", [P]),
    (AB, r"a \square b = a b", [X]),
    (AB, r"a \mathbin{R} b = b \mathbin{R} a", [X]),
    (AB, r"\mbox{\boldmath $a$} = a", [U]),
    (AB, r"\overset{\frown}{a} = a", [U]),
    ("scalar \\text{total error} \\ge 0", r"\text{total error} + 1 \ge 0", [P]),
]
NAMES = [
    ("", r"\sqrt{A B} = \sqrt{B A}", [U]),
    ("", r"|\mathbf{u} \cdot \mathbf{v}| = |\mathbf{u}| |\mathbf{v}|", [U]),
    ("", r"(\mathbf{u} \cdot \mathbf{v}) \mathbf{w} = \mathbf{u} (\mathbf{v} \cdot \mathbf{w})", [U]),
    ("", r"A_k(t) B_k(t) = B_k(t) A_k(t)", [U]),
    ("", r"\Gamma(t) \Lambda(t) - \Lambda(t) \Gamma(t) = 0", [U]),
    ("", r"A(t) + B(t) = B(t) + A(t)", [P]),
    ("", r"\|A + B\| \le \|A\| + \|B\|", [P]),
    ("", r"2 L M \le L^2 + M^2", [P]),
    ("", r"u(x + 1) - u(x) = u(y + 1) - u(y)", [U]),
    ("", r"p(x + y) = p(y + x)", [P]),
    ("", r"c \{x + y\} = c \{x\} + c \{y\}", [U]),
    ("", r"a (b + c) = a b + a c", [P]),
    (r"assume V(x + 1) \le 1", r"V(x + 2) - V(x + 1) = V(x + 3) - V(x + 2)", [U]),
    ("index p, q, r\nscalar T_{pqr}", r"T_{pqr} = T_{qpr}", [R]),
    ("index a, b, c, d, e\nscalar T_{abcde}", r"T_{abcde} = T_{bacde}", [R]),
    ("index i\ninteger j\nscalar a_{ij}", r"a_{ij} = a_{ji}", [U]),
    ("", r"a_{i2} = a_{2i}", [U]),
    ("", r"a_{ij+1} = a_{ji+1}", [U]),
    ("integer N\nscalar a_{kmn}", r"\sum_{m=1}^N a_{kmn} = N a_{kmn}", [U]),
    ("index i, m, n\nscalar \\lambda_{min}\ninteger N", r"\sum_{i=1}^N \lambda_{min} = N \lambda_{min}", [P]),
]


def verdicts(text, context):
    result = check_document(read_text(text, context=context), instances=20, diagnose=False)
    return result.verdicts


@pytest.mark.parametrize(("context", "rows", "right"), ALTERNATIVES + NEGATIONS + SETS + REACH + ARROWS + WORDS + NAMES)
def test_a_display(context, rows, right):
    assert verdicts(rf"\begin{{align*}} {rows} \end{{align*}}", context) == right


F, X_K = "map f: scalar -> scalar\n", "index k\nscalar x_k\n"


@pytest.mark.parametrize(
    ("context", "given", "claim", "right"),
    [
        (F + "integer n", r"f(n) \ge 0 \quad \text{for all } n", r"f(3) \ge 0 \quad f(-1) \ge 0", [P, R]),
        (F + "integer n", r"f(n) \ge 0 \quad \forall n \in \mathbb{Z}", r"f(-3) \ge 0 \quad f(1/2) \ge 0", [P, U]),
        (F + "integer n", r"f(n) \ge 0 \quad \forall n \ge 2", r"f(3) \ge 0 \quad f(1) \ge 0", [P, U]),
        (F + "scalar t", r"f(t) \ge 0 \quad \forall t \in \mathbb{R}", r"f(-1/2) \ge 0", [P]),
        (F + "scalar t", r"f(t) \ge 0 \quad \forall t \in \mathbb{N}", r"f(2) \ge 0 \quad f(0) \ge 0", [P, U]),
        (F + "scalar t", r"f(t) \ge 0 \quad \forall t \ge 0", r"f(-1) \ge 0 \quad f(1) \ge 0", [U, U]),
        (F + "scalar t > 0", r"f(t) \ge 0 \quad \forall t", r"f(-1) \ge 0 \quad f(t) \ge 0", [U, P]),
        (F + "scalar t", r"f(t) \ge 0 \quad \text{for some } t", r"f(1) \ge 0", [U]),
        (F + "scalar s, t", r"f(t) = t^2", r"f(t) \ge 0 \quad f(s) \ge 0 \quad s \ge 0", [P, U, R]),
        (F + "scalar s, t", r"f(t) = t", r"f(s) \ge 0", [R]),
        (X_K + "integer N", r"x_k \ge 0, \quad k + 1 \le N", r"x_N \ge 0", [R]),
        (X_K, r"x_k \ge 0 \\ k \ge 1", r"x_1 \ge 0 \quad x_0 \ge 0", [P, R]),
        (X_K, r"x_k \overset{d}{=} 0", r"x_0 \ge 0", [U]),
        (X_K, r"x_k \ge 0 \quad \text{after the first step}", r"x_0 \ge 0", [U]),
        (F + "scalar t", r"f(t) \ge 0, \quad t \ge 0", r"f(1) \ge 0", [U]),
        (AB, r"0 \le a, b \le 1", r"a b \le 1", [U]),
        (AB, r"a, b \ge 0", r"a b \ge 0", [P]),
        (X_K + "integer N", r"x_k \le 1 \quad \text{for } k = 1, \dots, N", r"x_5 \le 1", [R]),
        (X_K + "integer N", r"x_k \le N, \quad N \in \mathbb{N}", r"x_0 \le 1", [U]),
        (X_K + "integer n", r"x_n = 0 \quad \text{for a fixed integer } n", r"x_1 = 0", [U]),
        (X_K + "scalar a", r"x_k \ge 1, \quad k \ge a", r"x_0 \ge 1", [U]),
        (X_K, r"x_k \ge 1 \quad \text{from } k = 5", r"x_0 \ge 1", [U]),
        (X_K, r"x_k \underset{k \to \infty}{=} 1", r"x_0 \ge 1", [U]),
        (AB, r"a > 0 \implies b > 0, c > 0", r"c > 0", [U]),
        (AB, r"a > 0, b > 0 \text{ or } a < 0, b < 0", r"b < 0", [U]),
        (X_K, r"x_k \ge 1, \quad k \ge 5", r"x_5 \ge 1 \quad x_4 \ge 1", [P, R]),
        (X_K, r"x_k \ge 1 \quad \text{for } k = 1, 3", r"x_3 \ge 1 \quad x_2 \ge 1", [P, R]),
        (X_K, r"x_k \ge 1 \quad \text{for even } k", r"x_1 \ge 1", [U]),
        (X_K, r"x_k \ge 1 \quad \text{unless } k = 0", r"x_0 \ge 1", [R]),
        (AB, r"a = 0 \text{ or } b = 0", r"a = 0", [U]),
        (AB, r"a \ge 1 \quad \text{if } b > 0", r"a \ge 1", [U]),
        (AB, r"a \ge b, \quad b \ge 0", r"a \ge 0 \quad a \ge 1", [P, R]),
        (AB, r"c := a + b", r"c - a = b", [P]),
    ],
)
def test_a_given_display(context, given, claim, right):
    claims = "".join(f"Then \\[ {each} \\]\n" for each in claim.split(r" \quad "))
    assert verdicts(f"% pc: given\n\\[ {given} \\]\n{claims}", context) == right


def test_a_given_statement_that_is_not_assumed_has_a_note():
    document = read_text("% pc: given\n\\[ a \\ge 1 \\quad \\text{if } b > 0 \\]", context=AB)
    assert "was not assumed" in document.notes[0]


@pytest.mark.parametrize(
    "directive",
    [
        r"assume a = 0 or b = 0",
        r"assume a = 0 \text{ or } b = 0",
        r"assume a > 0 \text{ if } b > 0",
        r"scalar q \in \mathbb{C}",
    ],
)
def test_a_directive_that_would_be_misread_is_refused(directive):
    with pytest.raises(ProofcheckError):
        read_text(r"\[ a = 0 \]", context=f"{AB}\n{directive}")


def test_a_shape_that_binds_only_the_last_name_has_a_note():
    (note,) = read_text("", context=r"vector x, y \in \mathbb{R}^m").notes
    assert r"binds only y: if x has it too, write `x \in \mathbb{R}^m`" in note
    assert not read_text("", context=r"vector y \in \mathbb{R}^m, x").notes


def test_and_in_a_directive_is_a_comma():
    assert verdicts(r"\[ a b > 0 \quad a > b \]", f"{AB}\nassume a > 0 and b > 0") == [P, R]


def test_a_display_is_no_premise_of_an_implication_in_the_next():
    assert verdicts(r"\[ a \ge 5 \] \[ b > 0 \implies a + b > 5 \]", AB) == [R, U, R]


def test_a_step_that_needs_a_displayed_definition_names_the_directive():
    document = read_text(r"\[ c := a^2 \] Then \[ c \ge 0 \] and \[ a \ge 0 \]", context=AB)
    defined, needing, other = check_document(document, diagnose=False).steps
    assert [defined.verdict, needing.verdict, other.verdict] == [U, U, R]
    assert all("define c = a^{2}" in step.reason for step in (defined, needing))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("d.tex", r"\begin{assumption} \[ a \le 1 \] \end{assumption}"),
        ("d.tex", r"\newtheorem{given}[thm]{Standing Assumption} \begin{given} \[ a \le 1 \] \end{given}"),
        ("d.tex", r"\begin{defn*} \[ a = 1 \] \end{defn*}"),
        ("d.md", "```{prf:assumption}\n$$ a \\le 1 $$\n```\n"),
        ("d.qmd", "::: {#def-a}\n$$ a = 1 $$\n:::\n"),
    ],
)
def test_a_definition_or_an_assumption_is_never_refuted(file, text):
    document = read_text(f"{text}\n\nThen $$ a \\le 2 $$ and $$ b \\le 2 $$\n", file=file, context=AB)
    assert check_document(document, diagnose=False).verdicts == [U, U, R]


def test_a_chain_does_not_go_on_across_a_missing_file():
    assert verdicts(r"\[ a \le a + 1 \] \input{missing} \[ \le a + 2 \]", AB) == [P, X]


def test_an_identity_of_no_declared_size_is_not_refuted():
    assert verdicts(r"\[ \|I\|_F = 2 \]", r"vector x \in \mathbb{R}^4") == [U]
