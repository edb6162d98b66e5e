"""Chapter 25."""

import pandas as pd

from helpers import efa
from helpers.datasets import load
from helpers.exercises.compare import Key, same_letter, same_numbers, same_shares


def least_misfit() -> Key:
    return Key(
        right="B",
        same=same_letter,
        lesson="B has the lowest RMSEA. Its chi-square is large because it has many "
        "people.",
        mistakes={
            "A has the lowest chi-square, but also the fewest people. Work out each "
            "RMSEA.": "A",
            "C is in the middle, by RMSEA too. Divide the excess of chi-square over "
            "df by the number of people.": "C",
        },
        otherwise='Answer "A", "B" or "C".',
    )


def tli_by_hand() -> Key:
    def tli(ours: float, worst: float) -> float:
        return (worst - ours) / (worst - 1)

    return Key(
        right=tli(80 / 20, 588 / 28),
        same=same_shares,
        lesson="That misses the mark of 0.95.",
        mistakes={
            "The factor's eight loadings use up df, which leaves 20.": tli(
                80 / 28, 588 / 28
            ),
            "Divide each chi-square by its df first.": tli(80, 588),
            "Compare chi-square over df, and not chi-square alone.": 1 - 80 / 588,
            "The road ends at 1, and not at 0.": 1 - (80 / 20) / (588 / 28),
            "That is the share of the road that is left.": 1 - tli(80 / 20, 588 / 28),
        },
        otherwise="Find chi-square over df for both models. How far along the road "
        "to 1 is yours?",
    )


def find_the_flaw() -> Key:
    items = load("big_five").loc[:, "N1":"N5"]
    fit = efa(items, 1).fit
    return Key(
        right=fit.rmsea,
        same=same_numbers,
        lesson="That is poor. The worst pair is N1 and N2, which say nearly the same "
        "thing.",
        mistakes={
            "That is the RMSR, the size of a typical residual.": fit.rmsr,
            "That is the TLI.": fit.tli,
        },
        otherwise="Fit helpers.efa(nervous, 1), and read its fit.rmsea.",
        also=[
            efa(items.dropna(), 1).fit.rmsea,
            efa(items, 1, method="ml").fit.rmsea,
            ((fit.chi2 / fit.df - 1) / len(items)) ** 0.5,
        ],
    )


def count_them_twice() -> Key:
    marks = load("marks")
    doubled = pd.concat([marks, marks], ignore_index=True)
    return Key(
        right=efa(doubled, 1).fit.chi2,
        same=same_numbers,
        lesson="The model is no worse, as the residuals are the same. The test only "
        "believes that it has twice as many people.",
        mistakes={
            "That is for the table as it was. Fit doubled.": efa(marks, 1).fit.chi2
        },
        otherwise="Fit helpers.efa(doubled, 1), and read its fit.chi2.",
        also=[efa(doubled, 1, method="ml").fit.chi2],
    )
