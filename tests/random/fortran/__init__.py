"""Random programs in the Fortran notation. The standard fixes all that they print."""
