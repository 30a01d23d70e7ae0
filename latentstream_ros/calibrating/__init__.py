"""Fitting a calibration to labelled pictures."""
