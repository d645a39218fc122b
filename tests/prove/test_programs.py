"""The quick ways to set up a linear program, against the plain ones."""

from fractions import Fraction
from random import Random

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, total
from proofcheck.prove.facts.budget import Budget
from proofcheck.prove.facts.fact import assume
from proofcheck.prove.facts.store import FactStore
from proofcheck.prove.linear.decompose import _Sum
from proofcheck.prove.linear.programs import Column, usable

a, b, c = (t.apply(Name(letter)) for letter in "abc")


def plainly_usable(columns, open_rows):
    def is_cancelled(column, row):
        others = (other for other in columns if other is not column and row in other.entries)
        return any(column.free or other.free or other.entries[row] * column.entries[row] < 0 for other in others)

    kept = [each for each in columns if all(row in open_rows or is_cancelled(each, row) for row in each.entries)]
    return kept if len(kept) == len(columns) else plainly_usable(kept, open_rows)


def test_a_column_is_kept_just_if_the_others_that_are_kept_can_cancel_it():
    draw, sizes = Random(0), set()
    for _ in range(500):
        rows = (draw.sample(range(7), draw.randint(1, 3)) for _ in range(8))
        entries = ({row: draw.choice([1, -2, Fraction(1, 3), Fraction(-1, 2)]) for row in each} for each in rows)
        columns = [Column(each, strict=False, free=draw.random() < 0.2) for each in entries]
        open_rows = set(draw.sample(range(7), draw.randint(0, 2)))
        kept = usable(columns, open_rows)
        assert kept == plainly_usable(columns, open_rows)
        sizes.add(len(kept))
    assert sizes == set(range(9))


def test_elimination_in_whole_numbers_gives_the_weights_that_fractions_would():
    pieces = {"first": a * Fraction(-2, 3) + b, "second": b * 6 + c * Fraction(1, 4)}
    whole = a * Fraction(1, 2) + b * 5 - c
    rest = _Sum.of(whole)
    for (name, piece), (term,) in zip(pieces.items(), (a.terms, b.terms), strict=True):
        rest = rest.minus(_Sum.of(piece, name), term)
    assert rest.fractions() == {"first": Fraction(3, 4), "second": Fraction(-23, 24)}
    left = Poly(SCALAR, rest.terms.items()) * Fraction(1, rest.denominator)
    assert left == whole + total(SCALAR, (pieces[name] * weight for name, weight in rest.fractions().items()))
    assert rest.denominator == 96


def test_the_sign_of_a_product_follows_what_the_store_learns():
    store, ((product, _),) = FactStore(Budget(100)), (a * b).terms

    def sign_after(p, op):
        store.add(assume(Relation(p, op)))
        store.refresh()
        return store.sign(product)

    assert sign_after(a, ">") is None
    assert sign_after(-b, ">=") == (-1, False)
    assert sign_after(-b, ">") == (-1, True)
    assert sign_after(b - Poly.of(-1), "=") is None  # b is rewritten, so its sign is no longer listed
