"""Where a pickle made by 0.1.0 looks for its class. Nothing else imports this."""

from .._report.audit import Audit as Audit
