"""Casting spells."""
