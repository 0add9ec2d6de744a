"""Checking the formulas on an author's own pages."""

from bayesteps.documents.checking import check
from bayesteps.documents.findings import Finding, Status
from bayesteps.documents.report import Report
