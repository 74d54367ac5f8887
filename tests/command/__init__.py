"""Tests of the parc command."""
