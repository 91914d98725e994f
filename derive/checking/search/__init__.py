"""The search for a counterexample."""

from derive.checking.evaluation import Plain
from derive.checking.search.evidence import Counterexample, GaveUp, Trials
from derive.checking.search.searching import Search, looks_true, search
