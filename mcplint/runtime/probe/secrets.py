"""Finds the secrets that a probe hands to a server, and that no file shows."""

import os
from collections.abc import Mapping

from mcplint.runtime.probe.expansion import OutsideValue
from mcplint.values.masking import Redactor
from mcplint.values.secret_names import is_secret_name


def environment_redactor(environ: Mapping[str, str]) -> Redactor:
    """A server may print what it inherits."""
    redactor = Redactor()
    redactor.learn_environment(environ)
    return redactor


def learn_outside_value(redactor: Redactor, value: OutsideValue) -> None:
    name, text, place = value
    redactor.learn_setting(name, text)
    if place and place.field == "headers":
        redactor.learn_header(place.name, text)
    if place and is_secret_name(place.name):
        redactor.learn_setting(place.name, text)
    is_a_path = os.path.isabs(text) and os.path.exists(os.path.dirname(text))
    if not is_a_path:
        redactor.learn_keys_in(text)
