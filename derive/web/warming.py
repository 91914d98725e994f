"""Importing this loads what the library and the templates load on first use, so that no visitor waits for it."""

from derive.web import views
from derive.web.views.examples import CLAIMS
from derive.web.views.fields import Fields

for example in CLAIMS[:3]:
    views.checking.verdict(Fields(example.fields))
